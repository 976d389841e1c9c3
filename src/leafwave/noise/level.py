"""The level of white noise, estimated from the noisy image alone.

In an orthogonal transform of a block, white noise at high frequencies is independent of the noise
at low ones. So blocks can be ranked by their low frequencies, and the high frequencies of the
smoothest ones then measure the noise without selection bias.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_SIDE = 8
_MOST_BLOCKS = 16384
_FEWEST_BLOCKS = 200
_SMOOTH_SHARE = 0.05
_MEDIAN_OF_ABSOLUTE_NORMAL = 0.6744897501960817


def cosine_basis(size: int) -> np.ndarray:
    """The orthonormal DCT-II, one basis vector a row."""
    basis = np.cos(np.pi * np.outer(np.arange(size), np.arange(size) + 0.5) / size)
    return basis / np.linalg.norm(basis, axis=1, keepdims=True)


def noise_sigma(image: np.ndarray, gain: float = 0.0, offset: float = 0.0) -> float:
    """Sigma of a grey image's noise, less any shot noise of variance gain * (value - offset)."""
    height = min(_SIDE, image.shape[0])
    width = min(_SIDE**2 // height, image.shape[1])
    height = min(_SIDE**2 // width, image.shape[0])
    if height * width < 3:
        return 0.0
    blocks = _unclipped_blocks(image, height, width)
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


def _unclipped_blocks(image: np.ndarray, height: int, width: int) -> np.ndarray:
    """Evenly spread blocks, without those where clipping or a flat mask has removed the noise."""
    windows = sliding_window_view(image, (height, width))
    step = int(np.ceil(np.sqrt(windows.shape[0] * windows.shape[1] / _MOST_BLOCKS)))
    blocks = windows[::step, ::step].reshape(-1, height, width).astype(float)
    at_limits = (blocks == blocks.min()) | (blocks == blocks.max())
    clipped = at_limits.sum(axis=(1, 2)) > 1
    masked = (np.ptp(blocks, axis=1) == 0).any(axis=1) | (np.ptp(blocks, axis=2) == 0).any(axis=1)
    for usable in (~clipped & ~masked, ~masked):
        if usable.mean() > 0.2:
            return blocks[usable]
    return blocks
