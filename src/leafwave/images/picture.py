"""An image in memory, with what has to survive from one file to the next."""

import itertools
import math
import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from leafwave import arrays
from leafwave.errors import InputError

MAX_PAGE_PIXELS, MAX_FILE_VALUES = 2**29, 2**32


class LossWarning(UserWarning):
    """Something in an image did not make it through reading or writing.

    Examples
    --------
    >>> import warnings
    >>> import leafwave
    >>> warnings.simplefilter("error", leafwave.LossWarning)  # stop at any loss
    """


def warn_of_loss(message: str) -> None:
    warnings.warn(message, LossWarning, stacklevel=2)


@dataclass(frozen=True, eq=False)
class Picture:
    """What `read_picture` returns: upright pixels, and their metadata.

    ``dataclasses.replace(picture, pixels=floats)`` is written back at the depth that was read.

    Attributes
    ----------
    pixels, alpha : ndarray
        The image, and apart from it any alpha.
    axes : str
        A letter for each axis of `pixels`. It ends in "YX" (grey), "YXS" (red, green, blue, then
        any others) or "YXC" (channels, not colours). Earlier letters are pages, as in "TZCYX".
    dtype, white, nodata
        The type in the file, its full white (None for floats), and any value of missing pixels.
    resolution : tuple or None
        Pixels across and down per "inch", "centimeter" or "none", and that unit.
    icc_profile, exif : bytes or None
    planar : bool
        Whether a TIFF stores each channel whole.
    native : dict
        What only the format of origin can hold, by a name fit for a message.
    has_other_metadata : bool
        Whether the file held more, which is not kept.
    """

    pixels: np.ndarray
    axes: str
    dtype: np.dtype
    white: int | None
    alpha: np.ndarray | None = None
    nodata: float | None = None
    icc_profile: bytes | None = None
    resolution: tuple[float, float, str] | None = None
    exif: bytes | None = None
    planar: bool = False
    native: dict[str, Any] = field(default_factory=dict)
    has_other_metadata: bool = False

    @property
    def page_count(self) -> int:
        return math.prod(self.pixels.shape[: self.axes.index("Y")])

    @property
    def channel_count(self) -> int:
        return 1 if self.axes.endswith("X") else self.pixels.shape[-1]

    @property
    def dpi(self) -> tuple[float, float]:
        x, y, unit = self.resolution or (0, 0, "none")
        factor = {"inch": 1.0, "centimeter": 2.54}.get(unit, 0)
        return x * factor, y * factor

    def masked(self, values: np.ndarray) -> np.ndarray:
        """Some of this picture's values, with a mask if any is the no-data value."""
        if self.nodata is None or not np.any(values == self.nodata):
            return values
        return np.ma.masked_equal(values, self.nodata, copy=False)

    def pages(self) -> np.ndarray:
        """A view of `pixels` as (..., H, W, C). Past 8, channels are pages, as in a bare array."""
        if self.channel_count > arrays.MOST_CHANNELS:
            return np.moveaxis(self.pixels, -1, -3)[..., None]
        return self.pixels[..., None] if self.axes.endswith("X") else self.pixels

    def frames(self) -> np.ndarray:
        """The grey or RGB images in `pixels`, as (N, H, W, 1) or (N, H, W, 3)."""
        is_rgb = self.axes.endswith("S")
        frames = self.pixels[..., :3] if is_rgb else np.moveaxis(self.pages(), -1, -3)[..., None]
        return self.masked(frames.reshape(-1, *frames.shape[-3:]))

    def with_alpha(self) -> np.ndarray:
        """The pixels, with alpha as one more channel if there is any."""
        if self.alpha is None:
            return self.pixels
        return np.append(self.pixels.reshape(*self.alpha.shape, -1), self.alpha[..., None], -1)

    def only_page(self) -> np.ndarray:
        """(H, W) or (H, W, C) with any alpha, for a format that holds nothing more."""
        samples = np.ascontiguousarray(self.with_alpha()).reshape(*self.pages().shape[-3:-1], -1)
        return samples[..., 0] if samples.shape[2] == 1 else samples


def from_array(
    array: np.ndarray, axes: str | None = None, has_alpha: bool = False, **metadata: Any
) -> Picture:
    """A file declares its `axes` and alpha. Without them, the rule for bare arrays applies."""
    if array.dtype.kind not in "biuf" or array.ndim < 2 or not array.size:
        raise InputError(f"{array.dtype} of shape {array.shape} is not an image of real numbers")
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    white = metadata.pop("white", None) or arrays.full_white(array.dtype)
    if white and white < 255 and array.dtype.kind in "bu":  # to leave room between the levels
        array, white = np.rint(array * np.float32(255 / white)).astype(np.uint8), 255
    if axes is None:
        has_alpha = arrays.has_alpha(array)
        samples = "S" if array.shape[-1] == 3 + has_alpha else "C"
        axes = ("YX" + samples * arrays.has_channels(array)).rjust(array.ndim, "Q")
    array, alpha = (array[..., :-1], array[..., -1]) if has_alpha else (array, None)
    if has_alpha and array.shape[-1] == 1:
        array, axes = array[..., 0], axes[:-1]
    return Picture(array, axes, array.dtype, white, alpha, **metadata)


def from_samples(array: np.ndarray, **metadata: Any) -> Picture:
    """One image of a format whose 2 or 4 samples always end in alpha."""
    return from_array(array, "YXS"[: array.ndim], array.shape[2:] in ((2,), (4,)), **metadata)


def stacked(pictures: list[Picture]) -> list[Picture]:
    """Each run of like single pages as one stack, with the metadata of its first."""

    def kind(p: Picture) -> object:
        like = p.pixels.shape, p.axes, p.dtype, p.white, p.alpha is None, str(p.nodata)
        return like if p.axes[0] == "Y" else p

    def stack(pages: list[Any]) -> Picture:
        alpha = None if pages[0].alpha is None else np.stack([page.alpha for page in pages])
        pixels = np.stack([page.pixels for page in pages])
        return replace(pages[0], pixels=pixels, axes="I" + pages[0].axes, alpha=alpha)

    runs = [list(run) for _, run in itertools.groupby(pictures, kind)]
    return [stack(run) if len(run) > 1 else run[0] for run in runs]


def check_size(height: int, width: int, values: int = 0) -> None:
    """Refuse a header that promises too much, before anything is decoded."""
    if height * width > MAX_PAGE_PIXELS:
        raise InputError(f"{width}x{height} is past the limit of {MAX_PAGE_PIXELS:,} pixels a page")
    if values > MAX_FILE_VALUES:
        raise InputError(f"{values:,} values are past the limit of {MAX_FILE_VALUES:,} a file")
