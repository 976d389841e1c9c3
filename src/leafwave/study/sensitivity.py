"""Judging the claims again with one fitted setting moved, at one repeat."""

from dataclasses import replace

import numpy as np
import pandas as pd

from leafwave.metrics import scores
from leafwave.study.claims import NOT_TESTED, Evidence, judge
from leafwave.study.curves import curve_points
from leafwave.study.photographs import photograph_estimates
from leafwave.study.simulations import simulated_estimates
from leafwave.study.store import (
    Row,
    load_arrays,
    load_noisy,
    load_rows,
    paper_names,
    save_rows,
    save_table,
)
from leafwave.study.trials import run_protocol
from leafwave.study.variants import BASELINE, VARIANTS


def vary_trial(
    prepared: str,
    noise: str,
    sigma: float,
    rows: str,
    variant: str,
    family: str,
    options: dict[str, Row],
) -> None:
    """The first repeat's noise, under other options or on another crop."""
    changes = VARIANTS[variant]
    copies = load_noisy(noise, sigma)
    clean, added = copies["clean"], copies["noisy"][0] - copies["clean"]
    if changes.other_crop:
        clean = load_arrays(prepared)["whole"][-clean.shape[0] :, : clean.shape[1]]
    image = clean + added[: clean.shape[0], : clean.shape[1]]
    found = []
    for method, configured in options.items():
        chosen = configured | (changes.options or {}).get(family, {})
        estimate, parameters = run_protocol(method, chosen, clean, image, sigma)
        key = {**copies["about"], "method": method, "repeat": 0, "variant": variant}
        found.append(key | scores(clean, estimate) | parameters)
    save_rows(rows, found)


def vary_curves(prepared: str, rows: str, sigmas: list[float], seed: int, settings: Row) -> None:
    image = load_arrays(prepared)
    found = [
        row | {"variant": name}
        for name, variant in VARIANTS.items()
        if variant.curves is not None
        for sigma in sigmas
        for row in curve_points(image, sigma, 0, seed, settings | variant.curves)
    ]
    save_rows(rows, found)


def judge_variants(
    energies: list[str],
    prepared: list[str],
    curves: list[str],
    trials: list[str],
    varied_trials: list[str],
    table: str,
    sigmas: list[float],
    cutoff: tuple[int, int],
    methods: list[str],
) -> None:
    """A row for each claim under each variant that can move it."""

    def estimated_with(cutoff: tuple[int, int]) -> dict[str, pd.DataFrame]:
        return {
            "simulations": simulated_estimates(energies, sigmas, cutoff),
            "photographs": photograph_estimates(prepared, cutoff),
        }

    varied_curves = load_rows(curves)
    metrics = load_rows([*trials, *varied_trials])
    if methods:
        metrics = metrics[metrics["method"].isin(methods) & (metrics["repeat"] == 0)]
        metrics = metrics.assign(variant=metrics["variant"].fillna(BASELINE))
    baseline = Evidence(paper_names=paper_names(prepared), **estimated_with(cutoff))
    judged: list[pd.DataFrame] = []
    for name, variant in VARIANTS.items():
        evidence = baseline
        if moved_cutoff := (variant.curves or {}).get("cutoff"):
            evidence = replace(evidence, **estimated_with(moved_cutoff))
        source = BASELINE if variant.curves is None else name
        evidence = replace(evidence, curves=varied_curves[varied_curves["variant"] == source])
        if methods:
            candidates = pd.concat(metrics[metrics["variant"] == v] for v in (name, BASELINE))
            evidence = replace(evidence, metrics=candidates.drop_duplicates(["image", "method"]))
        claims = judge(evidence).assign(variant=variant.label)
        moved = ~np.isclose(claims["ours"], judged[0]["ours"], atol=1e-9) if judged else True
        judged.append(claims.assign(moved=moved))
    rows = pd.concat(judged).query(
        "moved and verdict != @NOT_TESTED", local_dict={"NOT_TESTED": NOT_TESTED}
    )
    save_table(table, rows[["id", "claim", "variant", "verdict", "quantity", "ours", "cases"]])
