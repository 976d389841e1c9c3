"""Figures 1 to 5 of Gousseau and Roueff (2005)."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from leafwave.report import style
from leafwave.study.engine.store import load_arrays, load_table

_MOST_PANELS, _MOST_PANELS_ON_THE_PAGE = 60, 4
_DETAIL_REACH = 20  # grey levels, either side of the flat zone's own
_CURVES = {
    "oracle-hard": ("Oracle hard", style.ORANGE, "s", "--"),
    "oracle-soft": ("Oracle soft", style.GREEN, "^", "--"),
    "oracle-sdl": ("Oracle SDL", style.BLUE, "o", "--"),
    "sdl": ("Estimated SDL", style.RED, "D", "-"),
    "sure": ("Multi-level SURE", style.GREY, "v", ":"),
}


def plot_leaves(examples: str, figure: list[str]) -> None:
    images = load_arrays(examples)
    drawing, (left, right) = style.panels(2, 2, 3.45)
    style.show_image(left, images["squares"], "Squares, uniform radii", (0, 1))
    style.show_image(right, images["limit"], r"Discs, $\alpha = 2.9$, $r_{\min} = 0$", (0, 1))
    style.save(drawing, figure)


def plot_contrast(trace: str, figure: list[str]) -> None:
    saved = load_arrays(trace)
    about, path = saved.about, saved["descent"]
    drawing, (left, right) = style.panels(2, 2, 3.3)
    heights = [0.01, 0.03, 0.1, 0.3, 0.6, 1, 1.5, 2, 3, 4, 5]
    lines = left.contour(
        saved["alphas"], saved["Cs"], saved["excess"], heights, colors=style.GREY, linewidths=0.6
    )
    row = saved["excess"][-20]
    rising = np.argmin(row) + np.arange(len(row) - np.argmin(row))
    labelled = [h for h in heights if max(row.min(), 0.2) < h < row[-1]]
    places = np.interp(labelled, row[rising], saved["alphas"][rising])
    left.clabel(lines, fmt="%g", fontsize=6.5, manual=[(x, saved["Cs"][-20]) for x in places])
    left.plot(
        *path.T, "*-", color=style.BLUE, markersize=6, linewidth=0.8, label="Steps of the search"
    )
    found = rf"Its result: $\hat\alpha$ = {path[-1, 0]:.2f}, $\hat C$ = {path[-1, 1]:.2f}"
    left.plot(*path[-1], "o", color=style.RED, markersize=6, label=found)
    name = style.plain(about["image"])
    left.set(
        xlabel="α", ylabel="C", title=f"Contrast above its minimum: {name}, σ = {about['sigma']}"
    )
    style.legend_below(left)

    x, thresholded = saved["x"], saved["thresholded"]
    right.plot(x, x, ":", color=style.GREY, label="$x$")
    right.plot(x, thresholded, color=style.BLUE, linewidth=2, label="$T_j(x)$, eq. 10")
    right.plot(x, saved["mode"], "--", color=style.ORANGE, label="$T_j^{(0)}(x)$, eq. 9")
    title = "Threshold: α = {alpha}, C = {C:g}, σ/M = {sigma}, j = {octave}".format(**about["rule"])
    right.set(xlabel="Coefficient $x / M$", ylabel="Estimate $/ M$", title=title)
    style.legend_below(right, columns=3)
    style.save(drawing, figure)


def plot_estimates(simulations: str, figure: list[str]) -> None:
    groups = load_table(simulations).groupby("alpha")
    drawing, axes = style.panels(len(groups), 2, 2.9)
    for panel, (alpha, rows) in zip(axes, groups, strict=True):
        estimates = rows.groupby("sigma")["estimated_alpha"]
        boxes = panel.boxplot(
            [values for _, values in estimates],
            tick_labels=[f"{sigma:.3g}" for sigma, _ in estimates],
            medianprops={"color": style.BLUE, "linewidth": 1.8},
            flierprops={"marker": "+", "markersize": 3, "markeredgecolor": style.GREY},
        )
        truth = panel.axhline(alpha, color=style.RED, linewidth=1, zorder=1)
        claimed = panel.axhline(
            alpha + 0.1, color=style.ORANGE, linestyle="--", linewidth=1, zorder=1
        )
        bias = estimates.median().mean() - alpha
        title = f"α = {alpha:g}: median bias {bias:+.2f}, {rows['repeat'].nunique()} images"
        panel.set(xlabel=style.SIGMA_AXIS, ylabel="Estimated α", title=title)
    labels = ["Median estimate", "True α", "True α + 0.1, the paper's bias"]
    drawing.legend(
        [boxes["medians"][0], truth, claimed], labels, loc="outside lower center", ncols=3
    )
    style.save(drawing, figure)


def plot_curves(curves: str, figure: list[str], digest: str, papers_images: list[str]) -> None:
    errors = load_table(curves).groupby(["image", "sigma", "method"])["rmse"].mean().unstack()
    style.save(_draw_curves(errors, _MOST_PANELS, papers_images), figure)
    style.save(_draw_curves(errors, _MOST_PANELS_ON_THE_PAGE, papers_images), [digest])


def _draw_curves(errors: pd.DataFrame, most: int, papers_images: list[str]) -> Figure:
    """Errors above, and below relative to oracle hard, since the curves nearly coincide."""
    shown = {name: errors.loc[name] for name in errors.index.unique("image")}
    if len(shown) > most:
        names = sorted(shown, key=lambda name: name not in papers_images)[: most - 1]
        mean = {f"Mean of all {len(shown)} images": errors.groupby("sigma").mean()}
        shown = mean | {name: shown[name] for name in names}
    columns = min(len(shown), 3 if len(shown) in (3, 5, 6, 9) else 4)
    blocks = -(-len(shown) // columns)
    drawing = style.figure(3.9 * blocks + 0.3)
    grid = drawing.add_gridspec(2 * blocks, columns, height_ratios=[3, 2] * blocks)
    for place, (name, table) in enumerate(shown.items()):
        row, column = divmod(place, columns)
        title = "\n".join(map(style.plain, textwrap.wrap(name, 21)))
        upper = drawing.add_subplot(grid[2 * row, column], title=title)
        lower = drawing.add_subplot(grid[2 * row + 1, column], sharex=upper)
        upper.tick_params(labelbottom=False)
        for method, (label, colour, marker, dashes) in _CURVES.items():
            excess = 100 * (table[method] / table["oracle-hard"] - 1)
            for panel, values in ((upper, table[method]), (lower, excess)):
                panel.plot(values, marker + dashes, color=colour, label=label, lw=1, markersize=3)
        if column == 0:
            upper.set_ylabel(style.RMSE_AXIS)
            lower.set_ylabel("Over oracle hard (%)")
    drawing.supxlabel(style.SIGMA_AXIS, size="medium")
    drawing.legend(*upper.get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return drawing


def plot_photograph(views: str, figure: list[str]) -> None:
    saved = load_arrays(views)
    about, clean = saved.about, saved["clean"]
    top, left, side = about["detail"]
    height, width = clean.shape
    whole_height = float(np.clip(3.5 * height / width, 1.5, 4.5))
    drawing = style.figure(whole_height + 2.4)
    axes = drawing.subplot_mosaic("AAAAABBBBB;ccnnsshhuu", height_ratios=[whole_height, 1.4])
    name = style.plain(about["scores"][0]["image"])
    wholes = {
        "A": ("clean", f"Original: {name}, {width}×{height}; flat zones in blue"),
        "B": ("sdl", "SDL, translation invariant"),
    }
    for place, (key, title) in wholes.items():
        style.show_image(axes[place], saved[key], title)
        axes[place].add_patch(Rectangle((left, top), side, side, fill=False, color=style.ORANGE))
    axes["A"].imshow(saved["flat"][..., None] * np.array(to_rgba(style.BLUE, 0.3)))

    window = np.s_[top : top + side, left : left + side]
    flat = saved["flat"][window]
    middle = float(np.median(clean[window][flat] if flat.any() else clean[window]))
    titles = {"clean": "Original\n\n", "noisy": f"Noisy\nσ = {about['sigma']}\n"}
    names = {"sdl": "Estimated SDL", "oracle-hard": "Oracle hard", "sure": "Multi-level SURE"}
    for row in about["scores"]:
        errors = f"RMSE {row['rmse']:.2f}\nflat zones {row['flat_rmse']:.2f}"
        titles[row["method"]] = f"{names[row['method']]}\n{errors}"
    for place, (key, title) in zip("cnshu", titles.items(), strict=True):
        limits = middle - _DETAIL_REACH, middle + _DETAIL_REACH
        style.show_image(axes[place], saved[key][window], title, limits)
    style.save(drawing, figure)
