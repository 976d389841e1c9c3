"""An image in memory, with what has to survive from one file to the next."""

import math
import warnings
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from leafwave.errors import InputError

MAX_PAGE_PIXELS = 2**29
MAX_FILE_VALUES = 2**32


class LossWarning(UserWarning):
    """Something in an image did not make it through reading or writing."""


def warn_of_loss(message: str) -> None:
    warnings.warn(message, LossWarning, stacklevel=2)


class Resolution(NamedTuple):
    """Pixels per `unit`: "inch", "centimeter" or "none" (ImageJ names its unit elsewhere)."""

    x: float
    y: float
    unit: str = "inch"

    @property
    def dpi(self) -> tuple[float, float] | None:
        factor = {"inch": 1.0, "centimeter": 2.54}.get(self.unit)
        return (self.x * factor, self.y * factor) if factor else None


@dataclass(frozen=True, eq=False)
class Picture:
    """Upright pixels, without alpha, and their metadata.

    `axes` has a letter for each axis of `pixels`. It ends in "YX" (grey), "YXS" (red, green, blue)
    or "YXC" (channels that are not colours). Earlier letters are pages, such as ImageJ's "TZC".

    `dtype` is the type in the file, and `white` its value of full white, or None for floats. So
    `dataclasses.replace(picture, pixels=floats)` is written back at the depth that was read.
    """

    pixels: np.ndarray
    axes: str
    dtype: np.dtype
    white: int | None
    alpha: np.ndarray | None = None
    icc_profile: bytes | None = None
    resolution: Resolution | None = None
    exif: bytes | None = None
    # Whether a TIFF stores each channel whole, which programs show as another order of axes.
    planar: bool = False
    # What only the format of origin can hold, by a name fit for a message.
    native: dict[str, Any] = field(default_factory=dict)
    # Names of what the file held and no format will get back.
    left_behind: tuple[str, ...] = ()

    @property
    def channel_axis(self) -> int | None:
        return None if self.axes.endswith("X") else self.pixels.ndim - 1

    @property
    def page_count(self) -> int:
        return math.prod(self.pixels.shape[: self.axes.index("Y")])

    def frames(self) -> np.ndarray:
        """The separate images in `pixels`, as (N, H, W, 1) or (N, H, W, 3).

        Red, green and blue stay together; a microscope's channels are images of their own.
        """
        pixels = np.moveaxis(self.pixels, -1, -3) if self.axes.endswith("C") else self.pixels
        y = self.axes.index("Y")
        return pixels.reshape(-1, *self.pixels.shape[y : y + 2], 3 if self.axes[-1] == "S" else 1)

    def with_frames(self, frames: np.ndarray) -> "Picture":
        """This picture with new values, laid out as `frames()` returns them."""
        shape = self.pixels.shape
        if not self.axes.endswith("C"):
            return replace(self, pixels=frames.reshape(shape))
        planes = frames.reshape(*shape[:-3], shape[-1], *shape[-3:-1])
        return replace(self, pixels=np.moveaxis(planes, -3, -1))

    def with_alpha(self) -> np.ndarray:
        """The pixels, with alpha as one more channel if there is any."""
        if self.alpha is None:
            return self.pixels
        channels = self.pixels[..., None] if self.channel_axis is None else self.pixels
        return np.concatenate([channels, self.alpha[..., None]], axis=-1)


def from_array(
    array: np.ndarray,
    axes: str | None = None,
    *,
    has_alpha: bool | None = None,
    white: int | None = None,
    **metadata: Any,
) -> Picture:
    """Unless told, a last axis of 2, 3 or 4 is grey and alpha, RGB or RGBA, and others are pages.

    Depths below 8 bits are stretched to 0..255, which leaves room for values between their levels.
    """
    if array.dtype.kind not in "biuf":
        raise InputError(f"an image holds real numbers, not {array.dtype}")
    if array.ndim < 2 or not array.size:
        raise InputError(f"an array of shape {array.shape} is not an image")
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    if array.dtype.kind == "b":
        array, white = array.astype(np.uint8), 1
    if white is not None and white < 255:
        array, white = np.rint(np.arange(256).clip(0, white) * 255 / white).astype("u1")[array], 255
    if axes is None:
        page = "YXS" if array.ndim > 2 and array.shape[-1] <= 4 else "YX"
        axes = page.rjust(array.ndim, "Q")
    alpha = None
    if has_alpha is None:
        has_alpha = axes.endswith("S") and array.shape[-1] in (2, 4)
    if has_alpha:
        array, alpha = array[..., :-1], array[..., -1]
        if array.shape[-1] == 1:
            array, axes = array[..., 0], axes[:-1]
    if axes.endswith("S") and array.shape[-1] != 3:
        axes = axes[:-1] + "C"
    return Picture(array, axes, array.dtype, white or full_white(array.dtype), alpha, **metadata)


def full_white(dtype: np.dtype) -> int | None:
    return None if dtype.kind == "f" else int(np.iinfo(dtype).max)


def check_size(height: int, width: int, values: int = 0) -> None:
    """Refuse a header that promises too much, before anything is decoded."""
    if height * width > MAX_PAGE_PIXELS:
        raise InputError(f"{width}x{height} is past the limit of {MAX_PAGE_PIXELS:,} pixels a page")
    if values > MAX_FILE_VALUES:
        raise InputError(f"{values:,} values are past the limit of {MAX_FILE_VALUES:,} a file")
