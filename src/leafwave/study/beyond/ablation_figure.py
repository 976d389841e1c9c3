"""What the SVM contributes."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from leafwave.report import style
from leafwave.study.engine.store import load_rows, load_table, save_text

_KERNELS = {
    "none": "No kernel",
    "rbf": "The paper's\nRBF",
    "oriented": "Oriented",
    "later": "The authors'\nof 2010",
}
_SELECTIONS = {"kld": "KLD", "variance": "Residual variance", "sure": "SURE", "oracle": "Oracle"}


def plot_svm_ablation(
    table: str, trials: list[str], findings: str, figure: list[str], labels: dict[str, str]
) -> None:
    rows = load_table(table)
    chosen = rows.dropna(subset="selection")
    means = chosen.groupby(["kernel", "selection"])[["psnr", "wiener_psnr"]].mean()
    references = load_rows(trials).query("repeat == 0").groupby("method")["psnr"].mean()

    drawing = style.figure(6.2)
    top, bottom = drawing.subfigures(2, 1, squeeze=False).flat
    images = rows[rows["kernel"] == "rbf"].groupby("image")
    axes = top.subplots(1, len(images), squeeze=False, sharex=True)[0]
    for panel, (name, grid) in zip(axes, images, strict=True):
        _plot_grid(panel, grid)
        panel.set(title=style.plain(name), xlabel="KLD (nats)")
    axes[0].set_ylabel(f"True {style.RMSE_AXIS}")
    top.legend(
        *axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=6, columnspacing=1
    )

    axes = bottom.subplots(1, 2, sharey=True)
    for panel, column, title in zip(
        axes, means, ("SVM alone", "With the Wiener pass"), strict=True
    ):
        for index, (selection, label) in enumerate(_SELECTIONS.items()):
            values = means[column].xs(selection, level="selection")[list(_KERNELS)]
            places = np.arange(len(_KERNELS)) + 0.14 * (index - 1.5)
            panel.plot(places, values, style.MARKERS[index], markersize=5.5, label=label)
        for (method, value), dashes in zip(references.items(), ("--", ":"), strict=True):
            panel.axhline(value, color=style.GREY, linestyle=dashes, label=labels[method])
        panel.set_xticks(range(len(_KERNELS)), _KERNELS.values())
        panel.set(title=title, xlim=(-0.5, len(_KERNELS) - 0.5))
    axes[0].set_ylabel(f"Mean PSNR at σ = {rows['sigma'][0]:g} (dB)")
    bottom.legend(
        *axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6, columnspacing=1
    )
    style.save(drawing, figure)
    save_text(findings, _findings(means["psnr"], references))


def _plot_grid(panel: Axes, grid: pd.DataFrame) -> None:
    for index, (width, points) in enumerate(grid[grid["selection"].isna()].groupby("width")):
        marker = style.MARKERS[index % len(style.MARKERS)]
        panel.loglog(
            points["kld"], points["rmse"], marker, markersize=2.5, label=f"Width {width:g}"
        )
    choice = grid[grid["selection"] == "kld"]
    panel.plot(choice["kld"], choice["rmse"], "ko", mfc="none", markersize=9, label="Least KLD")
    panel.yaxis.set(
        major_locator=LogLocator(subs=(1, 1.2, 1.5, 2, 3, 5, 7)), major_formatter="{x:g}"
    )
    panel.tick_params(axis="y", which="minor", left=False, labelleft=False)


def _findings(psnr: pd.Series, references: pd.Series) -> str:
    kernel = psnr.xs("oracle", level="selection") - psnr["none", "oracle"]
    by_kld = psnr.xs("kld", level="selection") - psnr["none", "kld"]
    loss = psnr["rbf", "oracle"] - psnr["rbf"]
    over_gsm = references - references["gsm"]
    return (
        f"At its best grid point, the paper's RBF kernel adds {kernel['rbf']:+.2f} dB to no "
        f"kernel, the oriented kernel {kernel['oriented']:+z.2f} dB, and the authors' later one "
        f"{kernel['later']:+z.2f} dB. Chosen by KLD, these three add {by_kld['rbf']:+z.2f}, "
        f"{by_kld['oriented']:+z.2f} and {by_kld['later']:+z.2f} dB. Against the oracle, "
        f"choosing by KLD loses {loss['kld']:.2f} dB, by residual variance "
        f"{loss['variance']:.2f} dB and by SURE {loss['sure']:.2f} dB. Relative to GSM, the "
        f"paper's SVM stands at {psnr['rbf', 'kld'] - references['gsm']:+.2f} dB and svm-wiener "
        f"at {over_gsm['svm-wiener']:+.2f} dB.\n"
    )
