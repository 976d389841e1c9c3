"""Means and 95% intervals of what the experiments measured."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from leafwave.study.benchmark.scores import margin


def over_repeats(values: pd.Series) -> tuple[float, float, float]:
    """The mean, and Student's interval from each repeat's mean. One repeat has no interval."""
    means = values.groupby("repeat").mean()
    return means.mean(), means.mean() - margin(means), means.mean() + margin(means)


def by_case(values: pd.Series) -> pd.Series:
    return values.groupby([name for name in values.index.names if name != "repeat"]).mean()


def by_method(rows: pd.DataFrame, score: str, methods: Iterable[str]) -> pd.DataFrame | None:
    """A column for each method, if all of them were run."""
    if rows.empty or not set(methods) <= set(rows["method"]):
        return None
    key = [name for name in ("image", "sigma", "repeat") if name in rows]
    return rows.pivot(index=key, columns="method", values=score)[list(methods)]


def bootstrap(errors: np.ndarray, statistic: Callable[[np.ndarray], float]) -> list[float]:
    """A statistic of the median errors, and its interval over resampled images."""
    count = errors.shape[-1]
    draws = np.random.default_rng(0).integers(count, size=(500, count))
    resampled = [statistic(np.median(errors[..., draw], axis=-1)) for draw in draws]
    return [statistic(np.median(errors, axis=-1)), *np.quantile(resampled, [0.025, 0.975])]
