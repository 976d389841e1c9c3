"""Effects and their 95% intervals, from samples in rows. Columns are averaged."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from leafwave.study.benchmark.scores import margin

_RESAMPLES = 500


class Estimate(NamedTuple):
    """One sample gives no interval, whose ends are then NaN."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        digits = 3 if abs(self.value) < 0.2 else 2
        value, low, high = (f"{number:+z.{digits}f}" for number in self)
        return value if np.isnan(self.low) else f"{value} ({low} to {high})"


Statistic = Callable[[pd.DataFrame], Estimate]


def mean(samples: pd.DataFrame) -> Estimate:
    """With Student's interval. A sample is a difference already, so the interval is paired."""
    means = samples.mean(axis=1)
    return Estimate(means.mean(), means.mean() - margin(means), means.mean() + margin(means))


def median(samples: pd.DataFrame) -> Estimate:
    """With a bootstrap interval."""
    values = samples.to_numpy()
    draws = np.random.default_rng(0).integers(len(values), size=(_RESAMPLES, len(values)))
    resampled = np.median(values[draws], axis=1).mean(axis=1)
    return Estimate(np.median(values, axis=0).mean(), *np.quantile(resampled, [0.025, 0.975]))


def share(samples: pd.DataFrame) -> Estimate:
    """Of ones among zeros and ones, with the exact binomial interval."""
    from scipy.stats import binomtest

    test = binomtest(int(samples.to_numpy().sum()), samples.size)
    return Estimate(test.statistic, *test.proportion_ci())


def by_method(rows: pd.DataFrame, score: str, methods: Iterable[str]) -> pd.DataFrame:
    """A column for each method, and a row for each case in which all of them were run."""
    key = [name for name in ("image", "detail", "sigma", "repeat") if name in rows]
    if rows.empty:
        return pd.DataFrame(columns=list(methods), dtype=float)
    table = rows.pivot(index=key, columns="method", values=score)
    return table.reindex(columns=list(methods)).dropna()


def excess(rows: pd.DataFrame, score: str, method: str, *rivals: str) -> pd.Series:
    """By how many percent a method's error exceeds the least of its rivals'."""
    errors = by_method(rows, score, [method, *rivals])
    return 100 * (errors[method] / errors[list(rivals)].min(axis=1) - 1)


def in_scope(rows: pd.DataFrame, papers_images: Iterable[str], is_paper: bool) -> pd.DataFrame:
    return rows[rows["image"].isin(list(papers_images)) == is_paper] if len(rows) else rows
