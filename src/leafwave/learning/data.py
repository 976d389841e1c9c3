"""Training examples: crops of rich dead leaves, in units of sigma, with fresh noise."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy import fft

from leafwave.errors import InputError
from leafwave.leaves.rich import rich_leaves
from leafwave.threads import parallel_map

IMAGE_SIDE = 256
CROP_SIDE = 80
_WHITE_LEVEL = 2**16 - 1

# Sigma, on the 0..255 scale, is log-uniform between these quantiles. The tails teach the network
# about 16-bit data and about planes with almost no contrast.
_SIGMA_QUANTILES = {0: 0.05, 0.03: 2, 0.17: 10, 0.95: 70, 1: 600}


class Batch(NamedTuple):
    """`noisy` and `noise` are (batch, 1, side, side). `weights` multiplies each squared error."""

    noisy: np.ndarray
    noise: np.ndarray
    weights: np.ndarray


def render_pool(count: int, seed: int, without: Collection[str] = ()) -> np.ndarray:
    """`count` images, in 16 bits to save memory."""

    def render(index: int) -> np.ndarray:
        rng = np.random.default_rng([seed, 0, index])
        image = rich_leaves(IMAGE_SIDE, seed=rng, without=without).image
        return np.round(image * _WHITE_LEVEL).astype(np.uint16)

    return np.array(parallel_map(render, range(count)))


def draw_batch(
    pool: np.ndarray, size: int, seed: int, step: int, sample: np.ndarray | None = None
) -> Batch:
    """A function of the step alone, so that a resumed run sees what an unbroken one would.

    The noise is white and Gaussian, or else like `sample`, from `standardised_sample`.
    """
    rng = np.random.default_rng([seed, 1, step])
    strata = (np.arange(size) + rng.random(size)) / size
    sigmas = np.exp(np.interp(strata, [*_SIGMA_QUANTILES], np.log([*_SIGMA_QUANTILES.values()])))
    clean = np.array([_clean_crop(pool, rng) / sigma for sigma in sigmas], np.float32)
    noise = rng.standard_normal(clean.shape, np.float32)
    if sample is not None:
        noise = np.array([_imitate(_crop(sample, rng), white) for white in noise], np.float32)
    # The error left, in units of sigma^2, falls about as sigma^-0.8: make every level count alike.
    weights = np.clip((sigmas / 25) ** 0.8, 0.15, 3).astype(np.float32)
    return Batch((clean + noise)[:, None], noise[:, None], weights)


def standardised_sample(sample: np.ndarray) -> np.ndarray:
    """A measured noise image, with mean 0 and variance 1."""
    sample = np.asarray(sample, float)
    if sample.ndim != 2 or min(sample.shape) < CROP_SIDE:
        raise InputError(
            f"the noise sample must be grey and at least {CROP_SIDE}x{CROP_SIDE}, "
            f"not of shape {sample.shape}"
        )
    if not np.isfinite(sample).all() or not np.ptp(sample):
        raise InputError("the noise sample must be finite and not constant")
    return (sample - sample.mean()) / sample.std()


def _crop(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    top, left = rng.integers(0, np.subtract(image.shape, CROP_SIDE), endpoint=True)
    return image[top : top + CROP_SIDE, left : left + CROP_SIDE]


def _clean_crop(pool: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """On the 0..255 scale less its mean, and turned, mirrored and negated at random."""
    crop = np.rot90(_crop(pool[rng.integers(len(pool))], rng), int(rng.integers(4)))
    crop = crop.T if rng.random() < 0.5 else crop
    return (crop - crop.mean()) * rng.choice([-255, 255]) / _WHITE_LEVEL


def _imitate(measured: np.ndarray, white: np.ndarray) -> np.ndarray:
    """New noise with the values of `measured` and about its spectrum: none is learnt by heart."""
    spectrum = fft.rfft2(white)
    shaped = fft.irfft2(abs(fft.rfft2(measured)) * spectrum / abs(spectrum), white.shape)
    imitation = np.empty(white.size)
    imitation[shaped.argsort(axis=None)] = np.sort(measured, axis=None)
    return imitation.reshape(white.shape)
