"""Fitting values into the number types that a file can hold."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from leafwave.arrays import full_white
from leafwave.errors import InputError
from leafwave.images.picture import Picture, warn_of_loss

# Noise and ringing carry floats this share of white past either end of their scale.
OVERSHOOT = 0.5
_FEWEST_LEVELS, _BLOCK = 16, 2**18


class Depth(NamedTuple):
    """How values are stored: times `gain`, and rounded and clipped at `white` if there is one."""

    dtype: np.dtype
    white: int | None
    gain: float = 1

    def cast(self, values: np.ndarray) -> np.ndarray:
        if self == (values.dtype, full_white(values.dtype), 1):
            return values
        if self.white is None:
            return (values if self.gain == 1 else values * self.gain).astype(self.dtype)
        if not np.isfinite([values.min(), values.max()]).all():
            raise InputError("NaN and infinity cannot be stored as integers")
        # The largest 64-bit integers round up as floats, and would wrap.
        top = self.white if float(self.white) == self.white else np.nextafter(float(self.white), 0)
        result, bottom = np.empty(values.size, self.dtype), np.iinfo(self.dtype).min
        # Block by block, so that a large image is never copied whole as float64.
        for block in (np.s_[start : start + _BLOCK] for start in range(0, values.size, _BLOCK)):
            scaled = np.multiply(values.flat[block], self.gain, dtype=float)
            result[block] = scaled.round().clip(bottom, top)
        return result.reshape(values.shape)


def nearest(picture: Picture, dtypes: tuple[str, ...] | None) -> Depth:
    """The picture's own depth if it is among `dtypes` (None is any), or else the nearest."""
    if dtypes is None or picture.dtype.name in dtypes:
        return Depth(picture.dtype, picture.white)
    if dtypes[-1] == "float32":
        return Depth(np.dtype("float32"), None)
    white = picture.white if picture.dtype == np.uint16 else _scale(picture)
    return chosen(picture, np.dtype("uint8" if white == 255 else dtypes[-1]), white)


def chosen(picture: Picture, dtype: np.dtype, white: float | None = None) -> Depth:
    """`dtype`, with `white` as its full white. By default units stay, but 0..1 is stretched."""
    if white is None and picture.white is None and picture.pixels.max() <= 1 + OVERSHOOT:
        white = 1
    return Depth(dtype, full_white(dtype), (full_white(dtype) or 1) / white if white else 1)


def _scale(picture: Picture) -> int:
    """Which of 1, 255 and 65535 is white, for values that come with no scale."""
    low, high = float(picture.pixels.min()), float(picture.pixels.max())
    margin, scales = (0, (255, 65535)) if picture.white else (OVERSHOOT, (1, 255, 65535))
    white = next((scale for scale in scales if high <= scale * (1 + margin)), None)
    if white is None or low < -white * margin or 0 < max(high, -low) < 1 / 255:
        fault = "fit none of 0..1, 0..255 and 0..65535"
    elif white == 255 and high < _FEWEST_LEVELS and np.any(picture.pixels % 1):
        fault = f"would be rounded to under {_FEWEST_LEVELS} grey levels"
    else:
        return white
    raise InputError(f"values from {low:.4g} to {high:.4g} {fault}; .tif and .npy keep them")


def converted(picture: Picture, depth: Depth) -> Picture:
    """The picture at `depth`, with a warning if a new depth clips it."""
    alpha_depth = depth
    if depth.white and depth != (picture.dtype, picture.white, 1):
        low, high = float(picture.pixels.min()), float(picture.pixels.max())
        bottom, top = np.iinfo(depth.dtype).min / depth.gain, depth.white / depth.gain
        if picture.nodata is not None and not (depth.gain == 1 and bottom <= picture.nodata <= top):
            raise InputError(f"the no-data value {picture.nodata:g} does not fit {depth.dtype}")
        if max(bottom - low, high - top) * depth.gain > 0.5:
            warn_of_loss(f"values from {low:.4g} to {high:.4g} are clipped to {bottom:g}..{top:g}")
        if picture.white and picture.dtype.itemsize <= 2:  # opaque stays opaque
            alpha_depth = depth._replace(gain=depth.white / picture.white)
    alpha = None if picture.alpha is None else alpha_depth.cast(picture.alpha)
    pixels = depth.cast(picture.pixels)
    return replace(picture, pixels=pixels, alpha=alpha, dtype=depth.dtype, white=depth.white)
