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
    """An estimate, and how it was made.

    `noise` is the kind of noise: "none", "white", "photon", "correlated" or "uneven" as it was
    found, or "sampled" if a sample was given. `sigma` is the root mean square over `planes`.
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
    """Remove noise, and return a float array of the same shape and units.

    image: the last two axes other than the channels' are rows and columns; others are a stack.
        Missing pixels, whether NaN or masked, stay missing.
    method: a name that `leafwave methods` lists. The default is the best one for the noise.
    sigma: the noise's standard deviation in the image's units. By default the kind of noise
        and its level are found in the image.
    noise_sample: an image of the noise alone; or, with `sigma`, "uniform", "laplacian",
        "correlated" or "striped". With `sigma` alone, the noise is white and Gaussian.
    data_range: the span of grey levels. By default, that of the data.
    channel_axis: the axis of channels. By default it is a last axis of up to 8, and the last of 2
        or 4 channels is copied as alpha if it shows no noise.
    options: `boundary`, `gain`, `offset`, `strength` and `progress` as in `restore`, and the
        method's own.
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
    """`denoise`, returning also the noise and the parameters that were used.

    boundary: "reflect", or "periodic" as in the papers.
    gain, offset: for Poisson-Gaussian noise, of variance gain * (value - offset) + sigma^2.
    strength: the share of the noise to remove. Below 1, some grain stays.
    progress: called with the fraction done, perhaps from other threads.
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
