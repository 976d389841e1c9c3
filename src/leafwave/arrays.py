"""Checking users' arrays, and seeing any of them as frames of channels of grey planes."""

import numpy as np
from numpy.typing import ArrayLike

from leafwave.errors import InputError

# Rec. 709 luminance.
GREY_WEIGHTS = np.array([0.2125, 0.7154, 0.0721])


def checked_array(values: ArrayLike, name: str = "the image") -> np.ndarray:
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked values; fill them first")
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths") from None
    if array.dtype.kind == "c":
        raise InputError(f"{name} is complex; pass its real and imaginary parts separately")
    if array.dtype.kind not in "buif" or array.ndim == 0:
        raise InputError(f"{name} must be an array of numbers, not {type(values).__name__}")
    if array.size == 0:
        raise InputError(f"{name} is empty: its shape is {array.shape}")
    if array.dtype.kind == "f" and not np.isfinite([array.min(), array.max()]).all():
        raise InputError(f"{name} contains NaN or infinite values; replace them first")
    return array


def as_frames(array: np.ndarray, channel_axis: int | None) -> np.ndarray:
    """A view with axes (..., channel, row, column).

    Without `channel_axis`, a last axis of 1 is grey, and one of 3 or 4 is colour, less its alpha.
    """
    if channel_axis is None:
        if has_colour_axis(array):
            return np.moveaxis(array[..., :3], -1, -3)
        return np.atleast_2d(array)[..., None, :, :]
    if not isinstance(channel_axis, int | np.integer) or array.ndim < 3:
        raise InputError(
            f"channel_axis must be an integer, for an array with 3 or more axes; "
            f"this is {channel_axis!r} for shape {array.shape}"
        )
    if not -array.ndim <= channel_axis < array.ndim:
        raise InputError(f"channel_axis {channel_axis} is no axis of shape {array.shape}")
    return np.moveaxis(array, channel_axis, -3)


def has_colour_axis(array: np.ndarray) -> bool:
    return array.ndim >= 3 and array.shape[-1] in (1, 3, 4)


def mix(channels: np.ndarray | list[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """A weighted sum of channels in double precision, with no copy of them all."""
    plane = np.multiply(channels[0], weights[0], dtype=float, order="C")
    for channel, weight in zip(channels[1:], weights[1:], strict=True):
        for rows in (np.s_[top : top + 256] for top in range(0, len(plane), 256)):
            plane[rows] += np.multiply(channel[rows], weight, dtype=float)
    return plane


def grey_weights(channels: int) -> np.ndarray:
    return GREY_WEIGHTS if channels == 3 else np.full(channels, 1 / channels)
