"""Figures 1 to 3 of Laparra et al. (2008), an overview, and one on mutual information."""

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle

from leafwave.report import style
from leafwave.study.benchmark.copies import load_copies
from leafwave.study.engine.store import load_arrays, load_table, save_text

_NEIGHBOURS = {
    "band": "Same band,\nadjacent",
    "orientation": "Next\norientation",
    "scale": "Next\nscale",
}


def plot_overview(noise: str, trial: str, figure: list[str], labels: dict[str, str]) -> None:
    """Each estimate over its error, beside the noisy image over its noise."""
    found = load_arrays(trial)
    copies = load_copies(noise, found.about[0]["sigma"])
    noisy, limits = copies.noisy(), (-2 * copies.sigma, 2 * copies.sigma)
    drawing = style.figure(4.15)
    first, *others = drawing.subplots(2, 1 + len(found.about)).T
    style.show_image(first[0], noisy, f"Noisy\nσ = {copies.sigma:g}")
    style.show_image(first[1], noisy - copies.clean, "The noise", limits)
    for (upper, lower), row, estimate in zip(others, found.about, found["estimates"], strict=True):
        label = labels[row["method"]]
        style.show_image(
            upper, estimate, f"{label}\nSSIM {row['ssim']:.2f}, RMSE {row['rmse']:.1f}"
        )
        style.show_image(lower, estimate - copies.clean, f"Error of {label}", limits)
    style.save(drawing, figure)


def plot_patch(fits: str, figure: list[str]) -> None:
    saved = load_arrays(fits)
    about = saved.about
    widths = sorted({cell["width"] for cell in about["cells"]})
    columns = sorted({(-cell["C"], cell["tau"]) for cell in about["cells"]})
    drawing = style.figure(4.9, 8.2)
    left, right = drawing.subfigures(1, 2, width_ratios=[1.05, 4], squeeze=False)[0]
    limits = 0, np.abs(saved["noisy"]).max()
    clean, noisy, bar = left.subplots(3, 1, height_ratios=[1, 1, 0.07])
    style.show_image(clean, np.abs(saved["clean"]), f"Clean: {style.plain(about['image'])}", limits)
    style.show_image(noisy, np.abs(saved["noisy"]), f"Noisy, σ = {about['sigma']:g}", limits)
    left.colorbar(clean.images[0], bar, orientation="horizontal", label="Coefficient magnitude")
    grid = right.subplots(len(widths), len(columns), squeeze=False)
    least = min(cell["kld"] for cell in about["cells"])
    for cell, fitted in zip(about["cells"], saved["fitted"], strict=True):
        panel = grid[widths.index(cell["width"]), columns.index((-cell["C"], cell["tau"]))]
        style.show_image(panel, np.abs(fitted), limits=limits)
        weight = "bold" if cell["kld"] == least else "normal"
        panel.set_xlabel(f"KLD {cell['kld']:.4f}, RMSE {cell['rmse']:.1f}", size=7.5, weight=weight)
    for panel, (minus_C, tau) in zip(grid[0], columns, strict=True):
        panel.set_title(f"ε = {tau:g} × band noise\nC = {-minus_C:g}")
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
    noise: str,
    trials: list[str],
    details: str,
    figure: list[str],
    sigma: float,
    labels: dict[str, str],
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
    rows = -(-len(shown) // 3)
    heights = [rows * (float(np.clip(2.3 * height / width, 1, 4)) + 0.2), 3.3]
    drawing = style.figure(sum(heights))
    above, below = drawing.subfigures(2, 1, height_ratios=heights, squeeze=False).flat
    for place, (picture, title) in enumerate(shown, 1):
        style.show_image(above.add_subplot(rows, 3, place), picture, title)

    # The paper's two rivals, and the last of the others.
    magnified = sorted(labels, key=lambda method: method in ("gsm", "svm"))[-4:]
    magnified = [method for method in labels if method in magnified]
    squares = load_table(details).query("repeat == 0").groupby("detail", sort=False)
    grid = below.subplots(len(squares), 1 + len(magnified), squeeze=False)
    for panels, (detail, scored) in zip(grid, squares, strict=True):
        top, left, side = scored[["top", "left", "side"]].iloc[0]
        above.axes[0].add_patch(Rectangle((left, top), side, side, fill=False, color="white"))
        window = np.s_[top : top + side, left : left + side]
        errors = scored.set_index("method")["rmse"]
        style.show_image(panels[0], copies.clean[window], f"Original: {detail}")
        for panel, method in zip(panels[1:], magnified, strict=True):
            title = f"{style.plain(labels[method])}: RMSE {errors[method]:.1f}"
            style.show_image(panel, pictures[method][0][window], title)
    style.save(drawing, figure)


def plot_information(table: str, figure: list[str], findings: str) -> None:
    rows = load_table(table)
    nats = rows.pivot(index="image", columns="neighbour", values="nats")[list(_NEIGHBOURS)]
    noise = rows.groupby("neighbour")["noise"].first()[list(_NEIGHBOURS)]
    drawing = style.figure(2.9)
    axes = drawing.add_subplot()
    places = range(len(_NEIGHBOURS))
    lines = axes.plot(places, nats.to_numpy().T, ".-", color=style.SKY, linewidth=0.5)
    lines[0].set_label("One image")
    axes.plot(places, nats.mean(), "o-", color=style.BLUE, label=f"Mean of {len(nats)}")
    axes.plot(places, noise, "s--", color="black", label="White noise")
    axes.set_xticks(places, _NEIGHBOURS.values())
    axes.set(ylabel="Mutual information (nats)", ylim=(0, None), xlim=(-0.3, 2.3))
    axes.legend()
    style.save(drawing, figure)

    def listed(values: pd.Series) -> str:
        return ", ".join(f"{values[kind]:.2f}" for kind in _NEIGHBOURS)

    save_text(
        findings,
        "The mean information with a neighbour in the same band, the next orientation and the next "
        f"scale is {listed(nats.mean())} nats. White noise has {listed(noise)}, from the overlap "
        f"of the filters alone; so the images add {listed(nats.mean() - noise)}.\n",
    )
