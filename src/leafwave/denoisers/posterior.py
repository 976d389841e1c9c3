"""The posterior mean of a coefficient under a tabulated prior and unit Gaussian noise."""

import numpy as np

STEP = 1 / 8
# Cell centres, in noise sigmas. Farther out, an estimate keeps the shrinkage that it has here.
GRID = np.arange(-256, 257) * STEP
_TRUSTED = 192
_GAUSSIAN = np.exp(-0.5 * (GRID[:, None] - GRID[256 : 257 + _TRUSTED]) ** 2) / np.sqrt(2 * np.pi)


def noisy_density(masses: np.ndarray) -> np.ndarray:
    """Density of prior plus noise at 0, STEP, 2 STEP..., for priors with `masses` on GRID."""
    return np.maximum(masses @ _GAUSSIAN, 1e-300)


def posterior_mean(band: np.ndarray, sigma: float, masses: np.ndarray) -> np.ndarray:
    """E[w | x] for each x of `band`, where w / sigma has the symmetric `masses` on GRID."""
    means = (masses * GRID) @ _GAUSSIAN / noisy_density(masses)
    shrinkage = sigma * (GRID[256 : 257 + _TRUSTED] - means)
    position = np.minimum(np.abs(band) / (sigma * STEP), _TRUSTED - 1e-6)
    cell = position.astype(np.intp)
    amount = shrinkage[cell] + (position - cell) * np.diff(shrinkage)[cell]
    return band - np.sign(band) * amount
