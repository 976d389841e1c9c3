"""The paper's testable claims. Its one image that we have is Lena."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from leafwave.study.engine.store import load_table
from leafwave.study.verdicts.judging import (
    ABOVE_ZERO,
    BELOW_ZERO,
    PAPER,
    SCOPES,
    Claim,
    Measure,
    judge,
    listed,
    save_verdicts,
)
from leafwave.study.verdicts.statistics import by_method, excess, in_scope, median, share

TITLE = "Gousseau and Roueff 2005"
STRONG_NOISE = 20
_ORDER_OF_CURVES = "the number of scales and the oracle's range, to the order of Figure 4's curves"


@dataclass(frozen=True)
class Evidence:
    simulations: pd.DataFrame = field(default_factory=pd.DataFrame)
    photographs: pd.DataFrame = field(default_factory=pd.DataFrame)
    curves: pd.DataFrame = field(default_factory=pd.DataFrame)
    flat_zones: pd.DataFrame = field(default_factory=pd.DataFrame)
    steadiness: pd.DataFrame = field(default_factory=pd.DataFrame)


def judge_paper(
    simulations: str,
    photographs: str,
    curves: str,
    flat_zones: str,
    steadiness: str,
    table: str,
    evidence: str,
    papers_images: list[str],
) -> None:
    tables = map(load_table, (simulations, photographs, curves, flat_zones, steadiness))
    save_verdicts(verdicts(Evidence(*tables), papers_images), table, evidence)


def verdicts(evidence: Evidence, papers_images: Collection[str]) -> pd.DataFrame:
    def claims(is_paper: bool) -> Iterator[Claim]:
        def scoped(rows: pd.DataFrame) -> pd.DataFrame:
            return in_scope(rows, papers_images, is_paper)

        if is_paper:
            yield from _on_simulations(evidence.simulations)
        yield _on_photographs(scoped(evidence.photographs), is_paper)
        yield from _on_curves(scoped(evidence.curves))
        yield from _on_flat_zones(scoped(evidence.flat_zones), is_paper)
        yield _on_steadiness(scoped(evidence.steadiness))

    return pd.concat(judge(TITLE, scope, claims(scope == PAPER)) for scope in SCOPES)


def _on_simulations(rows: pd.DataFrame) -> Iterator[Claim]:
    biases, shifts = [], []
    if len(rows):  # only the paper's simulations can judge it
        rows = rows.query("size == 1024 and r_min == 1 and r_max == 2048 and sigma <= 40")
        rows = rows[rows["alpha"].isin([2.3, 2.8])].sort_values(["alpha", "sigma", "repeat"])
        errors = (rows["estimated_alpha"] - rows["alpha"]).set_axis(
            pd.MultiIndex.from_frame(rows[["alpha", "sigma", "repeat"]])
        )
        moved = errors - errors.groupby(["alpha", "repeat"]).transform("first")
        noisy = (rows["sigma"] > rows["sigma"].min()).to_numpy()
        biases = [Measure("median bias", errors, (0.05, 0.15), statistic=median)]
        shifts = [Measure("median shift", moved[noisy], (-0.05, 0.05), statistic=median)]
    yield Claim(
        "bias",
        "Alpha is estimated with a bias of about +0.1",
        "Median bias from 0.05 to 0.15, at each alpha and each σ up to 40",
        biases,
        fitted="which scales the estimator reads, to this bias",
    )
    yield Claim(
        "robustness",
        "The estimate of alpha is robust to noise",
        "Noise up to σ 40 moves an image's estimate by a median of under 0.05, either way",
        shifts,
    )


def _on_photographs(rows: pd.DataFrame, is_paper: bool) -> Claim:
    alphas = rows.set_index("image")["alpha"] if len(rows) else pd.Series(dtype=float)
    inside = alphas.between(2, 3)
    outside = [f"{image} {alpha:.2f}" for image, alpha in alphas[~inside].items()]
    return Claim(
        "photographs",
        f"Alpha lies between 2 and 3 on {'Lena' if is_paper else 'most photographs'}",
        "It does on the clean image" if is_paper else "It does on over half of the images",
        [Measure("alpha", alphas, (2, 3))]
        if is_paper
        else [Measure("share of images", inside.astype(float), (0.5, np.inf), statistic=share)],
        note=listed("Outside", outside),
    )


def _on_curves(rows: pd.DataFrame) -> Iterator[Claim]:
    strong = rows[rows["sigma"] >= STRONG_NOISE] if len(rows) else rows
    over_hard = excess(strong, "rmse", "oracle-sdl", "oracle-hard")
    yield Claim(
        "sdl-beats-hard",
        "Oracle SDL beats oracle hard thresholding in strong noise",
        f"Lower RMSE at each σ from {STRONG_NOISE}",
        [Measure("RMSE over oracle hard, %", over_hard, BELOW_ZERO)],
        fitted=_ORDER_OF_CURVES,
    )
    over_soft = excess(rows, "rmse", "oracle-sdl", "oracle-soft")
    yield Claim(
        "soft-beats-sdl",
        "Oracle SDL does not beat oracle soft thresholding",
        "Higher RMSE at each σ",
        [Measure("RMSE over oracle soft, %", over_soft, ABOVE_ZERO)],
        fitted=_ORDER_OF_CURVES,
    )
    yield Claim(
        "estimated-near-oracle",
        "SDL with estimated parameters stays close to its oracle",
        "RMSE within 5%, either way, at each σ",
        [Measure("RMSE over oracle SDL, %", excess(rows, "rmse", "sdl", "oracle-sdl"), (-5, 5))],
        fitted=_ORDER_OF_CURVES,
    )


def _on_flat_zones(rows: pd.DataFrame, is_paper: bool) -> Iterator[Claim]:
    names = {"sdl": "SDL", "sure": "SURE", "oracle-hard": "oracle hard thresholding"}
    # The paper's remark on SURE can mean that it is like hard thresholding, or like SDL.
    for key, method, rival in [
        ("flat-zones", "sdl", "oracle-hard"),
        ("flat-zones-over-sure", "sdl", "sure"),
        ("sure-flat-zones", "sure", "oracle-hard"),
    ]:
        effect = excess(rows, "flat_rmse", method, rival)
        reading = "One of two readings of the paper's remark on SURE." * ("sure" in key)
        yield Claim(
            key,
            f"{names[method]} keeps flat zones cleaner than {names[rival]}",
            "Lower RMSE in the flattest quarter of the image, at σ 10",
            [] if is_paper else [Measure("RMSE there over the rival's, %", effect, BELOW_ZERO)],
            note="We do not have the photograph of the paper's Figure 5." if is_paper else reading,
            is_testable=False,
        )


def _on_steadiness(rows: pd.DataFrame) -> Claim:
    finest = rows[rows["level"] == 1] if len(rows) else rows
    spreads = by_method(finest, "spread", ["global", "by-scale"])
    effect = np.log2(spreads["global"] / spreads["by-scale"])
    return Claim(
        "two-parameters-steadier",
        "Two global parameters are steadier than a fit at each scale",
        "At σ 20, the variance that they give the finest scale varies less between noisy copies",
        [Measure("log2 of their spread over that of a fit at each scale", effect, BELOW_ZERO)],
    )
