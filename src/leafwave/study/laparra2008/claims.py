"""The paper's testable claims, each with its rule."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from leafwave.study.engine.store import load_table, save_table
from leafwave.study.laparra2008.published import (
    LABELS,
    MARGINAL_METHODS,
    PAPER_METHODS,
    VARIANCES,
    printed_scores,
)
from leafwave.study.verdicts.judging import Claim, Finding, failures, judge, listed
from leafwave.study.verdicts.statistics import by_case, by_method, over_repeats

PAPER = "Laparra et al. 2008"


@dataclass(frozen=True)
class Evidence:
    """`paper_names` says which images are the paper's, with its crops."""

    metrics: pd.DataFrame = field(default_factory=pd.DataFrame)
    paper_names: dict[str, str] = field(default_factory=dict)


def judge_paper(metrics: str, table: str, paper_names: dict[str, str]) -> None:
    save_table(table, judge(PAPER, CLAIMS, Evidence(load_table(metrics), paper_names)))


def _svm_against(
    rivals: tuple[str, ...], variance: int, slack: tuple[float, float], evidence: Evidence
) -> Finding | None:
    """`slack` is how far behind the best rival the SVM may be: in SSIM, and in relative RMSE."""
    rows = evidence.metrics
    if not rows.empty:
        rows = rows[np.isclose(rows["sigma"] ** 2, variance, rtol=0.01)]
    ssim, rmse = (by_method(rows, score, ("svm", *rivals)) for score in ("ssim", "rmse"))
    if ssim is None or rmse is None:
        return None
    lead = ssim["svm"] - ssim[list(rivals)].max(axis=1)
    excess = rmse["svm"] / rmse[list(rivals)].min(axis=1) - 1
    by_score = {"SSIM": by_case(lead) > -slack[0], "RMSE": by_case(excess) < slack[1]}
    failures = [
        f"{image} in {score}" for score, ok in by_score.items() for image, _ in ok.index[~ok]
    ]
    note = f"Mean gap in RMSE: {100 * excess.mean():+z.0f}%. {listed('Fails', failures)}".strip()
    return Finding(*over_repeats(lead), np.concatenate(list(by_score.values())), note)


def _kld_picks_best(evidence: Evidence) -> Finding | None:
    if "oracle_rmse" not in evidence.metrics:
        return None
    rows = evidence.metrics.dropna(subset="oracle_rmse").set_index(["image", "sigma", "repeat"])
    excess = 100 * (rows["rmse"] / rows["oracle_rmse"] - 1)
    return Finding(*over_repeats(excess), (by_case(excess) <= 2).to_numpy())


def _table_row(method: str, evidence: Evidence) -> Finding | None:
    rows = evidence.metrics
    if not rows.empty:
        rows = rows[rows["image"].isin(evidence.paper_names)].query(
            "method == @method and sigma == 20"
        )
    if rows.empty:
        return None
    printed = [printed_scores(evidence.paper_names[name], method, 20) for name in rows["image"]]
    gaps = rows.set_index(["image", "repeat"])[["ssim", "rmse"]] - np.array(printed)
    ssim, rmse = by_case(gaps["ssim"]), by_case(gaps["rmse"])
    if method in _CLOSELY_SPECIFIED:
        passed, better = (ssim.abs() <= 0.02) & (rmse.abs() <= 0.3), []
    else:
        passed = (ssim >= -0.02) & (rmse <= 0.7)
        better = list(ssim.index[(ssim > 0.02) | (rmse < -0.7)])
    notes = [listed("Fails", failures(passed)), listed("Clearly better than printed", better)]
    note = " ".join(filter(None, [f"Mean gap in SSIM: {ssim.mean():+z.3f}.", *notes]))
    return Finding(*over_repeats(gaps["rmse"]), passed.to_numpy(), note)


# The baselines that have nothing to fit, so that their numbers should match both ways.
_CLOSELY_SPECIFIED = ("hard", "soft", "bayes-gauss")

CLAIMS: list[Claim[Evidence]] = [
    *(
        Claim(
            f"svm-beats-marginal-{variance}",
            f"SVM beats HT, ST, BG and BL at variance {variance}",
            "Better than the best of the four on each image, in SSIM and in RMSE",
            "SSIM over the best of the four",
            partial(_svm_against, MARGINAL_METHODS, variance, (0, 0)),
        )
        for variance in VARIANCES
    ),
    *(
        Claim(
            f"svm-near-gsm-{variance}",
            f"SVM is similar to GSM at variance {variance}",
            "Within 0.05 SSIM and 30% RMSE on each image, about the paper's own largest gaps",
            "SSIM over GSM",
            partial(_svm_against, ("gsm",), variance, (0.05, 0.3)),
        )
        for variance in VARIANCES
    ),
    Claim(
        "kld-picks-best",
        "The least KLD marks the best estimate",
        "RMSE within 2% of the best on the grid, on each image at each σ",
        "RMSE over the grid's best, %",
        _kld_picks_best,
    ),
    *(
        Claim(
            f"table2-{method}",
            f"Table 2, row {LABELS[method]}",
            "Within 0.02 SSIM and 0.3 RMSE of the printed values, on each image"
            if method in _CLOSELY_SPECIFIED
            else "No worse than printed by 0.02 SSIM and 0.7 RMSE, on each image",
            "RMSE less the printed one",
            partial(_table_row, method),
        )
        for method in PAPER_METHODS
    ),
]
