"""Quality against time, for every method."""

from typing import Any

import numpy as np

from leafwave.report import style
from leafwave.study.engine.store import save_text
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
    trials: list[str], findings: str, figure: list[str], labels: dict[str, str], ours: list[str]
) -> None:
    rows = load_timings(trials)
    rows = rows[rows["method"].isin(labels)]
    points = rows.groupby("method")[["psnr"]].mean()
    points["seconds"] = rows.groupby("method")["cpu_seconds"].median().clip(1e-4)
    points = points[np.isfinite(points["psnr"])].sort_values("psnr")
    drawing = style.figure(4.2)
    axes = drawing.add_subplot(xscale="log", xlabel="CPU time for one image (s)")
    axes.set_ylabel(f"Mean PSNR at σ = {rows['sigma'][0]:g} (dB)")
    for name, (colour, marker) in _GROUPS.items():
        members = points[[_group(method, ours) == name for method in points.index]]
        axes.scatter(members["seconds"], members["psnr"], color=colour, marker=marker, label=name)
    axes.margins(0.13, 0.08)
    # A label goes left when the point below it in PSNR is close and has its label on the right.
    spots = np.column_stack([np.log(points["seconds"]), points["psnr"]])
    spots = spots / np.maximum(np.ptp(spots, axis=0), 1e-9)
    left = False
    for index, (method, point) in enumerate(points.iterrows()):
        crowded = index > 0 and bool(
            (np.abs(spots[index] - spots[index - 1]) < [0.15, 0.035]).all()
        )
        left = crowded and not left
        place: dict[str, Any] = {
            "xytext": (-6 if left else 6, 0),
            "ha": "right" if left else "left",
            "va": "center",
        }
        label = style.plain(labels[method])
        axes.annotate(label, (point["seconds"], point["psnr"]), textcoords="offset points", **place)
    axes.grid(color="#EEEEEE")
    axes.set_axisbelow(True)
    axes.legend(loc="lower right")
    style.save(drawing, figure)
    ranked = [f"{labels[m]} ({p.psnr:.2f} dB, {p.seconds:.2g} s)" for m, p in points.iterrows()]
    save_text(findings, f"The best three in PSNR are {', '.join(ranked[:-4:-1])}.\n")
