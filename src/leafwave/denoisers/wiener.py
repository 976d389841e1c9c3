"""Empirical Wiener filtering: a first estimate supplies the signal variance of each coefficient."""

import itertools

import numpy as np
from scipy.ndimage import gaussian_filter

from leafwave.noise import Noise
from leafwave.noise.level import cosine_basis
from leafwave.transforms.steerable import spectrum_of, steerable_pyramid

# The first estimate is shrunk, so its energy is set against this share of the noise's.
_NOISE_SHARE = 0.4
_BLOCK_SIDES = (8, 16)
_SHIFTS = 4  # of the grid of blocks, along each axis


def wiener_pass(image: np.ndarray, first: np.ndarray, noise: Noise) -> np.ndarray:
    """Filter in the pyramid, then in sliding DCT blocks, which suit edges and fine patterns."""
    mean = image.mean()
    image, first = ((array - mean) / noise.sigma for array in (image, first))
    unit = noise.scaled(1 / noise.sigma)
    second = image - _noise_in_pyramid(image, first, unit)
    removed = np.mean([_noise_in_blocks(image, second, unit, side) for side in _BLOCK_SIDES], 0)
    return mean + noise.sigma * (image - removed)


def _noise_in_pyramid(image: np.ndarray, first: np.ndarray, noise: Noise) -> np.ndarray:
    pyramid = steerable_pyramid(image.shape, oriented_highpass=True)
    observed, guide = spectrum_of(image), spectrum_of(first)
    removed = []
    for layer, sigmas in zip(pyramid.layers, pyramid.band_sigmas(noise), strict=True):
        signal = gaussian_filter(
            layer.analyse(guide) ** 2, (0, 1, 1), mode="wrap", radius=(0, 2, 2)
        )
        floor = (_NOISE_SHARE * sigmas**2).astype(np.float32)[:, None, None]
        removed.append(layer.synthesise(layer.analyse(observed) * (floor / (signal + floor))))
    return pyramid.collapse(removed)


def _noise_in_blocks(image: np.ndarray, first: np.ndarray, noise: Noise, side: int) -> np.ndarray:
    """The average over shifted grids of blocks, each weighted against the noise that it keeps."""
    cosines = cosine_basis(side).astype(np.float32)
    variances = np.ones((1, side, 1, side), np.float32)
    if noise.sample is not None:
        variances = (
            np.mean(_to_blocks(noise.sample, cosines, 0, 0) ** 2, (0, 2), keepdims=True) + 1e-8
        )
    total, weights = np.zeros((2, *image.shape), np.float32)
    for top, left in itertools.product(range(0, side, side // _SHIFTS), repeat=2):
        noise_share = variances / (_to_blocks(first, cosines, top, left) ** 2 + variances)
        noise_share[:, 0, :, 0] = 0  # a block's mean is kept, whatever the image's offset
        weight = 1 / np.sum((1 - noise_share) ** 2 * variances, axis=1).sum(axis=-1)
        weight = weight.repeat(side, 0).repeat(side, 1)
        removed = _transform(_to_blocks(image, cosines, top, left) * noise_share, cosines.T)
        inside = np.s_[top : top + image.shape[0], left : left + image.shape[1]]
        total += (weight * removed.reshape(weight.shape))[inside]
        weights += weight[inside]
    return total / weights


def _to_blocks(image: np.ndarray, cosines: np.ndarray, top: int, left: int) -> np.ndarray:
    """Block spectra, with axes (block row, frequency, block column, frequency)."""
    side = len(cosines)
    widths = [
        (start, -(start + n) % side) for start, n in zip((top, left), image.shape, strict=True)
    ]
    padded = np.pad(image.astype(np.float32), widths, "wrap")
    return _transform(padded.reshape(len(padded) // side, side, -1, side), cosines)


def _transform(blocks: np.ndarray, basis: np.ndarray) -> np.ndarray:
    along = blocks.reshape(-1, len(basis)) @ basis.T
    return (basis @ along.reshape(len(blocks), len(basis), -1)).reshape(blocks.shape)
