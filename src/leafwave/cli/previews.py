"""The command's two pictures: before and after denoising, and the scaling fit."""

import math
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from leafwave.arrays import as_floats
from leafwave.images.picture import Picture
from leafwave.outputs import atomic

if TYPE_CHECKING:
    from leafwave.leaves.estimation import Scaling

# Noise vanishes when an image is shrunk, so a large one is cropped instead.
LARGEST_PANEL = 1024
SMALLEST_PANEL = 256
_GAP, _CAPTION = 8, 26


def save_comparison(path: Path, before: Picture, after: Picture, gain: float, method: str) -> None:
    """Before, after and their difference side by side, pixel for pixel, from the middle frame.

    `after` is stored at `gain` times the units of `before`. Missing pixels are black.
    """
    frames = before.frames()
    middle, (height, width) = len(frames) // 2, frames.shape[1:3]
    top, left = (max(0, (side - LARGEST_PANEL) // 2) for side in (height, width))
    window = np.s_[middle, top : top + LARGEST_PANEL, left : left + LARGEST_PANEL]
    noisy = as_floats(frames[window]).astype(float)
    clean = as_floats(after.frames()[window]).astype(float) / gain
    residual = noisy - clean
    known = ~np.isnan(residual)
    reach = 3 * np.sqrt(np.sum(residual[known] ** 2) / max(known.sum(), 1))
    # Deeper data rarely fills its type, and would look black on the type's own scale.
    own_scale = (before.white == 255 and after.white) or not known.any()
    black, white = (0, 255) if own_scale else _display_range(clean[known], reach)

    where = [f"frame {middle + 1} of {len(frames)}"] * (len(frames) > 1)
    where += ["centre"] * (max(height, width) > LARGEST_PANEL)
    panels = {
        ", ".join(["Before", *where]): _panel(noisy, black, white),
        f"After {method}": _panel(clean, black, white),
        f"Residual, {-reach:z.3g} to {reach:.3g}": _panel(residual, -reach, reach),
    }
    panel_width, panel_height = next(iter(panels.values())).size
    step = max(panel_width, SMALLEST_PANEL) + _GAP
    sheet = Image.new("RGB", (3 * step + _GAP, _CAPTION + panel_height + _GAP), "white")
    font = ImageFont.load_default(15)
    for column, (caption, panel) in enumerate(panels.items()):
        ImageDraw.Draw(sheet).text((_GAP + column * step, 4), caption, "black", font)
        sheet.paste(panel, (_GAP + column * step, _CAPTION))
    with atomic(path) as draft:
        sheet.save(draft, compress_level=3)


def _display_range(clean: np.ndarray, reach: float) -> tuple[float, float]:
    """Blind to a few hot pixels, and never narrower than the noise."""
    black, white = np.percentile(clean, (0.05, 99.95))
    margin = max(0, reach - (white - black) / 2)
    return black - margin, white + margin


def _panel(values: np.ndarray, black: float, white: float) -> Image.Image:
    shades = (values - black) / (white - black) if white > black else np.full(values.shape, 0.5)
    rgb = np.broadcast_to(np.rint(255 * np.nan_to_num(shades).clip(0, 1)), (*values.shape[:2], 3))
    zoom = -(-SMALLEST_PANEL // max(values.shape[:2]))
    return Image.fromarray(rgb.astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1))


def save_fits(path: Path, fits: list[tuple[str, "Scaling"]]) -> None:
    """A panel for each named estimate: the observed and fitted variance by scale."""
    from matplotlib.figure import Figure  # slow to import, and --compare does without it

    columns = math.ceil(math.sqrt(len(fits)))
    rows = math.ceil(len(fits) / columns)
    figure = Figure((4.4 * columns, 3.4 * rows), layout="constrained")
    for place, (name, scaling) in enumerate(fits, 1):
        axes = figure.add_subplot(rows, columns, place)
        scales, used = 2**scaling.levels, scaling.used
        axes.loglog(scales, scaling.fitted, color="C1", label="model")
        axes.plot(scales[used], scaling.variances[used], "o", color="C0", label="in the fit")
        axes.plot(
            scales[~used], scaling.variances[~used], "o", color="C0", mfc="none", label="left out"
        )
        axes.set_xticks(scales, map(str, scales))
        axes.minorticks_off()
        axes.set(xlabel="Scale (pixels)", ylabel="Variance of wavelet coefficients")
        axes.set_title(f"{name}\nα = {scaling.alpha:.3f}, C = {scaling.C:.3g}", parse_math=False)
    figure.axes[0].legend()
    with atomic(path) as draft, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # letters of a file name that the font lacks
        figure.savefig(draft, dpi=150)
