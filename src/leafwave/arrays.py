"""Checking users' arrays, and the one rule that says which of their axes are what."""

import numpy as np
from numpy.typing import ArrayLike

from leafwave.errors import InputError

# Rec. 709 luminance.
GREY_WEIGHTS = np.array([0.2125, 0.7154, 0.0721])
MOST_CHANNELS = 8


def checked_array(values: ArrayLike, name: str = "the image") -> np.ndarray:
    """An array of finite real numbers."""
    array = checked_image(values, name)
    if np.ma.is_masked(array) or np.isnan(array.min()):
        raise InputError(f"{name} has NaN or masked values; fill them first")
    return np.asarray(array)


def checked_plane(values: ArrayLike, name: str = "the image") -> np.ndarray:
    """Rows and columns of finite real numbers."""
    array = checked_array(values, name)
    if array.ndim != 2:
        raise InputError(f"{name} must be one grey plane; its shape is {array.shape}")
    return array


def checked_image(values: ArrayLike, name: str = "the image") -> np.ndarray:
    """An array of real numbers, of which some may be missing: NaN, or masked."""
    array = real_array(values, name)
    if array.dtype.kind == "f":
        data, shown = np.ma.getdata(array), ~np.ma.getmask(array)
        limits = [f.reduce(data, None, where=shown, initial=np.nan) for f in (np.fmin, np.fmax)]
        if np.isinf(limits).any():
            raise InputError(f"{name} contains infinite values; make them NaN to leave them out")
        if np.isnan(limits).any() and shown.all():
            raise InputError(f"{name} contains nothing but NaN")
    return array


def real_array(values: ArrayLike, name: str = "the image") -> np.ndarray:
    """An array, with its mask if it has one. A Pillow image gives the colours that it shows."""
    if getattr(values, "mode", None) in ("P", "PA", "CMYK", "YCbCr", "HSV", "LAB", "RGBX"):
        values = values.convert("RGBA" if values.has_transparency_data else "RGB")  # type: ignore[union-attr]
    try:
        array = values if isinstance(values, np.ma.MaskedArray) else np.asarray(values)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths") from None
    if array.dtype.kind == "c":
        raise InputError(f"{name} is complex, not real numbers; pass its two parts separately")
    if array.dtype.kind not in "buif" or array.ndim == 0:
        raise InputError(f"{name} must be an array of numbers, not {type(values).__name__}")
    if array.size == 0:
        raise InputError(f"{name} is empty: its shape is {array.shape}")
    return array


def as_floats(array: np.ndarray) -> np.ndarray:
    """A copy with NaN for every missing value: float32 for float32, and otherwise float64."""
    floats = np.ma.getdata(array).astype(np.float32 if array.dtype == np.float32 else float)
    floats[np.ma.getmask(array)] = np.nan
    return floats


def full_white(dtype: np.dtype) -> int | None:
    """The largest value of a type, or None for floats."""
    return None if dtype.kind == "f" else 1 if dtype.kind == "b" else int(np.iinfo(dtype).max)


def without_mask(array: np.ndarray) -> tuple[np.ndarray, float | None]:
    """The array, and the value that marks its masked pixels. If none does, they become NaN."""
    if not isinstance(array, np.ma.MaskedArray) or not array.mask.any():
        return np.asarray(array), None
    if np.array_equal(array.mask, array.data == array.fill_value):
        return array.data, float(array.fill_value)
    return as_floats(array), None


def as_frames(array: np.ndarray, channel_axis: int | None) -> np.ndarray:
    """A view with axes (..., channel, row, column), which leaves out any alpha."""
    if channel_axis is None:
        if has_channels(array):
            return np.moveaxis(array[..., :-1] if has_alpha(array) else array, -1, -3)
        return np.atleast_2d(array)[..., None, :, :]
    if not isinstance(channel_axis, int | np.integer) or array.ndim < 3:
        raise InputError(
            f"channel_axis must be an integer, for an array with 3 or more axes; "
            f"this is {channel_axis!r} for shape {array.shape}"
        )
    if not -array.ndim <= channel_axis < array.ndim:
        raise InputError(f"channel_axis {channel_axis} is no axis of shape {array.shape}")
    return np.moveaxis(array, channel_axis, -3)


def has_channels(array: np.ndarray) -> bool:
    """Whether a bare array's last axis is channels, as opposed to columns."""
    return array.ndim >= 3 and array.shape[-1] <= MOST_CHANNELS


def has_alpha(array: np.ndarray) -> bool:
    """Whether a bare array's last channel is alpha: the last of 2 or 4, and free of noise."""
    return has_channels(array) and array.shape[-1] in (2, 4) and not _is_noisy(array[..., -1])


def _is_noisy(planes: np.ndarray) -> bool:
    """Noise makes peaks and pits of single pixels, which the edges and ramps of a matte do not.

    Of the pixels that vary, they are 20% under white noise, 8% under sparse photons, and 4% under
    noise blurred by a pixel. A matte of small text has up to 5% too, but much of it is opaque.
    """
    planes = np.ma.getdata(planes)
    centre = planes[..., 1:-1, 1:-1]
    above, below = np.zeros((2, *centre.shape), np.uint8)
    for top, left in np.ndindex(3, 3):
        neighbour = planes[..., top : top + centre.shape[-2], left : left + centre.shape[-1]]
        above += centre > neighbour
        below += centre < neighbour
    low, high = float(np.fmin.reduce(planes, None)), float(np.fmax.reduce(planes, None))
    extremes = ((above == 8) | (below == 8)) & (low < centre) & (centre < high)
    opaque = np.sum(planes > 0.1 * low + 0.9 * high) > 0.2 * np.sum(planes > low)
    return bool(extremes.sum() > (0.07 if opaque else 0.025) * np.count_nonzero(above | below))


def mix(channels: np.ndarray | list[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """A weighted sum of channels in double precision, with no copy of them all."""
    plane = np.multiply(channels[0], weights[0], dtype=float, order="C")
    for channel, weight in zip(channels[1:], weights[1:], strict=True):
        for rows in (np.s_[top : top + 256] for top in range(0, len(plane), 256)):
            plane[rows] += np.multiply(channel[rows], weight, dtype=float)
    return plane


def grey_weights(channels: int) -> np.ndarray:
    return GREY_WEIGHTS if channels == 3 else np.full(channels, 1 / channels)


def sample_of_tiles(image: np.ndarray, side: int = 128, count: int = 3) -> np.ndarray:
    """A mosaic of evenly spread tiles, with about (count * side)^2 pixels."""
    down = min(count, max(image.shape[0] // side, 1))
    along = max(min(count**2 // down, image.shape[1] // side), 1)
    down = max(min(count**2 // along, image.shape[0] // side), 1)
    spans = []
    for length, tiles in zip(image.shape, (down, along), strict=True):
        size = min(side, length)
        starts = ((np.arange(tiles) + 0.5) * length / tiles - size / 2).astype(int)
        spans.append([slice(start, start + size) for start in starts])
    return np.block([[image[rows, columns] for columns in spans[1]] for rows in spans[0]])


def root_mean_square(values: ArrayLike) -> float:
    """With no squares, which could overflow."""
    return float(np.hypot.reduce(values) / np.sqrt(np.size(values)))


def tiled(tile: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """A plane, cropped or repeated to `shape`."""
    return np.tile(tile, -(-np.array(shape) // tile.shape))[: shape[0], : shape[1]]
