"""The paper's testable claims."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from leafwave.study.engine.store import load_table
from leafwave.study.laparra2008.published import (
    IMAGES,
    LABELS,
    MARGINAL_METHODS,
    PAPER_METHODS,
    VARIANCES,
    printed_scores,
)
from leafwave.study.verdicts.judging import (
    ABOVE_ZERO,
    BELOW_ZERO,
    PAPER,
    SCOPES,
    Claim,
    Measure,
    judge,
    save_verdicts,
)
from leafwave.study.verdicts.statistics import by_method, excess, in_scope

TITLE = "Laparra et al. 2008"
PRINTED_VARIANCE = 400
# How far a score may be from the printed one, either way. In the ratio of two RMSEs near 9, two
# such errors make about 7 points.
SSIM_TOLERANCE, RMSE_TOLERANCE, RATIO_TOLERANCE = 0.02, 0.3, 7
_FITTED = dict.fromkeys(MARGINAL_METHODS, "the crops, the wavelet and its levels")
_FITTED |= dict.fromkeys(["hard", "soft"], "the crops, the wavelet, its levels and the threshold")
_FITTED |= {"gsm": "the crops", "svm": "the crops, the zeroed high-pass and the KLD's pairs"}
_BOTH_ROWS = "the settings of the methods that it compares, to their rows of Table 2"


@dataclass(frozen=True)
class Evidence:
    metrics: pd.DataFrame = field(default_factory=pd.DataFrame)
    details: pd.DataFrame = field(default_factory=pd.DataFrame)
    information: pd.DataFrame = field(default_factory=pd.DataFrame)


def judge_paper(
    metrics: str,
    details: list[str],
    information: str,
    table: str,
    evidence: str,
    paper_names: dict[str, str],
) -> None:
    """`details` has one file if the SVM and GSM were both run."""
    scored = next(map(load_table, details), pd.DataFrame())
    tables = Evidence(load_table(metrics), scored, load_table(information))
    save_verdicts(verdicts(tables, paper_names), table, evidence)


def verdicts(evidence: Evidence, paper_names: Mapping[str, str]) -> pd.DataFrame:
    """`paper_names` says which images are the paper's, with its crops."""

    def claims(is_paper: bool) -> Iterator[Claim]:
        metrics, details, information = (
            in_scope(rows, paper_names, is_paper) for rows in vars(evidence).values()
        )
        names = paper_names if is_paper else None
        levels = _by_variance(metrics, is_paper)
        yield from (_beats_marginal(rows, variance) for variance, rows in levels.items())
        yield from (_near_gsm(rows, variance, names) for variance, rows in levels.items())
        yield _kld_picks_best(metrics)
        if is_paper:
            printed = levels[PRINTED_VARIANCE]
            yield from (_table_row(printed, method, paper_names) for method in PAPER_METHODS)
        yield _small_penalty(metrics)
        yield _information(information)
        yield _details(details, names)

    return pd.concat(judge(TITLE, scope, claims(scope == PAPER)) for scope in SCOPES)


def _by_variance(rows: pd.DataFrame, is_paper: bool) -> dict[float, pd.DataFrame]:
    """The paper's three noise levels or, on other images, all that were run."""
    if rows.empty:
        return dict.fromkeys(VARIANCES if is_paper else [], rows)
    variances = rows["sigma"].map(lambda sigma: float(f"{sigma**2:.4g}"))
    for variance in VARIANCES:  # as a sigma of 14.14 stands for 200
        variances = variances.mask(np.isclose(variances, variance, rtol=0.01), variance)
    return {v: rows[variances == v] for v in (VARIANCES if is_paper else sorted(set(variances)))}


def _lead(rows: pd.DataFrame, *rivals: str) -> pd.Series:
    ssim = by_method(rows, "ssim", ["svm", *rivals])
    return ssim["svm"] - ssim[list(rivals)].max(axis=1)


def _beats_marginal(rows: pd.DataFrame, variance: float) -> Claim:
    lead, over = _lead(rows, *MARGINAL_METHODS), excess(rows, "rmse", "svm", *MARGINAL_METHODS)
    return Claim(
        f"svm-beats-marginal-{variance:g}",
        f"SVM beats HT, ST, BG and BL at variance {variance:g}",
        "Better than the best of the four, in SSIM and in RMSE",
        [
            Measure("SSIM over the best of the four", lead, ABOVE_ZERO, "SSIM"),
            Measure("RMSE over the best of the four, %", over, BELOW_ZERO, "RMSE"),
        ],
        fitted=_BOTH_ROWS * (variance == PRINTED_VARIANCE),
    )


def _near_gsm(rows: pd.DataFrame, variance: float, paper_names: Mapping[str, str] | None) -> Claim:
    """The paper prints its gaps at one variance, and says that it saw the same at the others."""
    lead, over = _lead(rows, "gsm"), excess(rows, "rmse", "svm", "gsm")
    svm, gsm = (
        np.array([printed_scores(name, m, 20) for name in IMAGES]).T for m in ("svm", "gsm")
    )
    printed = pd.DataFrame({"ssim": svm[0] - gsm[0], "rmse": 100 * (svm[1] / gsm[1] - 1)}, IMAGES)
    ssim, rmse = SSIM_TOLERANCE, float(RATIO_TOLERANCE)
    if paper_names is None:
        mean_ssim, mean_rmse = printed.mean().abs()
        rule = (
            f"Mean gaps no wider, either way, than the paper's means ({mean_ssim:.2f} SSIM and "
            f"{mean_rmse:.0f}% RMSE) plus {ssim} and {rmse:g} points"
        )
        quantities, ssim, rmse = (
            ("SSIM over GSM", "RMSE over GSM, %"),
            ssim + mean_ssim,
            rmse + mean_rmse,
        )
    else:
        rule = (
            f"Each image's gaps within {ssim} SSIM and {rmse:g} points of RMSE of its printed ones"
        )
        quantities = "SSIM over GSM, less the printed gap", "RMSE over GSM, less the printed %"
        if len(lead):
            own = printed.loc[lead.index.get_level_values("image").map(paper_names)]
            lead, over = lead - own["ssim"].to_numpy(), over - own["rmse"].to_numpy()
    return Claim(
        f"svm-near-gsm-{variance:g}",
        f"SVM is as near to GSM as printed, at variance {variance:g}",
        rule,
        [
            Measure(quantities[0], lead, (-ssim, ssim), "SSIM"),
            Measure(quantities[1], over, (-rmse, rmse), "RMSE"),
        ],
        fitted=_BOTH_ROWS * (variance == PRINTED_VARIANCE),
    )


def _table_row(rows: pd.DataFrame, method: str, paper_names: Mapping[str, str]) -> Claim:
    measures = []
    if len(rows := rows[rows["method"] == method] if len(rows) else rows):
        printed = [printed_scores(paper_names[name], method, 20) for name in rows["image"]]
        gaps = rows.set_index(["image", "repeat"])[["ssim", "rmse"]] - np.array(printed)
        measures = [
            Measure(f"{score} less the printed one", gaps[score.lower()], (-most, most), score)
            for score, most in [("RMSE", RMSE_TOLERANCE), ("SSIM", SSIM_TOLERANCE)]
        ]
    return Claim(
        f"table2-{method}",
        f"Table 2, row {LABELS[method]}",
        f"Within {RMSE_TOLERANCE} RMSE and {SSIM_TOLERANCE} SSIM of the printed values, either way",
        measures,
        fitted=f"{_FITTED[method]}, to this row",
    )


def _on_the_grid(rows: pd.DataFrame, column: str, reference: str) -> pd.Series:
    """By how many percent one of the errors that the SVM's search noted exceeds another."""
    if column not in rows or reference not in rows:
        return pd.Series(dtype=float)
    rows = rows[rows["method"] == "svm"].set_index(["image", "sigma", "repeat"])
    return (100 * (rows[column] / rows[reference] - 1)).groupby(["image", "repeat"]).mean()


def _kld_picks_best(rows: pd.DataFrame) -> Claim:
    loss = _on_the_grid(rows, "rmse", "oracle_rmse")
    return Claim(
        "kld-picks-best",
        "The least KLD marks the best estimate",
        "RMSE within 2% of the best on the grid, on average over noise levels",
        [Measure("RMSE over the grid's best, %", loss, (-np.inf, 2))],
    )


def _small_penalty(rows: pd.DataFrame) -> Claim:
    loss = _on_the_grid(rows, "least_c_rmse", "most_c_rmse")
    return Claim(
        "small-c",
        "A small penalty C smooths too much",
        "At the chosen ε and width, the grid's least C has a higher RMSE than its largest",
        [Measure("RMSE over that at the largest C, %", loss, ABOVE_ZERO)],
    )


def _information(rows: pd.DataFrame) -> Claim:
    nats = rows.pivot(index="image", columns="neighbour", values="nats") if len(rows) else None
    measures = [
        Measure(
            f"nats within a band over the next {kind}", nats["band"] - nats[kind], ABOVE_ZERO, kind
        )
        for kind in ("scale", "orientation")
        if nats is not None
    ]
    return Claim(
        "intraband-information",
        "Neighbours share more information within a band than between bands",
        "More with an adjacent coefficient than with the next scale's, and the next orientation's",
        measures,
    )


def _details(rows: pd.DataFrame, paper_names: Mapping[str, str] | None) -> Claim:
    where = "Barbara's scarf and nose" if paper_names is not None else "a fine and a coarse detail"
    if paper_names is not None and len(rows):
        rows = rows[(rows["image"].map(paper_names) == "barbara") & (rows["sigma"] == 20)]
    return Claim(
        "svm-keeps-details",
        "SVM preserves details better than GSM",
        f"Lower RMSE on {where}",
        [Measure("RMSE there over GSM, %", excess(rows, "rmse", "svm", "gsm"), BELOW_ZERO)],
    )
