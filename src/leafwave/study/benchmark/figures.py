"""A benchmark's table and plot."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from leafwave.report import style
from leafwave.report.tables import save_tables
from leafwave.study.benchmark.tables import benchmark_tables, sigma_heading
from leafwave.study.engine.store import load_json, load_table

_PANELS_A_ROW = 3


def draw_benchmark(
    scores: str,
    summary: str,
    facts: str,
    tables: list[str],
    figure: list[str],
    name: str,
    labels: dict[str, str],
    credits: list[str],
    whole_set: str | None,
) -> None:
    means, rows = load_table(summary), load_table(scores)
    save_tables(benchmark_tables(name, means, load_json(facts), labels, credits, whole_set), tables)

    # In pandas 2.2, groups with a missing key have no length.
    levels = list(iter(means.groupby("sigma", dropna=False)))
    drawing, axes = style.panels(len(levels), _PANELS_A_ROW, 0.26 * len(labels) + 0.85)
    order = means.groupby("method")["psnr"].mean().sort_values().index
    for place, (panel, (sigma, level), (_, trials)) in enumerate(
        zip(axes, levels, rows.groupby("sigma", dropna=False), strict=True)
    ):
        by_image = trials.groupby(["image", "method"])["psnr"].mean().unstack()
        _draw_gaps(panel, level.set_index("method").loc[order], by_image[order])
        names = [style.plain(labels[method]) for method in order]
        panel.set_yticks(range(len(order)), names if place % _PANELS_A_ROW == 0 else [])
        panel.set_title(f"{sigma_heading(sigma)}: best {level['psnr'].max():.2f} dB")
        if place:
            panel.sharex(axes[0])
    axes[0].autoscale(axis="x")
    drawing.supxlabel("PSNR relative to the best method (dB)", size="medium")
    drawing.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    style.save(drawing, figure)


def _draw_gaps(axes: Axes, means: pd.DataFrame, by_image: pd.DataFrame) -> None:
    places = np.arange(len(means))
    gaps = by_image.sub(by_image[means["psnr"].idxmax()], axis=0).to_numpy()
    # Each image keeps its own height, so that dots hide few others.
    heights = places + np.linspace(-0.22, 0.22, len(gaps) + 2)[1:-1, None]
    axes.axvline(0, color=style.GREY, linewidth=0.6)
    axes.plot(gaps.ravel(), heights.ravel(), ".", color=style.SKY, markersize=3, label="One image")
    axes.errorbar(
        means["psnr_gap"],
        places,
        xerr=(means["psnr_gap_high"] - means["psnr_gap"]).fillna(0),
        fmt="o",
        color="black",
        linewidth=1,
        capsize=2,
        label="Mean, with its paired 95% interval",
    )
    axes.set_ylim(-0.6, len(means) - 0.4)
    axes.tick_params(axis="y", length=0)
