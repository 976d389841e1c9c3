"""Trials as tables, in an order that no list in the config affects."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from leafwave.study.engine.store import load_rows, save_json, save_table

KEY = ["image", "method", "sigma", "repeat"]
SCORES = ["psnr", "ssim", "rmse"]


def in_order(rows: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    """The rows of `methods`, sorted, with the key first and no other empty column."""
    rows = rows[rows["method"].isin(methods)]
    rows = rows.assign(method=pd.Categorical(rows["method"], methods)).sort_values(KEY)
    first = KEY + [name for name in ("ssim", "rmse", "psnr") if name in rows]
    others = rows.dropna(axis="columns", how="all").columns.difference(first)
    return rows[first + sorted(others)]


def collect_rows(parts: list[str], table: str, methods: list[str] | None = None) -> None:
    """The job that sorts other jobs' rows into a table. By default it keeps every method."""
    rows = load_rows(parts)
    save_table(table, in_order(rows, methods or list(rows["method"].unique())))


def margin(values: pd.Series) -> float:
    """Half of Student's 95% interval for the mean; NaN for a single value."""
    if len(values) < 2 or not np.isfinite(values).all():
        return np.nan
    return float(stdtrit(len(values) - 1, 0.975) * values.sem())


def summarise(rows: pd.DataFrame) -> pd.DataFrame:
    """For each sigma and method, each score's mean over images, and its gap to the best method's.

    Every method sees the same noisy images, so a gap's interval is paired: it comes from the
    differences image by image, after averaging over repeats.
    """
    parts = []
    methods = list(rows["method"].unique())
    for sigma, level in rows.astype({"method": str}).groupby("sigma", dropna=False):
        means = level.groupby(["method", "image"])[SCORES].mean()
        part = pd.DataFrame({"method": methods, "sigma": sigma}, index=methods)
        part["images"] = level["image"].nunique()
        by_image = {score: means[score].unstack("method")[methods] for score in SCORES}
        part = part.assign(**{score: table.mean() for score, table in by_image.items()})
        for score, table in by_image.items():
            best = part[score].idxmin() if score == "rmse" else part[score].idxmax()
            # A perfect estimate has an infinite PSNR, and no gap to itself.
            gaps = table.sub(table[best], axis=0).mask(table.eq(table[best], axis=0), 0)
            gap, half = gaps.mean(), gaps.apply(margin)
            part[f"{score}_gap"] = gap
            part[f"{score}_gap_low"], part[f"{score}_gap_high"] = gap - half, gap + half
        if "cpu_seconds" in level:
            part["cpu_seconds"] = level.groupby("method")["cpu_seconds"].mean()
        parts.append(part)
    return pd.concat(parts, ignore_index=True)


def score_benchmark(
    batches: list[str], scores: str, summary: str, facts: str, methods: list[str]
) -> None:
    """`facts` holds what the table says besides the scores."""
    rows = in_order(load_rows(batches).astype({"sigma": float}), methods)
    save_table(scores, rows[KEY + SCORES])
    save_table(summary, summarise(rows))
    images = rows.drop_duplicates("image").set_index("image")
    noisy = rows.groupby("sigma", dropna=False)["noisy_psnr"].mean()
    about = {name: images[name].to_dict() for name in ("region", "channels", "scale")}
    save_json(facts, about | {"noisy_psnr": noisy.tolist(), "repeats": rows["repeat"].nunique()})
