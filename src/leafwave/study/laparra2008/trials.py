"""Table 2's trials. Its scores are of the estimates as they are, unclipped."""

import numpy as np

from leafwave.metrics import rmse
from leafwave.study.benchmark.copies import Copies, load_copies
from leafwave.study.benchmark.entries import Method
from leafwave.study.benchmark.trials import Denoiser, Trial
from leafwave.study.engine.store import Row, load_arrays, save_arrays, save_json


def run_trials(noise: str, sigma: float, trial: str, methods: list[Method]) -> None:
    copies = load_copies(noise, sigma)
    cases = [(d, repeat) for d in map(Denoiser, methods) for repeat in range(len(copies.fields))]
    rows, seconds = [], []
    estimates = np.empty((len(cases), *copies.clean.shape), np.float32)
    for index, (denoiser, repeat) in enumerate(cases):
        row, found = _run(denoiser, copies, repeat)
        estimates[index] = found.estimate
        rows.append(row)
        seconds.append(found.cpu_seconds)
    save_arrays(trial, rows, estimates=estimates, cpu_seconds=seconds)


def vary_trial(
    prepared: str,
    noise: str,
    rows: str,
    sigma: float,
    methods: list[Method],
    variant: str,
    other_crop: bool,
) -> None:
    """The first repeat's noise, under other options or on another crop."""
    copies = load_copies(noise, sigma)
    if other_crop:
        height, width = copies.clean.shape
        clean = load_arrays(prepared, "whole")["whole"][-height:, :width]
        copies = copies._replace(
            clean=clean, fields=copies.fields[:, : len(clean), : clean.shape[1]]
        )
    found = [_run(denoiser, copies, 0)[0] for denoiser in map(Denoiser, methods)]
    save_json(rows, [row | {"variant": variant} for row in found])


def _run(denoiser: Denoiser, copies: Copies, repeat: int) -> tuple[Row, Trial]:
    """For the SVM, the least error anywhere on its grid is noted too, to judge the choice by."""
    clean, noisy, method = copies.clean, copies.noisy(repeat), denoiser.method
    errors = []

    def note_error(point: object, kld: float, removed: np.ndarray) -> None:
        if removed.shape == noisy.shape:  # not a tile or a sample of a large image
            errors.append(rmse(clean, noisy - removed))

    watch = {"observer": note_error} if method.name == "svm" else {}
    trial = denoiser.trial(clean, noisy, copies.sigma, clip=False, **watch)
    row: Row = {
        "image": copies.name,
        "sigma": copies.sigma,
        "method": method.name,
        "repeat": repeat,
    }
    row |= {**trial.scores, **trial.parameters}
    return row | ({"oracle_rmse": min(errors)} if errors[1:] else {}), trial
