"""One style for every figure."""

import warnings
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from leafwave.outputs import atomic

# Okabe and Ito's palette, which survives colour blindness. Lines also differ by marker or dash.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW, GREY = "#CC79A7", "#56B4E9", "#F0E442", "#666666"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY)
MARKERS = "os^Dv<"
PAGE_WIDTH = 7.2  # inches
SIGMA_AXIS = "Noise σ (grey levels of 255)"
RMSE_AXIS = "RMSE (grey levels)"

mpl.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": "medium",
        "font.size": 8.5,
        "legend.frameon": False,
        "lines.linewidth": 1.3,
        "lines.markersize": 4,
        "pdf.fonttype": 42,
        "savefig.dpi": 200,
    }
)


def figure(height: float, width: float = PAGE_WIDTH) -> Figure:
    return Figure((width, height), layout="constrained")


def panels(count: int, columns: int, height: float) -> tuple[Figure, list[Axes]]:
    """A figure with `count` axes in rows of up to `columns`, each row `height` inches high."""
    columns = min(columns, count)
    rows = -(-count // columns)
    drawing = figure(rows * height + 0.35, PAGE_WIDTH if count > 1 else 0.65 * PAGE_WIDTH)
    return drawing, [drawing.add_subplot(rows, columns, place + 1) for place in range(count)]


def save(drawing: Figure, png: str | Path) -> None:
    """Write the PNG and, beside it, the PDF."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # letters of a name that the font lacks
        with atomic(png) as draft:
            drawing.savefig(draft)
        drawing.set_layout_engine("none")  # the layout is settled
        with atomic(Path(png).with_suffix(".pdf")) as draft:
            drawing.savefig(draft, metadata={"CreationDate": None})


def show_image(
    axes: Axes, image: np.ndarray, title: str = "", limits: tuple[float, float] = (0, 255)
) -> None:
    axes.imshow(image, cmap="gray", vmin=limits[0], vmax=limits[1])
    axes.set(title=title, xticks=[], yticks=[], frame_on=False)


def plain(text: str) -> str:
    """A user's text, which matplotlib must not read as mathematics."""
    return text.replace("$", r"\$")
