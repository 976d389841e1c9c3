"""Gathering the jobs' rows into tables, in an order that no list in the config affects."""

import pandas as pd

from leafwave.study.store import load_rows, load_timings, save_table

KEY = ["image", "method", "sigma", "repeat"]


def collect_metrics(trials: list[str], table: str, methods: list[str]) -> None:
    save_table(table, in_order(load_rows(trials), methods))


def collect_timings(trials: list[str], table: str, methods: list[str]) -> None:
    save_table(table, in_order(load_timings(trials)[[*KEY, "cpu_seconds"]], methods))


def collect_curves(sweeps: list[str], table: str) -> None:
    rows = load_rows(sweeps)
    save_table(table, in_order(rows, list(rows["method"].unique())))


def in_order(rows: pd.DataFrame, methods: list[str]) -> pd.DataFrame:
    """The rows of `methods`, sorted, with the key first and no empty columns."""
    rows = rows[rows["method"].isin(methods)].dropna(axis="columns", how="all")
    rows = rows.assign(method=pd.Categorical(rows["method"], methods)).sort_values(KEY)
    first = KEY + [name for name in ("ssim", "rmse", "psnr") if name in rows]
    return rows[first + sorted(rows.columns.difference(first))]
