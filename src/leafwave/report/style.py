"""One style for every figure."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product

import matplotlib as mpl
import numpy as np
from anyascii import anyascii
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

# Okabe and Ito's palette, which survives colour blindness. Lines also differ by marker or dash.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW, GREY = "#CC79A7", "#56B4E9", "#F0E442", "#666666"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY)
MARKERS = "os^Dv<"
PAGE_WIDTH = 7.2  # inches
SIGMA_AXIS = "Noise σ (grey levels of 255)"
RMSE_AXIS = "RMSE (grey levels)"
_LARGEST_RAW_SIDE = 1024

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
        is_pdf = path.endswith(".pdf")
        for picture in drawing.findobj(AxesImage):
            # A PDF holds a small picture's own pixels, and not a blurred enlargement.
            is_small = max(picture.get_size()) <= _LARGEST_RAW_SIDE
            picture.set_interpolation("none" if is_pdf and is_small else "auto")
        drawing.savefig(path, metadata={"CreationDate": None} if is_pdf else None)
        drawing.set_layout_engine("none")  # the layout is settled
        if not is_pdf and drawing.findobj(AxesImage):
            _drop_unused_channels(path)


def _drop_unused_channels(png: str) -> None:
    """This nearly halves a figure of grey photographs, and changes no pixel."""
    pixels = np.asarray(Image.open(png))[..., :3]
    Image.fromarray(pixels[..., 0] if (pixels == pixels[..., :1]).all() else pixels).save(png)


def legend_below(axes: Axes, columns: int = 2) -> None:
    axes.legend(loc="upper center", bbox_to_anchor=(0.45, -0.19), ncols=columns, fontsize="small")


def name_points(axes: Axes, points: Mapping[str, tuple[float, float]], size: float = 8) -> None:
    """Put each user's name in the nearest free place, with a line to its point. Call it last."""
    drawing = axes.figure.figure
    drawing.draw_without_rendering()
    drawing.set_layout_engine("none")
    unit = drawing.dpi / 72
    spots = axes.transData.transform(list(points.values()))
    taken = [Bbox([spot, spot]).padded(4 * unit) for spot in spots]
    for (name, point), spot in zip(points.items(), spots, strict=True):
        label = axes.annotate(plain(name), point, (0, 0), textcoords="offset points", size=size)
        places = []
        for reach, angle in product((10, 18, 28, 40), (0, 180, 35, -35, 145, -145, 90, -90)):
            way = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
            side = ("right", "center", "left")[round(way[0]) + 1]
            place = {"position": tuple(reach * way), "ha": side, "va": "center"}
            label.set(**place)
            box = label.get_window_extent().padded(unit)
            line = spot + unit * np.arange(6, reach, 2)[:, None] * way
            covers = box.count_overlaps(taken) + 4 - axes.bbox.count_contains(box.corners())
            crosses = sum(other.count_contains(line) for other in taken)
            boxes = [box, *(Bbox([step, step]).padded(unit) for step in line)]
            places.append(((covers, crosses), place, boxes))
        _, place, boxes = min(places, key=lambda each: each[0])
        label.set(**place)
        taken += boxes
        leader = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "shrinkA": 1, "shrinkB": 2}
        axes.annotate("", point, label.xyann, textcoords="offset points", arrowprops=leader)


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
