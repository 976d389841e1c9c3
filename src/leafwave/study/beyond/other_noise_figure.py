"""The SVM and GSM under other noise."""

from typing import Any

import numpy as np

from leafwave.report import style
from leafwave.study.engine.store import load_table, save_text

_BARS = {
    "noisy": ("Noisy input", "#CCCCCC", ""),
    "gsm-white": ("GSM, assuming white noise", style.ORANGE, "//"),
    "svm": ("SVM, told the noise", style.BLUE, ""),
    "gsm": ("GSM, told the noise", style.GREEN, ".."),
}


def plot_other_noise(table: str, findings: str, figure: list[str]) -> None:
    rows = load_table(table)
    errors = rows.groupby(["noise", "method"])["rmse"].mean().unstack()
    drawing = style.figure(3.2)
    axes = drawing.add_subplot(
        ylabel=f"Mean {style.RMSE_AXIS}", xlabel=f"Noise, σ = {rows['sigma'][0]:g}"
    )
    places = np.arange(len(errors))
    for offset, (method, (label, colour, hatch)) in enumerate(_BARS.items()):
        look: dict[str, Any] = {
            "color": colour,
            "hatch": hatch,
            "edgecolor": "white",
            "label": label,
        }
        axes.bar_label(
            axes.bar(places + 0.2 * offset - 0.3, errors[method], 0.2, **look), fmt="%.1f", size=7
        )
    axes.set_xticks(places, [style.plain(name) for name in errors.index])
    drawing.legend(loc="outside upper center", ncols=4)
    style.save(drawing, figure)

    def where_svm_beats(rival: str) -> str:
        names = errors.index[errors["svm"] < errors[rival]]
        return f"{len(names)} of {len(errors)} noises" + (
            f" ({', '.join(names)})" if len(names) else ""
        )

    save_text(
        findings,
        f"In RMSE, the SVM beats GSM assuming white noise on {where_svm_beats('gsm-white')}. "
        f"It beats GSM that is told the noise on {where_svm_beats('gsm')}.\n",
    )
