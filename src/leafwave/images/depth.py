"""Fitting values into the number types that a file can hold."""

from dataclasses import replace

import numpy as np

from leafwave.errors import InputError
from leafwave.images.picture import Picture, full_white, warn_of_loss

# Noise and ringing carry floats this share of white past either end of their scale.
OVERSHOOT = 0.5
_BLOCK = 2**18


def fitted(picture: Picture, dtypes: tuple[str, ...] | None) -> Picture:
    """The picture in its own type if that is among `dtypes` (None is any), else in the nearest."""
    if dtypes is None or picture.dtype.name in dtypes:
        return _converted(picture, picture.dtype, picture.white)
    deepest = np.dtype(dtypes[-1])
    if deepest.kind == "f":
        if not np.can_cast(picture.dtype, deepest):
            warn_of_loss(f"{picture.dtype} is rounded to {deepest}")
        return _converted(picture, deepest, None)
    white = picture.white if picture.dtype == np.uint16 else scale_of(picture.pixels, picture.dtype)
    assert white is not None
    dtype = np.dtype(np.uint8) if white == 255 else deepest
    if white > np.iinfo(dtype).max:
        warn_of_loss(f"values on 0..{white} are cut to 8 bits")
    return rescaled(picture, dtype, white)


def scale_of(pixels: np.ndarray, dtype: np.dtype) -> int:
    """Which of 1, 255 and 65535 is white, for values of `dtype` that come with no scale."""
    low, high = _finite_range(pixels)
    margin, scales = (OVERSHOOT, (1, 255, 65535)) if dtype.kind == "f" else (0, (255, 65535))
    white = next((scale for scale in scales if high <= scale * (1 + margin)), None)
    if white is None or low < -white * margin or 0 < max(high, -low) < 1 / 255:
        raise InputError(
            f"values from {low:.4g} to {high:.4g} fit none of 0..1, 0..255 and 0..65535; "
            "TIFF and NPY keep them as they are"
        )
    return white


def rescaled(picture: Picture, dtype: np.dtype, white: float) -> Picture:
    """The picture in `dtype`, with the value `white` as that type's full white."""
    full = full_white(dtype)
    gain = (full or 1) / white
    if full:
        low, high = _finite_range(picture.pixels)
        if low * gain < np.iinfo(dtype).min - 0.5 or high * gain > full + 0.5:
            warn_of_loss(f"values from {low:.4g} to {high:.4g} are clipped to black and {white:g}")
    return _converted(picture, dtype, full, gain)


def _converted(picture: Picture, dtype: np.dtype, white: int | None, gain: float = 1) -> Picture:
    pixels = cast(picture.pixels, dtype, white, gain)
    alpha = None if picture.alpha is None else cast(picture.alpha, dtype, white, gain)
    return replace(picture, pixels=pixels, alpha=alpha, dtype=dtype, white=white)


def cast(values: np.ndarray, dtype: np.dtype, white: int | None, gain: float = 1) -> np.ndarray:
    """`values` times `gain` in `dtype`. Integers are rounded, and clipped at `white`."""
    if gain == 1 and values.dtype == dtype and white == full_white(dtype):
        return values
    if white is None:
        return (values if gain == 1 else values * gain).astype(dtype)
    _finite_range(values)
    # The largest 64-bit integers round up as floats, and would wrap.
    top = white if float(white) == white else np.nextafter(float(white), 0)
    result = np.empty(values.shape, dtype)
    # Block by block, so that a large image is never copied whole as float64.
    with np.nditer(
        [values, result],
        ["external_loop", "buffered"],
        [["readonly"], ["writeonly"]],
        op_dtypes=[np.float64, np.float64],
        casting="unsafe",
        buffersize=_BLOCK,
    ) as blocks:
        for source, target in blocks:
            np.clip(np.rint(source * gain), np.iinfo(dtype).min, top, out=target)
    return result


def _finite_range(values: np.ndarray) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    if not np.isfinite([low, high]).all():
        raise InputError("NaN and infinity cannot be stored as integers")
    return low, high
