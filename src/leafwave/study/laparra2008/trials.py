"""Table 2's trials. Its scores are of the estimates as they are, unclipped."""

from typing import TYPE_CHECKING

import numpy as np

from leafwave.metrics import rmse
from leafwave.study.benchmark.copies import Copies, load_copies, unit_noise
from leafwave.study.benchmark.entries import Method
from leafwave.study.benchmark.trials import Denoiser, Trial
from leafwave.study.engine.store import Row, load_arrays, save_arrays, save_json
from leafwave.svr.grid import Point

if TYPE_CHECKING:
    from leafwave.svr.search import Memory


def run_trials(noise: str, sigma: float, trial: str, methods: list[Method]) -> None:
    _save_trials(load_copies(noise, sigma), methods, trial)


def survey_trials(
    prepared: str, sigma: float, trial: str, methods: list[Method], seed: int
) -> None:
    """One repeat, on a free image that the config does not list."""
    image = load_arrays(prepared, "crop")
    name, clean = image.about["name"], image["crop"]
    _save_trials(
        Copies(name, sigma, clean, unit_noise(clean.shape, seed, name, 0)[None]), methods, trial
    )


def _save_trials(copies: Copies, methods: list[Method], trial: str) -> None:
    cases = [(d, repeat) for d in map(Denoiser, methods) for repeat in range(len(copies.fields))]
    rows, seconds = [], []
    estimates = np.empty((len(cases), *copies.clean.shape), np.float32)
    for index, (denoiser, repeat) in enumerate(cases):
        row, found = _run(denoiser, copies, repeat)
        estimates[index] = found.estimate
        rows.append(row)
        seconds.append(found.cpu_seconds)
    save_arrays(trial, rows, estimates=estimates, cpu_seconds=seconds)


def vary_trials(
    prepared: str,
    noise: str,
    rows: str,
    sigma: float,
    cases: list[tuple[str, bool, Method]],
) -> None:
    """On the first repeat's noise. A case is a variant, whether its crop differs, and a method."""
    own = load_copies(noise, sigma)
    height, width = own.clean.shape
    clean = load_arrays(prepared, "whole")["whole"][-height:, :width]
    other = own._replace(clean=clean, fields=own.fields[:, : len(clean), : clean.shape[1]])
    # The SVM's variants on one crop differ only in the high-pass and in the choice.
    memory: Memory = {}
    found = []
    for variant, other_crop, method in cases:
        denoiser = Denoiser(method)
        row, _ = _run(denoiser, other, 0) if other_crop else _run(denoiser, own, 0, memory)
        found.append(row | {"variant": variant})
    save_json(rows, found)


def _run(
    denoiser: Denoiser, copies: Copies, repeat: int, memory: "Memory | None" = None
) -> tuple[Row, Trial]:
    """For the SVM, errors elsewhere on its grid are noted too, to judge its choice by."""
    clean, noisy, method = copies.clean, copies.noisy(repeat), denoiser.method
    errors: dict[Point, float] = {}

    def note_error(point: Point, kld: float, removed: np.ndarray) -> None:
        if removed.shape == noisy.shape:  # not a tile or a sample of a large image
            errors[point] = rmse(clean, noisy - removed)

    watch = {"observer": note_error, "memory": memory} if method.name == "svm" else {}
    trial = denoiser.trial(clean, noisy, copies.sigma, clip=False, **watch)
    row: Row = {
        "image": copies.name,
        "sigma": copies.sigma,
        "method": method.name,
        "repeat": repeat,
    }
    row |= {**trial.scores, **trial.parameters}
    if len(errors) > 1:
        row["oracle_rmse"] = min(errors.values())
        by_penalty = {p.C: e for p, e in errors.items() if p[:2] == (row["tau"], row["width"])}
        if len(by_penalty) > 1:
            row["least_c_rmse"], *_, row["most_c_rmse"] = (
                by_penalty[C] for C in sorted(by_penalty)
            )
    return row, trial
