"""`denoise`: any method, on any array."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from leafwave.adapt.frames import Found, FrameDenoiser, Told
from leafwave.adapt.planes import Advance, PlaneDenoiser
from leafwave.arrays import as_floats, as_frames, checked_array, checked_image, root_mean_square
from leafwave.denoisers.catalog import DEFAULT_FOR_NOISE_SAMPLE, DEFAULT_METHOD
from leafwave.errors import InputError, checked_number
from leafwave.noise import draw

logger = logging.getLogger("leafwave")

_DRAWN_SAMPLE_SHAPE = (512, 512)


@dataclass(frozen=True)
class Restoration:
    """What `restore` returns: an estimate, and how it was made.

    Attributes
    ----------
    image : ndarray
        The estimate, as `denoise` returns it.
    method : str
        The method that was used.
    sigma : float
        The noise's standard deviation: as given, or the root mean square over `planes`.
    parameters : dict
        What the method chose for the first plane, such as `alpha` and `C` for "sdl".
    noise : str
        The kinds of noise: "none", "white", "photon", "correlated" or "uneven" as they were found,
        or "sampled" if a sample was given.
    planes : list
        The `kind` and `sigma` of the noise in each plane that was denoised.
    """

    image: np.ndarray
    method: str
    sigma: float
    parameters: dict[str, Any]
    noise: str
    planes: list[Found]


def denoise(
    image: ArrayLike,
    method: str | None = None,
    sigma: float | None = None,
    *,
    noise_sample: ArrayLike | str | None = None,
    data_range: float | None = None,
    channel_axis: int | None = None,
    **options: Any,
) -> np.ndarray:
    """Remove noise from a grey image, a colour image or a stack of them.

    With no more than the image, this finds the kind of noise and its level, and removes it.

    Parameters
    ----------
    image : array_like
        (H, W) or (H, W, C), with any axes of a stack in front. It is not changed. Missing pixels,
        whether NaN or masked, stay missing.
    method : str, optional
        One of those in the Notes. The default is "leafnet", or "gsm" with a `noise_sample`.
    sigma : float, optional
        The noise's standard deviation, in the image's units. Alone, it means that the noise is
        white and Gaussian.
    noise_sample : array_like or str, optional
        An image of the noise alone, of 16x16 or more, which `sigma` rescales. Or, with `sigma`,
        a kind from `leafwave.noise.draw`: "uniform", "laplacian", "correlated" or "striped".
    data_range : float, optional
        White minus black. By default the span of the data, so that unit and offset do not matter.
        Only "sdl", "tv", "bm3d" and the SVM's `penalties` depend on it.
    channel_axis : int, optional
        The axis of channels, none of which is then alpha. By default it is a last axis of up to 8,
        and the last of 2 or 4 channels is copied as alpha if it shows no noise.
    **options
        The method's own, below. Every method also takes `boundary`, `gain`, `offset`, `strength`
        and `progress`, which `restore` describes.

    Returns
    -------
    ndarray
        The estimate, unclipped, in the image's shape and units: float32 for float32, else float64.

    Notes
    -----
    docs/methods.md explains each method and option.

    =============  ===========================================  ================================
    Method         What it is                                   Options
    =============  ===========================================  ================================
    leafnet        Networks trained on dead leaves alone        model
    gsm            Gaussian scale mixtures (BLS-GSM)
    svm            Support vector regression [2]_               taus, widths, penalties,
                                                                highpass, exhaustive,
                                                                pair_reach, safeguard
    svm-wiener     That regression, then a Wiener filter        taus, widths, penalties
    sdl            The scaling dead leaves threshold [1]_       (W), alpha, C
    sdl-posterior  The posterior mean under that model          (W), local
    hard           Hard thresholding                            (W), threshold
    soft           Soft thresholding                            (W), threshold
    sure           Soft thresholding, tuned in each band        (W)
    bayes-gauss    Shrinkage under a Gaussian prior             (W)
    bayes-laplace  Shrinkage under a generalised Laplacian      (W)
    bayesshrink    scikit-image's wavelet denoiser
    tv             scikit-image's total variation
    nlm            scikit-image's non-local means
    bm3d           The optional, non-commercial bm3d package
    =============  ===========================================  ================================

    (W) stands for the wavelet methods' options: wavelet, levels, translation_invariant.

    References
    ----------
    .. [1] Gousseau and Roueff (2005), "A geometrical a priori for capturing the regularity of
       images".
    .. [2] Laparra, Gutiérrez, Camps-Valls and Malo (2008), "Recovering wavelet relations using SVM
       for image denoising".

    Examples
    --------
    >>> import numpy as np
    >>> import leafwave
    >>> clean = 255 * leafwave.dead_leaves(128, 2.5, r_min=4, r_max=40, seed=0)
    >>> noisy = np.random.default_rng(0).normal(clean, 20)
    >>> found = leafwave.denoise(noisy)
    >>> told = leafwave.denoise(noisy, "soft", sigma=20, translation_invariant=True)
    >>> leafwave.rmse(clean, found) < leafwave.rmse(clean, told) < leafwave.rmse(clean, noisy)
    True
    """
    return restore(
        image,
        method,
        sigma,
        noise_sample=noise_sample,
        data_range=data_range,
        channel_axis=channel_axis,
        **options,
    ).image


def restore(
    image: ArrayLike,
    method: str | None = None,
    sigma: float | None = None,
    *,
    noise_sample: ArrayLike | str | None = None,
    data_range: float | None = None,
    channel_axis: int | None = None,
    boundary: str = "reflect",
    gain: float | None = None,
    offset: float = 0.0,
    strength: float = 1.0,
    progress: Callable[[float], None] | None = None,
    **options: Any,
) -> Restoration:
    """Denoise an image, and also tell what noise was found and what the method chose.

    Parameters
    ----------
    image, method, sigma, noise_sample, data_range, channel_axis
        As in `denoise`.
    boundary : {"reflect", "periodic"}
        How the image continues past its borders. "gsm" and "svm-wiener" always reflect. "leafnet"
        and the methods of other packages keep their own rule, which never wraps around.
    gain, offset : float, optional
        For photon counts: noise of variance ``gain * (value - offset) + sigma**2`` [1]_.
    strength : float
        The share of the noise to remove, from 0 to 1. Below 1, some grain stays.
    progress : callable, optional
        Called with the fraction done, perhaps from other threads.
    **options
        The method's own, as in `denoise`.

    Returns
    -------
    Restoration
        With the attributes `image`, `method`, `sigma`, `parameters`, `noise` and `planes`.

    References
    ----------
    .. [1] leafwave's manual, docs/api.md, "Other noise".

    Examples
    --------
    >>> import numpy as np
    >>> import leafwave
    >>> clean = 255 * leafwave.dead_leaves(128, 2.5, r_min=4, r_max=40, seed=0)
    >>> result = leafwave.restore(np.random.default_rng(0).normal(clean, 20), "sdl")
    >>> result.noise, round(result.sigma), list(result.parameters)
    ('white', 20, ['alpha', 'C'])
    """
    array = checked_image(image)
    if sigma is not None:
        sigma = checked_number("sigma", sigma)
    if data_range is not None:
        data_range = checked_number("data_range", data_range, positive=True)
    if gain is not None and noise_sample is not None:
        raise InputError("give either a gain or a noise sample, not both")
    if gain is None and offset:
        raise InputError("an offset describes Poisson-Gaussian noise; give its gain too")
    if gain is not None:
        gain = checked_number("gain", gain, positive=True)
        checked_number("the size of offset", abs(offset))
    if checked_number("strength", strength) > 1:
        raise InputError(f"strength must be from 0 to 1, not {strength}")
    restored = as_floats(array)
    frames = as_frames(restored, channel_axis)
    sample = _sample_channels(noise_sample, sigma, channel_axis, frames.shape[-3])
    if method is None:
        white = sample is None or "model" in options
        method = DEFAULT_METHOD if white else DEFAULT_FOR_NOISE_SAMPLE
    denoiser = PlaneDenoiser(method, boundary, options)
    told = Told(sigma, sample, gain, offset)
    denoise_frame = FrameDenoiser(
        denoiser, told, data_range, _progress_meter(progress, frames.size)
    )
    planes = [
        found for index in np.ndindex(frames.shape[:-3]) for found in denoise_frame(frames[index])
    ]
    if strength < 1:
        restored -= np.ma.getdata(array)
        restored *= strength
        restored += np.ma.getdata(array)
    if isinstance(array, np.ma.MaskedArray):
        np.copyto(restored, array.data, where=array.mask)
        restored = np.ma.array(restored, mask=array.mask.copy(), fill_value=array.fill_value)
    if sigma is not None:
        planes = [found._replace(sigma=sigma) for found in planes]
    planes = planes or [Found("none", sigma or 0.0)]
    kinds = ", ".join(dict.fromkeys(found.kind for found in planes))
    if sigma is None:
        sigma = root_mean_square([found.sigma for found in planes])
        logger.info("estimated sigma: %.4g (%s)", sigma, kinds)
    if progress:
        progress(1.0)
    return Restoration(restored, method, sigma, denoiser.parameters, kinds, planes)


def _sample_channels(
    noise_sample: ArrayLike | str | None, sigma: float | None, axis: int | None, channels: int
) -> np.ndarray | None:
    """The noise sample as (channel, row, column); None for white Gaussian noise."""
    if noise_sample is None or (isinstance(noise_sample, str) and noise_sample == "gaussian"):
        return None
    if isinstance(noise_sample, str):
        drawn = draw(noise_sample, _DRAWN_SAMPLE_SHAPE, 1.0, np.random.default_rng([0x1EAF, 1]))
        if sigma is None:
            raise InputError(f"{noise_sample} noise needs sigma, or else a measured noise sample")
        return drawn[None]
    array = checked_array(noise_sample, "the noise sample")
    frames = as_frames(array, axis if array.ndim > 2 else None)
    sample = frames[(0,) * (frames.ndim - 3)]
    if len(sample) not in (1, channels):
        raise InputError(f"the noise sample has {len(sample)} channels, the image {channels}")
    if min(sample.shape[1:]) < 16 or not np.ptp(sample.astype(float), axis=(1, 2)).any():
        raise InputError("the noise sample must be at least 16x16 pixels, and not flat")
    return sample


def _progress_meter(progress: Callable[[float], None] | None, pixels: int) -> Advance:
    done = 0.0

    def advance(count: float) -> None:
        nonlocal done
        done += count / pixels
        if progress:
            progress(min(done, 1.0))

    return advance
