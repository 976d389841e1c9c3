"""The level of white noise, estimated from the noisy image alone.

In an orthogonal transform of a block, white noise at high frequencies is independent of the noise
at low ones. So blocks can be ranked by their low frequencies, and the high frequencies of the
smoothest ones then measure the noise without selection bias.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

_SIDE = 8
_SMALLER_BLOCKS = [(4, 4), (2, 2), (1, 4), (4, 1)]
_MOST_BLOCKS = 16384
_FEWEST_BLOCKS = 200
_SMOOTH_SHARE = 0.05
_MEDIAN_OF_ABSOLUTE_NORMAL = 0.6744897501960817


def cosine_basis(size: int) -> np.ndarray:
    """The orthonormal DCT-II, one basis vector a row."""
    basis = np.cos(np.pi * np.outer(np.arange(size), np.arange(size) + 0.5) / size)
    return basis / np.linalg.norm(basis, axis=1, keepdims=True)


def noise_sigma(
    channels: Sequence[np.ndarray],
    weights: ArrayLike = (1,),
    gain: float = 0,
    offset: float = 0,
    most_blocks: int = _MOST_BLOCKS,
) -> float:
    """Sigma of the noise in a weighted sum of channels, without their missing (NaN) pixels.

    Any shot noise, of variance gain * (value - offset), is left out.
    """
    blocks = _whole_blocks(channels, most_blocks)
    count, height, width = blocks.shape[1:]
    if height * width < 3 or not count:
        return 0.0
    usable = _unclipped(blocks)
    blocks = np.tensordot(np.asarray(weights), blocks, 1)
    if gain:  # a block of few photons is mostly at its lowest value, without being clipped
        usable |= (blocks.mean(axis=(1, 2)) < offset + 2 * gain) & (np.ptp(blocks, (1, 2)) > 0)
    blocks = blocks[usable]
    spectra = cosine_basis(height) @ blocks @ cosine_basis(width).T
    frequency = np.add.outer(np.arange(height) / height, np.arange(width) / width)
    high = frequency > 0.55 * frequency.max()
    roughness = np.square(spectra[:, ~high & (frequency > 0)]).sum(axis=1)
    kept = max(_FEWEST_BLOCKS, int(_SMOOTH_SHARE * len(blocks)))
    smoothest = np.argsort(roughness, kind="stable")[:kept]
    noise = np.abs(spectra[smoothest][:, high])
    # The mean square is efficient; the median sets a bound that keeps hot pixels out of it.
    bound = 4.5 * np.median(noise) / _MEDIAN_OF_ABSOLUTE_NORMAL
    variance = np.mean(noise[noise <= bound] ** 2)
    shot = gain * max(blocks[smoothest].mean() - offset, 0)
    return float(np.sqrt(max(variance - shot, 0)))


def _whole_blocks(channels: Sequence[np.ndarray], most: int) -> np.ndarray:
    """Evenly spread blocks with no pixel missing: smaller ones, if that leaves too few."""
    rows, columns = channels[0].shape
    width = min(_SIDE**2 // min(_SIDE, rows), columns)
    height = min(_SIDE**2 // width, rows)
    found = []
    for shape in [(height, width), *_SMALLER_BLOCKS]:
        windows = [sliding_window_view(c, np.minimum(shape, c.shape)) for c in channels]
        down, along, *size = windows[0].shape
        step = math.ceil(max(math.sqrt(down * along / most), max(down, along) / most))
        blocks = np.array([w[::step, ::step].reshape(-1, *size) for w in windows], float)
        whole = ~np.isnan(blocks.sum(axis=(0, 2, 3)))
        if whole.all():
            return blocks
        found.append(blocks[:, whole])
        # Overlapping blocks repeat each other's pixels.
        if whole.sum() * min(step**2 / math.prod(size), 1) >= _FEWEST_BLOCKS / 4:
            return found[-1]
    return max(found, key=np.size)


def _unclipped(blocks: np.ndarray) -> np.ndarray:
    """The blocks where neither clipping nor a flat mask has removed the noise."""
    low, high = (limit(blocks, (1, 2, 3), keepdims=True) for limit in (np.min, np.max))
    clipped = (((blocks == low) | (blocks == high)) & (low < high)).sum(axis=(0, 2, 3))
    masked = np.zeros(blocks.shape[1], bool)
    for axis in (2, 3):
        if blocks.shape[axis] >= _SIDE:
            masked |= (np.ptp(blocks, axis=axis) == 0).all(axis=0).any(axis=1)
    # In a drawing without noise nearly every block is flat, and that is the answer.
    if masked.mean() > 0.8:
        return np.ones_like(masked)
    return ~masked & (clipped <= max(np.quantile(clipped[~masked], 0.1), 1))
