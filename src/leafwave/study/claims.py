"""The testable claims of the two papers, each with a rule that turns data into a verdict.

A rule is checked in several cases (images, noise levels). It holds if it passes in all of them,
partly if in some, and does not hold if in none.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from leafwave.denoisers.catalog import CATALOG
from leafwave.study.published import MARGINAL_METHODS, PAPER_METHODS, VARIANCES, printed_scores

HOLDS, PARTLY, FAILS = "holds", "partly", "does not hold"
NOT_TESTED = "not tested under this config"
GOUSSEAU, LAPARRA = "Gousseau and Roueff 2005", "Laparra et al. 2008"
STRONG_NOISE = 20


@dataclass(frozen=True)
class Evidence:
    """The study's tables. `paper_names` says which images are the paper's, with its crops."""

    simulations: pd.DataFrame = field(default_factory=pd.DataFrame)
    photographs: pd.DataFrame = field(default_factory=pd.DataFrame)
    curves: pd.DataFrame = field(default_factory=pd.DataFrame)
    flat_zones: pd.DataFrame = field(default_factory=pd.DataFrame)
    metrics: pd.DataFrame = field(default_factory=pd.DataFrame)
    paper_names: dict[str, str] = field(default_factory=dict)


class Finding(NamedTuple):
    """Our figure with its 95% interval, and whether each case passed."""

    value: float
    low: float
    high: float
    passed: np.ndarray
    note: str = ""
    verdict: str | None = None


class Claim(NamedTuple):
    id: str
    paper: str
    claim: str
    rule: str
    quantity: str
    test: Callable[[Evidence], Finding | None]


def judge(evidence: Evidence) -> pd.DataFrame:
    rows = []
    for *statement, test in CLAIMS:
        row: dict[str, object] = dict(zip(Claim._fields, statement, strict=False))
        finding = test(evidence)
        if finding is None:
            rows.append(row | {"verdict": NOT_TESTED})
            continue
        passed = finding.passed
        verdict = finding.verdict or (HOLDS if passed.all() else PARTLY if passed.any() else FAILS)
        row |= {"ours": finding.value, "low": finding.low, "high": finding.high}
        row |= {"cases": f"{passed.sum()} of {passed.size}", "note": finding.note}
        rows.append(row | {"verdict": verdict})
    columns = ["id", "paper", "claim", "verdict", "quantity", "ours", "low", "high"]
    return pd.DataFrame(rows, columns=[*columns, "cases", "rule", "note"])


def _over_repeats(values: pd.Series) -> tuple[float, float, float]:
    """The mean, and Student's interval from each repeat's mean. One repeat has no interval."""
    means = values.groupby("repeat").mean()
    half = stats.t.ppf(0.975, len(means) - 1) * means.sem() if len(means) > 1 else np.nan
    return means.mean(), means.mean() - half, means.mean() + half


def _by_case(values: pd.Series) -> pd.Series:
    return values.groupby([name for name in values.index.names if name != "repeat"]).mean()


def _by_method(rows: pd.DataFrame, score: str, methods: Iterable[str]) -> pd.DataFrame | None:
    """A column for each method, if all of them were run."""
    if rows.empty or not set(methods) <= set(rows["method"]):
        return None
    key = [name for name in ("image", "sigma", "repeat") if name in rows]
    return rows.pivot(index=key, columns="method", values=score)[list(methods)]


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


def _bootstrap(errors: np.ndarray, statistic: Callable[[np.ndarray], float]) -> list[float]:
    """A statistic of the median errors, and its interval over resampled images."""
    count = errors.shape[-1]
    draws = np.random.default_rng(0).integers(count, size=(500, count))
    resampled = [statistic(np.median(errors[..., draw], axis=-1)) for draw in draws]
    return [statistic(np.median(errors, axis=-1)), *np.quantile(resampled, [0.025, 0.975])]


def _bias(evidence: Evidence) -> Finding | None:
    if (errors := _errors_in_alpha(evidence)) is None:
        return None
    value, low, high = _bootstrap(errors, np.mean)
    return Finding(value, low, high, np.abs(np.median(errors, axis=-1) - 0.1).ravel() <= 0.05)


def _robustness(evidence: Evidence) -> Finding | None:
    if (errors := _errors_in_alpha(evidence)) is None or errors.shape[1] < 2:
        return None

    def shifts(medians: np.ndarray) -> np.ndarray:
        return np.abs(medians[:, 1:] - medians[:, :1]).ravel()

    value, low, high = _bootstrap(errors, lambda medians: shifts(medians).max())
    return Finding(value, low, high, shifts(np.median(errors, axis=-1)) <= 0.05)


def _photographs(evidence: Evidence) -> Finding | None:
    if evidence.photographs.empty:
        return None
    rows = evidence.photographs
    inside = rows["alpha"].between(2, 3).to_numpy()
    share, interval = inside.mean(), stats.binomtest(inside.sum(), inside.size).proportion_ci()
    verdict = HOLDS if share > 1 / 2 else PARTLY if share > 1 / 4 else FAILS
    outside = [f"{row.image} {row.alpha:.2f}" for row in rows[~inside].itertuples()]
    return Finding(share, interval.low, interval.high, inside, _listed("Outside", outside), verdict)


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
    if (errors := _by_method(rows, score, methods)) is None:
        return None
    excess = 100 * (errors[methods[0]] / errors[methods[1]] - 1)
    passed = passes(_by_case(excess))
    return Finding(*_over_repeats(excess), passed.to_numpy(), _listed("Fails", _failures(passed)))


def _svm_against(
    rivals: tuple[str, ...], variance: int, slack: tuple[float, float], evidence: Evidence
) -> Finding | None:
    """`slack` is how far behind the best rival the SVM may be: in SSIM, and in relative RMSE."""
    rows = evidence.metrics
    if not rows.empty:
        rows = rows[np.isclose(rows["sigma"] ** 2, variance, rtol=0.01)]
    ssim, rmse = (_by_method(rows, score, ("svm", *rivals)) for score in ("ssim", "rmse"))
    if ssim is None or rmse is None:
        return None
    lead = ssim["svm"] - ssim[list(rivals)].max(axis=1)
    excess = rmse["svm"] / rmse[list(rivals)].min(axis=1) - 1
    by_score = {"SSIM": _by_case(lead) > -slack[0], "RMSE": _by_case(excess) < slack[1]}
    failures = [
        f"{image} in {score}" for score, ok in by_score.items() for image, _ in ok.index[~ok]
    ]
    note = f"Mean gap in RMSE: {100 * excess.mean():+z.0f}%. {_listed('Fails', failures)}".strip()
    return Finding(*_over_repeats(lead), np.concatenate(list(by_score.values())), note)


def _kld_picks_best(evidence: Evidence) -> Finding | None:
    if "oracle_rmse" not in evidence.metrics:
        return None
    rows = evidence.metrics.dropna(subset="oracle_rmse").set_index(["image", "sigma", "repeat"])
    excess = 100 * (rows["rmse"] / rows["oracle_rmse"] - 1)
    return Finding(*_over_repeats(excess), (_by_case(excess) <= 2).to_numpy())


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
    ssim, rmse = _by_case(gaps["ssim"]), _by_case(gaps["rmse"])
    if method in _CLOSELY_SPECIFIED:
        passed, better = (ssim.abs() <= 0.02) & (rmse.abs() <= 0.3), []
    else:
        passed = (ssim >= -0.02) & (rmse <= 0.7)
        better = list(ssim.index[(ssim > 0.02) | (rmse < -0.7)])
    notes = [_listed("Fails", _failures(passed)), _listed("Clearly better than printed", better)]
    note = " ".join(filter(None, [f"Mean gap in SSIM: {ssim.mean():+z.3f}.", *notes]))
    return Finding(*_over_repeats(gaps["rmse"]), passed.to_numpy(), note)


def _failures(passed: pd.Series) -> list[str]:
    cases = passed.index[~passed]
    return [f"{case[0]} at σ {case[1]:.3g}" if isinstance(case, tuple) else case for case in cases]


def _listed(heading: str, items: list[str], most: int = 6) -> str:
    more = [f"and {len(items) - most} more"] if len(items) > most else []
    return f"{heading}: {', '.join(items[:most] + more)}." if items else ""


# The baselines that have nothing to fit, so that their numbers should match both ways.
_CLOSELY_SPECIFIED = ("hard", "soft", "bayes-gauss")

CLAIMS = [
    Claim(
        "bias",
        GOUSSEAU,
        "Alpha is estimated with a bias of about +0.1",
        "Median bias from 0.05 to 0.15, at each alpha and each σ up to 40",
        "median bias",
        _bias,
    ),
    Claim(
        "robustness",
        GOUSSEAU,
        "The estimate of alpha is robust to noise",
        "Noise up to σ 40 moves the median estimate by at most 0.05",
        "largest shift of the median",
        _robustness,
    ),
    Claim(
        "photographs",
        GOUSSEAU,
        "Alpha lies between 2 and 3 on most photographs",
        "Over half of the configured and free images; partly, over a quarter",
        "share of images",
        _photographs,
    ),
    Claim(
        "sdl-beats-hard",
        GOUSSEAU,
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
        GOUSSEAU,
        "Oracle SDL does not beat oracle soft thresholding",
        "No lower RMSE on any image at any σ",
        "RMSE over oracle soft, %",
        partial(
            _excess, "curves", "rmse", ("oracle-sdl", "oracle-soft"), lambda excess: excess >= 0
        ),
    ),
    Claim(
        "estimated-near-oracle",
        GOUSSEAU,
        "SDL with estimated parameters stays close to its oracle",
        "RMSE within 5% on each image at each σ",
        "RMSE over oracle SDL, %",
        partial(_excess, "curves", "rmse", ("sdl", "oracle-sdl"), lambda excess: excess <= 5),
    ),
    Claim(
        "flat-zones",
        GOUSSEAU,
        "SDL keeps flat zones cleaner than oracle hard thresholding",
        "Lower RMSE in the flattest quarter of Figure 5's photograph",
        "RMSE there over oracle hard, %",
        partial(
            _excess, "flat_zones", "flat_rmse", ("sdl", "oracle-hard"), lambda excess: excess < 0
        ),
    ),
    *(
        Claim(
            f"svm-beats-marginal-{variance}",
            LAPARRA,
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
            LAPARRA,
            f"SVM is similar to GSM at variance {variance}",
            "Within 0.05 SSIM and 30% RMSE on each image, about the paper's own largest gaps",
            "SSIM over GSM",
            partial(_svm_against, ("gsm",), variance, (0.05, 0.3)),
        )
        for variance in VARIANCES
    ),
    Claim(
        "kld-picks-best",
        LAPARRA,
        "The least KLD marks the best estimate",
        "RMSE within 2% of the best on the grid, on each image at each σ",
        "RMSE over the grid's best, %",
        _kld_picks_best,
    ),
    *(
        Claim(
            f"table2-{method}",
            LAPARRA,
            f"Table 2, row {CATALOG[method].label}",
            "Within 0.02 SSIM and 0.3 RMSE of the printed values, on each image"
            if method in _CLOSELY_SPECIFIED
            else "No worse than printed by 0.02 SSIM and 0.7 RMSE, on each image",
            "RMSE less the printed one",
            partial(_table_row, method),
        )
        for method in PAPER_METHODS
    ),
]
