"""Measuring an image: its noise level and its scaling parameters."""

import numpy as np
from numpy.typing import ArrayLike

from leafwave.adapt.missing import fill
from leafwave.adapt.outliers import level_outliers
from leafwave.arrays import as_floats, as_frames, checked_image, grey_weights, mix, root_mean_square
from leafwave.errors import InputError, checked_number, unknown
from leafwave.leaves.estimation import Scaling, paper_scaling
from leafwave.noise import Noise
from leafwave.noise.level import noise_sigma

ESTIMATORS = ("paper", "calibrated")
SMALLEST_SIDE = 16
# Filled holes have no edges, so more of them would lower C.
_MOST_MISSING = 0.05


def estimate_sigma(image: ArrayLike, *, channel_axis: int | None = None) -> float:
    """The standard deviation of an image's white noise, in the image's units."""
    frames = as_frames(_with_nans(image), channel_axis)
    planes = [frames[index] for index in np.ndindex(frames.shape[:-2])]
    sigmas = [noise_sigma([plane]) for plane in planes if not np.isnan(plane).all()]
    return root_mean_square(sigmas or [0.0])


def estimate_scaling(
    image: ArrayLike,
    sigma: float | None = None,
    *,
    method: str = "paper",
    data_range: float | None = None,
) -> Scaling:
    """The scaling dead leaves parameters `.alpha` and `.C` of one grey or RGB image.

    `.smoothness(p)` is the Besov smoothness in L^p that alpha stands for.

    sigma: the noise's standard deviation in each channel. By default it is estimated.
    method: "paper" is eq. 5 of Gousseau and Roueff (2005). "calibrated" removes its bias on dead
        leaves images, and gives a 90% `.interval`.
    data_range: the grey range M, which scales C. By default, the span of the data.
    """
    if method not in ESTIMATORS:
        raise unknown("estimator", method, ESTIMATORS)
    array = _with_nans(image)
    channels = as_frames(array, None)
    if channels.ndim > 3:
        raise InputError(f"scaling is estimated on one image, not on a stack of {array.shape}")
    if min(channels.shape[1:]) < SMALLEST_SIDE:
        raise InputError(f"scaling needs {SMALLEST_SIDE} pixels a side; the shape is {array.shape}")
    weights = grey_weights(len(channels))
    grey = mix(channels, weights)
    if sigma is None:
        sigma = noise_sigma(list(channels), weights)
    else:
        sigma = checked_number("sigma", sigma) * float(np.linalg.norm(weights))
    if np.isnan(grey).mean() > _MOST_MISSING:
        raise InputError(f"over {_MOST_MISSING:.0%} of the pixels are missing; crop them away")
    fill(grey, Noise(sigma))
    level_outliers(grey, sigma)
    if not np.ptp(grey):
        raise InputError("the image is flat, so it has no scaling exponent")
    span = np.ptp(grey) if data_range is None else data_range
    span = checked_number("data_range", span, positive=True)
    if method == "paper":
        return paper_scaling(grey, sigma, span)
    from leafwave.leaves.calibration import calibrated_scaling

    return calibrated_scaling(grey, sigma, span)


def _with_nans(image: ArrayLike) -> np.ndarray:
    array = checked_image(image)
    return as_floats(array) if np.ma.is_masked(array) else np.asarray(array)
