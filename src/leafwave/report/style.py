"""One style for every figure."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import matplotlib as mpl
import numpy as np
from anyascii import anyascii
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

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


def save(drawing: Figure, paths: Sequence[str]) -> None:
    """Write a figure's PNG and PDF."""
    if mpl.rcParams["font.family"][1:]:  # `plain` has added a font
        for text in drawing.findobj(Text):
            text.set_fontfamily(mpl.rcParams["font.family"])
    for path in paths:
        drawing.savefig(path, metadata={"CreationDate": None} if path.endswith(".pdf") else None)
        drawing.set_layout_engine("none")  # the layout is settled


def legend_below(axes: Axes) -> None:
    axes.legend(loc="upper center", bbox_to_anchor=(0.45, -0.19), ncols=2, fontsize="small")


def show_image(
    axes: Axes, image: np.ndarray, title: str = "", limits: tuple[float, float] = (0, 255)
) -> None:
    axes.imshow(image, cmap="gray", vmin=limits[0], vmax=limits[1])
    axes.set(title=title, xticks=[], yticks=[], frame_on=False)


def plain(text: str) -> str:
    """A user's text, legible, and not to be read as mathematics.

    Letters that the font lacks come from an installed font that has them, or are transliterated.
    """
    text = unicodedata.normalize("NFC", text)
    return "".join(c if _is_drawable(c) else anyascii(c) or " " for c in text).replace("$", r"\$")


@cache
def _is_drawable(char: str) -> bool:
    def has_it(file: str) -> bool:
        try:
            return bool(font_manager.get_font(file).get_char_index(ord(char)))
        except (OSError, RuntimeError):  # removed since it was listed, or not scalable
            return False

    if has_it(font_manager.findfont(font_manager.FontProperties())):
        return True
    # Matplotlib's own fonts add only symbols and boxes.
    installed = [f for f in font_manager.fontManager.ttflist if mpl.get_data_path() not in f.fname]
    for font in sorted(installed, key=lambda font: (abs(_weight(font) - 400), font.name)):
        if font.style == "normal" and has_it(font.fname):
            # Only type 3 embeds every kind of font.
            mpl.rcParams["pdf.fonttype"] = 3
            mpl.rcParams["font.family"] = [*mpl.rcParams["font.family"], font.name]
            return True
    return False


def _weight(font: font_manager.FontEntry) -> int:
    return font.weight if isinstance(font.weight, int) else font_manager.weight_dict[font.weight]
