"""Figures 1 to 3 of Laparra et al. (2008)."""

import numpy as np

from leafwave.report import style
from leafwave.study.benchmark.copies import load_copies
from leafwave.study.engine.store import load_arrays


def plot_patch(fits: str, figure: list[str]) -> None:
    saved = load_arrays(fits)
    about = saved.about
    taus, widths = (sorted({cell[key] for cell in about["cells"]}) for key in ("tau", "width"))
    drawing = style.figure(5.6)
    left, right = drawing.subfigures(1, 2, width_ratios=[1.1, 3], squeeze=False)[0]
    limits = 0, np.abs(saved["noisy"]).max()
    clean, noisy, bar = left.subplots(3, 1, height_ratios=[1, 1, 0.07])
    style.show_image(clean, np.abs(saved["clean"]), f"Clean: {style.plain(about['image'])}", limits)
    style.show_image(noisy, np.abs(saved["noisy"]), f"Noisy, σ = {about['sigma']:g}", limits)
    left.colorbar(clean.images[0], bar, orientation="horizontal", label="Coefficient magnitude")
    grid = right.subplots(len(widths), len(taus), squeeze=False)
    least = min(cell["kld"] for cell in about["cells"])
    for cell, fitted in zip(about["cells"], saved["fitted"], strict=True):
        panel = grid[widths.index(cell["width"]), taus.index(cell["tau"])]
        style.show_image(panel, np.abs(fitted), limits=limits)
        weight = "bold" if cell["kld"] == least else "normal"
        panel.set_xlabel(f"KLD {cell['kld']:.4f}, RMSE {cell['rmse']:.1f}", size=7.5, weight=weight)
    for panel, tau in zip(grid[0], taus, strict=True):
        panel.set_title(f"ε = {tau:g} × band noise")
    for panel, width in zip(grid[:, 0], widths, strict=True):
        panel.set_ylabel(f"Kernel width {width:g}")
    style.save(drawing, figure)


def plot_algorithm(figure: list[str]) -> None:
    drawing = style.figure(2.5)
    axes = drawing.add_subplot(xlim=(0, 10), ylim=(0, 3.3), frame_on=False, xticks=[], yticks=[])
    data, step = "#F2F2F2", "#CDE6F5"
    boxes = {
        "noisy": (0.7, 2.0, "Noisy image\n$i_d$", data),
        "analysis": (2.7, 2.0, "Steerable\npyramid $T$", step),
        "svr": (4.8, 2.0, "SVR on each\n16×16 patch", step),
        "synthesis": (6.9, 2.0, "Inverse\npyramid $T^{-1}$", step),
        "estimate": (9.1, 2.0, "Estimate\n$\\hat{\\imath}$", data),
        "residual": (9.1, 0.55, "Removed noise\n$n_e = i_d - \\hat{\\imath}$", data),
        "kld": (6.9, 0.55, "KLD from the\nnoise's histogram", step),
        "search": (4.8, 0.55, "Search for the\nleast KLD", step),
    }
    drawn = {}
    for name, (x, y, text, colour) in boxes.items():
        frame = {"boxstyle": "round,pad=0.5", "facecolor": colour, "edgecolor": style.GREY}
        drawn[name] = axes.text(x, y, text, ha="center", va="center", bbox=frame)
    order = list(boxes)
    for start, end in zip(order, [*order[1:], "svr"], strict=True):
        ends = {"patchA": drawn[start].get_bbox_patch(), "patchB": drawn[end].get_bbox_patch()}
        axes.annotate(
            "",
            boxes[end][:2],
            boxes[start][:2],
            arrowprops={"arrowstyle": "-|>", "color": "black", **ends},
            zorder=5,
        )
    axes.text(3.75, 2.12, "$y$", ha="center")
    axes.text(5.85, 2.12, "$\\hat{y}$", ha="center")
    axes.text(4.7, 1.27, "$\\theta$ = (ε, width, C)", ha="right", va="center")
    axes.set_ylim(0, 2.6)
    drawing.set_figheight(2.0)
    style.save(drawing, figure)


def plot_comparison(
    noise: str, sigma: float, trials: list[str], figure: list[str], labels: dict[str, str]
) -> None:
    copies = load_copies(noise, sigma)
    pictures: dict[str, tuple[np.ndarray, str]] = {}
    for trial in map(load_arrays, trials):
        for row, estimate in zip(trial.about, trial["estimates"], strict=True):
            if row["method"] in labels and row["repeat"] == 0:
                label = style.plain(labels[row["method"]])
                title = f"{label}: SSIM {row['ssim']:.2f}, RMSE {row['rmse']:.1f}"
                pictures[row["method"]] = estimate.copy(), title
    shown = [
        (copies.clean, f"Original: {style.plain(copies.name)}"),
        (copies.noisy(), f"Noisy, variance {sigma**2:.0f}"),
        *(pictures[method] for method in labels),
    ]
    height, width = copies.clean.shape
    drawing, axes = style.panels(len(shown), 3, float(np.clip(2.3 * height / width, 1, 4)) + 0.15)
    for panel, (picture, title) in zip(axes, shown, strict=True):
        style.show_image(panel, picture, title)
    style.save(drawing, figure)
