"""The posterior mean of a coefficient under a tabulated prior and unit Gaussian noise."""

import numpy as np

STEP = 1 / 8
# Cell centres, in noise sigmas. Farther out, an estimate keeps the shrinkage that it has here.
GRID = np.arange(-256, 257) * STEP
_TRUSTED = 192
# The magnitudes of a noisy coefficient at which densities and means are tabulated.
OBSERVED = GRID[256 : 257 + _TRUSTED]
UPPER_EDGES = GRID[GRID >= 0] + STEP / 2
_GAUSSIAN = np.exp(-0.5 * (GRID[:, None] - OBSERVED) ** 2) / np.sqrt(2 * np.pi)


def noisy_density(masses: np.ndarray) -> np.ndarray:
    """Density of prior plus noise at OBSERVED, for priors with `masses` on GRID."""
    return np.maximum(masses @ _GAUSSIAN, 1e-300)


def posterior_mean(
    band: np.ndarray, sigma: float, masses: np.ndarray, rows: np.ndarray | int = 0
) -> np.ndarray:
    """E[w | x] for each x of `band`, where w / sigma has the symmetric `masses` on GRID.

    `masses` may hold one prior a row; `rows` then names each coefficient's.
    """
    means = (masses * GRID) @ _GAUSSIAN / noisy_density(masses)
    shrinkage = sigma * (OBSERVED - means).ravel()
    position = np.minimum(np.abs(band) / (sigma * STEP), _TRUSTED - 1e-6)
    cell = position.astype(np.intp)
    position -= cell
    cell += rows * len(OBSERVED)
    amount = shrinkage[cell] + position * np.diff(shrinkage)[cell]
    return band - np.sign(band) * amount
