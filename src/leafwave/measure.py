"""Measuring an image: its noise level and its scaling parameters."""

import numpy as np
from numpy.typing import ArrayLike

from leafwave.adapt.outliers import level_outliers
from leafwave.arrays import as_frames, checked_array, grey_weights, mix
from leafwave.errors import InputError, checked_number, unknown
from leafwave.leaves.estimation import Scaling, paper_scaling
from leafwave.noise.level import noise_sigma

ESTIMATORS = ("paper", "calibrated")
SMALLEST_SIDE = 16


def estimate_sigma(image: ArrayLike, *, channel_axis: int | None = None) -> float:
    """The standard deviation of an image's white noise, in the image's units."""
    frames = as_frames(checked_array(image), channel_axis)
    sigmas = [noise_sigma([frames[index]]) for index in np.ndindex(frames.shape[:-2])]
    return float(np.sqrt(np.mean(np.square(sigmas))))


def estimate_scaling(
    image: ArrayLike,
    sigma: float | None = None,
    *,
    method: str = "paper",
    data_range: float | None = None,
) -> Scaling:
    """The scaling dead leaves parameters `.alpha` and `.C` of one grey or RGB image.

    sigma: the noise's standard deviation in each channel. By default it is estimated.
    method: "paper" is eq. 5 of Gousseau and Roueff (2005). "calibrated" removes its bias on dead
        leaves images, and gives a 90% `.interval`.
    data_range: the grey range M, which scales C. By default, the span of the data.
    """
    if method not in ESTIMATORS:
        raise unknown("estimator", method, ESTIMATORS)
    array = checked_array(image)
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
    level_outliers(grey, sigma)
    if not np.ptp(grey):
        raise InputError("the image is flat, so it has no scaling exponent")
    span = np.ptp(grey) if data_range is None else data_range
    span = checked_number("data_range", span, positive=True)
    if method == "paper":
        return paper_scaling(grey, sigma, span)
    from leafwave.leaves.calibration import calibrated_scaling

    return calibrated_scaling(grey, sigma, span)
