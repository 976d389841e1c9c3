"""Figures for two remarks in the paper's conclusion, which it does not illustrate."""

import numpy as np

from leafwave.report import style
from leafwave.study.engine.store import load_table, save_text

_FITS = {
    "global": ("Two global parameters", style.BLUE, "o"),
    "by-scale": ("A fit at each scale", style.ORANGE, "s"),
}
_ESTIMATORS = {
    "contrast": ("The paper's estimator", style.BLUE, "o"),
    "compression": ("Compression", style.ORANGE, "s"),
}
_MOST_NAMED = 15


def plot_steadiness(table: str, figure: list[str], findings: str) -> None:
    rows = load_table(table)
    medians = rows.groupby(["method", "level"])[["spread", "error"]].median()
    drawing, axes = style.panels(2, 2, 2.6)
    titles = {
        "spread": "(a) Spread between noisy copies",
        "error": "(b) Error from the clean image",
    }
    for panel, (column, title) in zip(axes, titles.items(), strict=True):
        for shift, (method, (label, colour, marker)) in zip(
            (-0.06, 0.06), _FITS.items(), strict=True
        ):
            each, middle = rows[rows["method"] == method], medians.loc[method, column]
            panel.plot(each["level"] + shift, each[column], ".", color=colour, alpha=0.4)
            panel.plot(middle.index + shift, middle, marker + "-", color=colour, label=label)
        panel.set(title=title, yscale="log", xlabel="Level (1 is the finest)")
        panel.set(xticks=rows["level"].unique(), ylabel="RMS of the log variance")
    drawing.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    style.save(drawing, figure)

    finest = rows[rows["level"] == 1].pivot(index="image", columns="method")
    wins = {c: (finest[c]["global"] < finest[c]["by-scale"]).sum() for c in ("spread", "error")}
    factors = np.exp(medians.xs(1, level="level")["error"])
    save_text(
        findings,
        f"At the finest level, the global fit is the steadier on {wins['spread']} of {len(finest)} "
        f"images, and the nearer to the clean image's variance on {wins['error']}. On the median "
        f"image it is off by a factor of {factors['global']:.2f}, and the fit at that scale by "
        f"{factors['by-scale']:.2f}.\n",
    )


def plot_regularity(table: str, figure: list[str], findings: str) -> None:
    rows = load_table(table)
    simulated, photographs = (
        rows.dropna(subset="alpha"),
        rows.dropna(subset=["image", "compression"]),
    )
    medians = simulated.groupby("alpha")[list(_ESTIMATORS)].median()
    drawing, (left, right) = style.panels(2, 2, 3.1)
    for column, (label, colour, marker) in _ESTIMATORS.items():
        lower, upper = (simulated.groupby("alpha")[column].quantile(q) for q in (0.25, 0.75))
        left.vlines(medians.index, lower, upper, colour)
        left.plot(medians[column], marker + "-", color=colour, label=label)
    left.set(title="(a) Dead leaves, down to radius 0", xlabel="True α", ylabel="Estimated α")
    right.plot(photographs["contrast"], photographs["compression"], "o", color=style.GREY)
    right.set(
        title="(b) Photographs", xlabel="α by the paper's estimator", ylabel="α by compression"
    )
    right.margins(0.22, 0.1)
    right.axvspan(2, 3, color=style.SKY, alpha=0.2, linewidth=0)
    for panel in (left, right):
        panel.axline((2.5, 2.5), slope=1, color="black", linewidth=0.6, ls=":", label="Equality")
    left.legend()
    if 0 < len(photographs) <= _MOST_NAMED:
        named = {row.image: (row.contrast, row.compression) for row in photographs.itertuples()}
        style.name_points(right, named, size=7)
    style.save(drawing, figure)

    errors = medians.sub(medians.index, axis=0).mean()
    text = (
        f"On the model, the median alpha from compression is {errors['compression']:+.2f} from the "
        f"truth, and that of the paper's estimator {errors['contrast']:+.2f}."
    )
    if len(photographs) > 2:
        gap = (photographs["compression"] - photographs["contrast"]).median()
        correlation = photographs["compression"].corr(photographs["contrast"], "spearman")
        text += (
            f" On {len(photographs)} photographs, their rank correlation is {correlation:.2f}, and "
            f"the median of compression less the estimator is {gap:+.2f}."
        )
    save_text(findings, text + "\n")
