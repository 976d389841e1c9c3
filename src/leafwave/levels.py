"""Which values are black and white, in an image that does not say."""

import numpy as np

from leafwave.errors import InputError

_DEPTHS = (8, 10, 12, 14, 16)


def usual_range(clean: np.ndarray, *others: np.ndarray) -> tuple[float, float]:
    """The smallest usual scale that holds `clean`, or else its minimum and maximum.

    Integers have 8 to 16 bits, since 12-bit cameras write 16-bit files; floats end at 1 or 255.
    `others` share the scale. Integers among them must fit it, but noise may carry floats past it.
    """
    held = [clean, *(image for image in others if image.dtype.kind != "f")]
    low, high = min(float(image.min()) for image in held), max(float(image.max()) for image in held)
    kinds = {image.dtype.kind for image in held}
    whites = [1, 255] if kinds <= {"f", "b"} else [2**depth - 1 for depth in _DEPTHS]
    white = next((white for white in whites if low >= 0 and high <= white), None)
    return (0, white) if white else (low, high if high > low else low + 1)


def check_comparable(clean: np.ndarray, other: np.ndarray, names: str) -> None:
    """Refuse two images that differ in shape, or evidently in units. `names` has `other` first."""
    if clean.shape != other.shape:
        shapes = " and ".join("x".join(map(str, a.squeeze().shape)) for a in (other, clean))
        raise InputError(f"{names} differ in shape: {shapes}")
    means = [float(image.mean()) for image in (other, clean)]
    # Noise hardly moves the mean, but 8 bits against 16, or 0..1 against 0..255, does.
    lesser, greater = sorted(map(abs, means))
    if 0 < 3 * lesser < greater > 0.1 * max(float(image.std()) for image in (other, clean)):
        raise InputError(
            f"{names} are not on one scale: their means are {means[0]:.4g} and {means[1]:.4g}; "
            "save both in the same units"
        )
