"""Quality against time, for every method."""

import numpy as np

from leafwave.report import style
from leafwave.study.engine.store import save_table, save_text
from leafwave.study.laparra2008.published import PAPER_METHODS
from leafwave.study.laparra2008.scores import load_timings

_GROUPS = {
    "The papers' methods": (style.BLUE, "o"),
    "New here": (style.RED, "D"),
    "Peers and your own": (style.GREY, "s"),
}


def _group(method: str, ours: list[str]) -> str:
    if method in (*PAPER_METHODS, "sdl", "sure"):
        return "The papers' methods"
    return "New here" if method in ours else "Peers and your own"


def plot_quality_time(
    trials: list[str],
    findings: str,
    table: str,
    figure: list[str],
    labels: dict[str, str],
    ours: list[str],
) -> None:
    rows = load_timings(trials)
    rows = rows[rows["method"].isin(labels)]
    points = rows.groupby("method")[["psnr"]].mean()
    points["seconds"] = rows.groupby("method")["cpu_seconds"].median().clip(1e-4)
    points = points[np.isfinite(points["psnr"])].sort_values("psnr")
    save_table(table, points.reset_index())
    drawing = style.figure(4.2)
    axes = drawing.add_subplot(xscale="log", xlabel="CPU time for one image (s)")
    axes.set_ylabel(f"Mean PSNR at σ = {rows['sigma'][0]:g} (dB)")
    for name, (colour, marker) in _GROUPS.items():
        members = points[[_group(method, ours) == name for method in points.index]]
        axes.scatter(members["seconds"], members["psnr"], color=colour, marker=marker, label=name)
    axes.margins(0.13, 0.08)
    axes.grid(color="#EEEEEE")
    axes.set_axisbelow(True)
    drawing.legend(loc="outside upper center", ncols=len(_GROUPS))
    style.name_points(axes, {labels[m]: (p.seconds, p.psnr) for m, p in points.iterrows()})
    style.save(drawing, figure)
    ranked = [f"{labels[m]} ({p.psnr:.2f} dB, {p.seconds:.2g} s)" for m, p in points.iterrows()]
    save_text(findings, f"The best three in PSNR are {', '.join(ranked[:-4:-1])}.\n")
