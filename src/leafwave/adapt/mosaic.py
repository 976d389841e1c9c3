"""Raw camera data in a grey image, where each pixel of a 2x2 block sees its own colour."""

import numpy as np

from leafwave.arrays import sample_of_tiles

_BLOCK = 8
# How many times stronger a mosaic's pattern is than the detail at the frequencies beside it.
_LEAST_CONTRAST = 3


def unmixed(plane: np.ndarray) -> list[np.ndarray]:
    """Views of a mosaic's four colours; or of any other plane, itself."""
    if min(plane.shape) < 4 * _BLOCK or not _is_mosaic(sample_of_tiles(plane)):
        return [plane]
    return [plane[top::2, left::2] for top, left in np.ndindex(2, 2)]


def _is_mosaic(plane: np.ndarray) -> bool:
    """Colour puts a pattern of period 2 across the diagonals, or along both axes."""
    height, width = (side // _BLOCK * _BLOCK for side in plane.shape)
    grid = plane[:height, :width].reshape(-1, _BLOCK, width // _BLOCK, _BLOCK).swapaxes(1, 2)
    blocks = grid.reshape(-1, _BLOCK**2)
    means = blocks.mean(axis=1, keepdims=True)
    whole = ~np.isnan(means[:, 0])
    if whole.sum() < 16:
        return False
    # Unlike a plain alternating sum, a tapered one is deaf to ramps.
    taper = np.sin(np.pi * (np.arange(_BLOCK) + 0.5) / _BLOCK) ** 2
    alternating = taper * (-1.0) ** np.arange(_BLOCK)
    beside = alternating * np.cos(np.pi * (np.arange(_BLOCK) + 0.5) / _BLOCK)
    filters = np.array([f / np.linalg.norm(f) for f in (taper, alternating, beside)])
    responses = np.abs(np.kron(filters, filters) @ (blocks - means).T).compress(whole, axis=1)
    responses /= responses.max() or 1
    # A fine diagonal line has that pattern too, but in few blocks.
    usual = np.minimum(responses, np.quantile(responses, 0.95, axis=1, keepdims=True))
    power = np.mean(usual**2, axis=1).reshape(3, 3)
    diagonal = power[1, 1] > _LEAST_CONTRAST * max(power[1, 2], power[2, 1])
    axial = (power[[0, 1], [1, 0]] > _LEAST_CONTRAST * power[[0, 2], [2, 0]]).all()
    return bool(diagonal or axial)
