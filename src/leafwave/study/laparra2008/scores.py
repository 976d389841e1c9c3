"""Table 2's numbers, and the time that they took."""

import pandas as pd

from leafwave.study.benchmark.scores import KEY, in_order, summarise
from leafwave.study.engine.store import load_arrays, load_rows, load_table, save_table
from leafwave.study.laparra2008.published import printed_scores


def load_timings(trials: list[str]) -> pd.DataFrame:
    """The trials' rows with their `cpu_seconds`, which no reproducible table may include."""
    seconds = [load_arrays(path, "cpu_seconds")["cpu_seconds"] for path in trials]
    return load_rows(trials).assign(cpu_seconds=[each for part in seconds for each in part])


def collect_timings(trials: list[str], table: str, methods: list[str]) -> None:
    save_table(table, in_order(load_timings(trials)[[*KEY, "cpu_seconds"]], methods))


def tabulate_scores(metrics: str, by_image: str, means: str, paper_names: dict[str, str]) -> None:
    rows = load_table(metrics)
    groups = rows.groupby(["image", "method", "sigma"], sort=False)
    scores = groups[["ssim", "rmse"]].mean().join(groups[["ssim", "rmse"]].std().add_suffix("_std"))
    printed = [printed_scores(paper_names.get(image), *rest) for image, *rest in scores.index]
    scores[["paper_ssim", "paper_rmse"]] = printed
    scores = scores.assign(psnr=groups["psnr"].mean(), repeats=groups.size())
    save_table(by_image, scores.reset_index())
    save_table(means, summarise(rows))
