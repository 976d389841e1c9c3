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
    """Estimate the standard deviation of an image's white noise.

    It is measured in the high frequencies of the smoothest unclipped blocks. Film grain counts as
    noise, and so does texture that leaves no smooth patch, such as grass. The result is too low
    if the noise is correlated, as after JPEG compression or resizing; ``restore(image).sigma`` is
    the level of noise of any kind [1]_.

    Parameters
    ----------
    image, channel_axis
        As in `denoise`. Missing pixels are left out.

    Returns
    -------
    float
        In the image's units. It is the root mean square over channels and pages.

    References
    ----------
    .. [1] leafwave's manual, docs/leafnet.md, "Real noise".

    Examples
    --------
    >>> import numpy as np
    >>> import leafwave
    >>> round(leafwave.estimate_sigma(np.random.default_rng(0).normal(100, 5, (128, 128))))
    5
    """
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
    """Fit the scaling dead leaves model to an image: its exponent alpha, and its constant C.

    A high alpha means many small objects. The noise is assumed to be white and Gaussian.

    Parameters
    ----------
    image : array_like
        One grey or RGB image, of 16x16 or more. Up to 5% of its pixels may be missing.
    sigma : float, optional
        The noise's standard deviation in each channel. By default it is estimated.
    method : {"paper", "calibrated"}
        "paper" minimises the contrast of [1]_. "calibrated" removes its bias on dead leaves
        images and adds a 90% interval; docs/scaling.md says what it assumes.
    data_range : float, optional
        The grey range M, which scales C. By default, the span of the data.

    Returns
    -------
    Scaling
        With `alpha`, `C`, `interval`, `smoothness(p)` and the variances that were fitted.

    References
    ----------
    .. [1] Gousseau and Roueff (2005), "A geometrical a priori for capturing the regularity of
       images", eq. 5.

    Examples
    --------
    >>> import leafwave
    >>> image = leafwave.dead_leaves(512, 2.6, seed=0)
    >>> round(leafwave.estimate_scaling(image, sigma=0, method="calibrated").alpha, 1)
    2.6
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
