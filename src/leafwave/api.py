"""`denoise`: any method, on any array."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from leafwave.adapt.colour import channel_noises, distinct_channels, opponent_noises, related_groups
from leafwave.adapt.missing import filled
from leafwave.adapt.planes import Advance, PlaneDenoiser
from leafwave.arrays import as_floats, as_frames, checked_array, checked_image, mix
from leafwave.denoisers.catalog import DEFAULT_FOR_NOISE_SAMPLE, DEFAULT_METHOD
from leafwave.errors import InputError, checked_number
from leafwave.noise import Noise, draw
from leafwave.noise.level import cosine_basis, noise_sigma

logger = logging.getLogger("leafwave")

_DRAWN_SAMPLE_SHAPE = (512, 512)


@dataclass(frozen=True)
class Restoration:
    """An estimate, and how it was made. `sigma` is the root mean square of `plane_sigmas`."""

    image: np.ndarray
    method: str
    sigma: float
    parameters: dict[str, Any]
    plane_sigmas: list[float]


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
    """Remove additive noise, and return a float array of the same shape and units.

    image: the last two axes other than the channels' are rows and columns; others are a stack.
        Missing pixels, whether NaN or masked, stay missing.
    method: a name that `leafwave methods` lists. The default is the best one for the noise.
    sigma: the noise's standard deviation in the image's units. By default it is estimated.
    noise_sample: an image of the noise alone; or, with `sigma`, "uniform", "laplacian",
        "correlated" or "striped". By default the noise is white and Gaussian.
    data_range: the span of grey levels. By default, that of the data.
    channel_axis: the axis of channels. By default it is a last axis of up to 8, and the last of 2
        or 4 channels is copied as alpha if it shows no noise.
    options: `boundary`, `gain`, `offset` and `progress` as in `restore`, and the method's own.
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
    progress: Callable[[float], None] | None = None,
    **options: Any,
) -> Restoration:
    """`denoise`, returning also the sigma and the parameters that were used.

    boundary: "reflect", or "periodic" as in the papers.
    gain, offset: for Poisson-Gaussian noise, of variance gain * (value - offset) + sigma^2.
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
    restored = as_floats(array)
    frames = as_frames(restored, channel_axis)
    sample = _sample_channels(noise_sample, sigma, channel_axis, frames.shape[-3])
    if method is None:
        white = sample is None or "model" in options
        method = DEFAULT_METHOD if white else DEFAULT_FOR_NOISE_SAMPLE
    denoiser = PlaneDenoiser(method, boundary, options)
    advance = _progress_meter(progress, frames[..., 0, 0].size)
    sigmas = []
    for index in np.ndindex(frames.shape[:-3]):
        with distinct_channels(frames[index]) as live:
            channels = [frames[index][place] for place in live]
            if gain is None:
                samples = None if sample is None else [sample[i % len(sample)] for i in live]
                sigmas += _denoise_channels(channels, denoiser, sigma, samples, data_range, advance)
            else:
                sigmas += _denoise_counts(channels, denoiser, sigma, gain, offset, advance)
    if isinstance(array, np.ma.MaskedArray):
        np.copyto(restored, array.data, where=array.mask)
        restored = np.ma.array(restored, mask=array.mask.copy(), fill_value=array.fill_value)
    plane_sigmas = (sigmas or [0.0]) if sigma is None else [sigma]
    if sigma is None:
        sigma = float(np.hypot.reduce(plane_sigmas) / np.sqrt(len(plane_sigmas)))
        logger.info("estimated sigma: %.4g", sigma)
    if progress:
        progress(1.0)
    return Restoration(restored, method, sigma, denoiser.parameters, plane_sigmas)


def _denoise_channels(
    channels: list[np.ndarray],
    denoiser: PlaneDenoiser,
    sigma: float | None,
    samples: list[np.ndarray] | None,
    data_range: float | None,
    advance: Advance,
) -> list[float]:
    """Denoise in place, related channels together. Returns each plane's sigma."""
    sigmas = []
    for group in related_groups(channels, sigma, samples):
        members = [channels[index] for index in group]
        own = channel_noises(members, sigma, samples and [samples[index] for index in group])
        noises = opponent_noises(members, own, told=sigma is not None)
        with filled(members, own):
            _denoise_opponents(members, noises, denoiser, data_range, advance)
        sigmas += [noise.sigma for noise in noises]
    return sigmas


def _denoise_opponents(
    channels: list[np.ndarray],
    noises: list[Noise],
    denoiser: PlaneDenoiser,
    data_range: float | None,
    advance: Advance,
) -> None:
    """Denoise in place, plane by plane of an orthonormal colour space."""
    plane_range = data_range and data_range * np.sqrt(len(channels))
    for weights, noise in zip(cosine_basis(len(channels)), noises, strict=True):
        plane = mix(channels, weights)
        found = denoiser.find_noise(plane, noise, plane_range, advance)
        if found is not None:
            for channel, weight in zip(channels, weights, strict=True):
                channel -= np.multiply(found, weight, out=plane)
        del plane, found


def _denoise_counts(
    channels: list[np.ndarray],
    denoiser: PlaneDenoiser,
    sigma: float | None,
    gain: float,
    offset: float,
    advance: Advance,
) -> list[float]:
    """Denoise in place under Poisson-Gaussian noise. Returns each channel's read noise."""
    from leafwave.noise.poisson import PoissonGaussian

    gain = checked_number("gain", gain, positive=True)
    checked_number("the size of offset", abs(offset))
    sigmas = [
        noise_sigma([channel], gain=gain, offset=offset) if sigma is None else sigma
        for channel in channels
    ]
    models = [PoissonGaussian(gain, read_noise, offset) for read_noise in sigmas]
    for channel, model in zip(channels, models, strict=True):
        channel[...] = model.stabilise(channel)
    _denoise_channels(channels, denoiser, 1.0, None, None, advance)
    for channel, model in zip(channels, models, strict=True):
        channel[...] = model.invert(channel)
    return sigmas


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


def _progress_meter(progress: Callable[[float], None] | None, planes: int) -> Advance:
    done = 0.0

    def advance(share_of_plane: float) -> None:
        nonlocal done
        done += share_of_plane / planes
        if progress:
            progress(min(done, 1.0))

    return advance
