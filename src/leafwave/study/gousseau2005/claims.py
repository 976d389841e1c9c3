"""The paper's testable claims, each with its rule."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from leafwave.study.engine.store import load_table, save_table
from leafwave.study.verdicts.judging import (
    FAILS,
    HOLDS,
    PARTLY,
    Claim,
    Finding,
    failures,
    judge,
    listed,
)
from leafwave.study.verdicts.statistics import bootstrap, by_case, by_method, over_repeats

PAPER = "Gousseau and Roueff 2005"
STRONG_NOISE = 20


@dataclass(frozen=True)
class Evidence:
    simulations: pd.DataFrame = field(default_factory=pd.DataFrame)
    photographs: pd.DataFrame = field(default_factory=pd.DataFrame)
    curves: pd.DataFrame = field(default_factory=pd.DataFrame)
    flat_zones: pd.DataFrame = field(default_factory=pd.DataFrame)


def judge_paper(
    simulations: str, photographs: str, curves: str, flat_zones: str, table: str
) -> None:
    evidence = Evidence(*map(load_table, (simulations, photographs, curves, flat_zones)))
    save_table(table, judge(PAPER, CLAIMS, evidence))


def _errors_in_alpha(evidence: Evidence) -> np.ndarray | None:
    """Estimate less truth, by (alpha, sigma, image), if the simulations are the paper's."""
    rows = evidence.simulations
    if not rows.empty:
        rows = rows.query("size == 1024 and r_min == 1 and r_max == 2048 and sigma <= 40")
        rows = rows[rows["alpha"].isin([2.3, 2.8])].sort_values(["alpha", "sigma", "repeat"])
    if rows.empty:
        return None
    shape = rows["alpha"].nunique(), rows["sigma"].nunique(), -1
    return (rows["estimated_alpha"] - rows["alpha"]).to_numpy().reshape(shape)


def _bias(evidence: Evidence) -> Finding | None:
    if (errors := _errors_in_alpha(evidence)) is None:
        return None
    value, low, high = bootstrap(errors, np.mean)
    return Finding(value, low, high, np.abs(np.median(errors, axis=-1) - 0.1).ravel() <= 0.05)


def _robustness(evidence: Evidence) -> Finding | None:
    if (errors := _errors_in_alpha(evidence)) is None or errors.shape[1] < 2:
        return None

    def shifts(medians: np.ndarray) -> np.ndarray:
        return np.abs(medians[:, 1:] - medians[:, :1]).ravel()

    value, low, high = bootstrap(errors, lambda medians: shifts(medians).max())
    return Finding(value, low, high, shifts(np.median(errors, axis=-1)) <= 0.05)


def _photographs(evidence: Evidence) -> Finding | None:
    if evidence.photographs.empty:
        return None
    rows = evidence.photographs
    inside = rows["alpha"].between(2, 3).to_numpy()
    share, interval = inside.mean(), stats.binomtest(inside.sum(), inside.size).proportion_ci()
    verdict = HOLDS if share > 1 / 2 else PARTLY if share > 1 / 4 else FAILS
    outside = [f"{row.image} {row.alpha:.2f}" for row in rows[~inside].itertuples()]
    return Finding(share, interval.low, interval.high, inside, listed("Outside", outside), verdict)


def _excess(
    table: str,
    score: str,
    methods: tuple[str, str],
    passes: Callable[[pd.Series], pd.Series],
    evidence: Evidence,
    least_sigma: float = 0,
) -> Finding | None:
    """By how many percent the first method's error exceeds the second's."""
    rows = getattr(evidence, table)
    if least_sigma and not rows.empty:
        rows = rows[rows["sigma"] >= least_sigma]
    if (errors := by_method(rows, score, methods)) is None:
        return None
    excess = 100 * (errors[methods[0]] / errors[methods[1]] - 1)
    passed = passes(by_case(excess))
    return Finding(*over_repeats(excess), passed.to_numpy(), listed("Fails", failures(passed)))


CLAIMS: list[Claim[Evidence]] = [
    Claim(
        "bias",
        "Alpha is estimated with a bias of about +0.1",
        "Median bias from 0.05 to 0.15, at each alpha and each σ up to 40",
        "median bias",
        _bias,
    ),
    Claim(
        "robustness",
        "The estimate of alpha is robust to noise",
        "Noise up to σ 40 moves the median estimate by at most 0.05",
        "largest shift of the median",
        _robustness,
    ),
    Claim(
        "photographs",
        "Alpha lies between 2 and 3 on most photographs",
        "Over half of the configured and free images; partly, over a quarter",
        "share of images",
        _photographs,
    ),
    Claim(
        "sdl-beats-hard",
        "Oracle SDL beats oracle hard thresholding in strong noise",
        f"Lower RMSE on each image at each σ from {STRONG_NOISE}",
        "RMSE over oracle hard, %",
        partial(
            _excess,
            "curves",
            "rmse",
            ("oracle-sdl", "oracle-hard"),
            lambda excess: excess < 0,
            least_sigma=STRONG_NOISE,
        ),
    ),
    Claim(
        "soft-beats-sdl",
        "Oracle SDL does not beat oracle soft thresholding",
        "No lower RMSE on any image at any σ",
        "RMSE over oracle soft, %",
        partial(
            _excess, "curves", "rmse", ("oracle-sdl", "oracle-soft"), lambda excess: excess >= 0
        ),
    ),
    Claim(
        "estimated-near-oracle",
        "SDL with estimated parameters stays close to its oracle",
        "RMSE within 5% on each image at each σ",
        "RMSE over oracle SDL, %",
        partial(_excess, "curves", "rmse", ("sdl", "oracle-sdl"), lambda excess: excess <= 5),
    ),
    Claim(
        "flat-zones",
        "SDL keeps flat zones cleaner than oracle hard thresholding",
        "Lower RMSE in the flattest quarter of Figure 5's photograph",
        "RMSE there over oracle hard, %",
        partial(
            _excess, "flat_zones", "flat_rmse", ("sdl", "oracle-hard"), lambda excess: excess < 0
        ),
    ),
]
