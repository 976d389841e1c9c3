"""How close an estimate is to the clean image."""

import numpy as np
from numpy.typing import ArrayLike

from leafwave.arrays import checked_array, has_channels
from leafwave.errors import InputError, checked_number
from leafwave.levels import usual_range

SSIM_WINDOW = 11


def rmse(clean: ArrayLike, estimate: ArrayLike) -> float:
    """The root mean square error, over all pixels and channels. Lower is better.

    Parameters
    ----------
    clean, estimate : array_like
        Images of one shape, in the same units. Neither is clipped.

    Returns
    -------
    float
        In the images' units, as in [1]_.

    References
    ----------
    .. [1] Laparra, Gutiérrez, Camps-Valls and Malo (2008), "Recovering wavelet relations using SVM
       for image denoising", Table 2.

    Examples
    --------
    >>> import leafwave
    >>> leafwave.rmse([[0, 255]], [[10, 245]])
    10.0
    """
    _check_shapes(np.shape(clean), np.shape(estimate))
    return float(np.sqrt(np.mean(np.square(np.subtract(clean, estimate, dtype=float)))))


def psnr(clean: ArrayLike, estimate: ArrayLike, data_range: float | None = None) -> float:
    """The peak signal-to-noise ratio, over all pixels and channels. Higher is better.

    Parameters
    ----------
    clean, estimate : array_like
        Images of one shape, in the same units. Neither is clipped.
    data_range : float, optional
        White minus black. By default, the least of 8 to 16 bits that holds an integer `clean`,
        1 or 255 for floats within those, and otherwise the span of its values.

    Returns
    -------
    float
        20 log10(data_range / RMSE) in dB, as in [1]_. It is infinite for equal images.

    References
    ----------
    .. [1] scikit-image, `skimage.metrics.peak_signal_noise_ratio`.

    Examples
    --------
    >>> import leafwave
    >>> round(leafwave.psnr([[0, 255]], [[10, 245]], 255), 2)
    28.13
    """
    clean, estimate, data_range = _checked(clean, estimate, data_range)
    error = rmse(clean, estimate)
    return float(20 * np.log10(data_range / error)) if error else np.inf


def ssim(clean: ArrayLike, estimate: ArrayLike, data_range: float | None = None) -> float:
    """The structural similarity, which compares local means, contrasts and patterns.

    The window is a Gaussian of sigma 1.5, with population covariances. There is no downsampling.

    Parameters
    ----------
    clean, estimate, data_range
        As in `psnr`.

    Returns
    -------
    float
        The mean over pixels, channels and pages. Higher is better, and equal images give 1.

    References
    ----------
    .. [1] scikit-image, `skimage.metrics.structural_similarity`, with the settings that it gives
       for matching Wang, Bovik, Sheikh and Simoncelli (2004).

    Examples
    --------
    >>> import numpy as np
    >>> import leafwave
    >>> round(leafwave.ssim(np.eye(16), np.eye(16) / 2, 1), 2)
    0.65
    """
    from skimage.metrics import structural_similarity

    *images, data_range = _checked(clean, estimate, data_range)
    first, second = (np.moveaxis(a, -1, 0) if has_channels(a) else np.atleast_2d(a) for a in images)
    side = min(first.shape[-2:])
    similarities = [
        structural_similarity(
            np.asarray(first[plane], float),
            np.asarray(second[plane], float),
            data_range=data_range,
            win_size=min(SSIM_WINDOW, side - 1 + side % 2),
            gaussian_weights=True,
            sigma=1.5,
            use_sample_covariance=False,
        )
        for plane in np.ndindex(first.shape[:-2])
    ]
    return float(np.mean(similarities))


def scores(
    clean: np.ndarray,
    estimate: np.ndarray,
    clip: bool = False,
    limits: tuple[float, float] = (0, 255),
) -> dict[str, float]:
    """SSIM, RMSE and PSNR. `limits` are black and white, to which the estimate may be clipped."""
    black, white = limits
    clean = np.subtract(clean, black, dtype=float) if black else clean
    estimate = np.subtract(estimate, black, dtype=float) if black else estimate
    span = white - black
    estimate = np.clip(estimate, 0, span, dtype=float) if clip else estimate
    similarity = ssim(clean, estimate, span)
    return {"ssim": similarity, "rmse": rmse(clean, estimate), "psnr": psnr(clean, estimate, span)}


def _checked(
    clean: ArrayLike, estimate: ArrayLike, data_range: float | None
) -> tuple[np.ndarray, np.ndarray, float]:
    clean = checked_array(clean, "the clean image")
    estimate = checked_array(estimate, "the estimate")
    _check_shapes(clean.shape, estimate.shape)
    if data_range is None:
        black, white = usual_range(clean)
        data_range = white - black
    return clean, estimate, checked_number("data_range", data_range, positive=True)


def _check_shapes(clean: tuple[int, ...], estimate: tuple[int, ...]) -> None:
    if clean != estimate:
        raise InputError(f"the estimate has shape {estimate}, the clean image {clean}")
