"""The posterior mean under the true wavelet marginals of the scaling dead leaves model.

The candidate priors are the simulated marginals, each at many contrasts. They are averaged with
the weights that the noisy coefficients give them. A photograph is smooth in some places and busy
in others, so the coefficients of a band are first grouped by the energy of their neighbours.
"""

from functools import cache

import numpy as np
from scipy.ndimage import uniform_filter
from scipy.special import softmax

from leafwave.denoisers.posterior import OBSERVED, STEP, UPPER_EDGES, noisy_density, posterior_mean
from leafwave.leaves.marginals import MAGNITUDES, shipped_marginals
from leafwave.noise import Noise
from leafwave.transforms.wavelet import Basis

# M_l in noise sigmas.
_CONTRASTS = np.geomspace(0.25, 1024, 25)
# A trace of Cauchy tail in every prior, so that no outlier is ever taken for noise.
_OUTLIER_SHARE = 1e-6
_GROUPS_PER_OCTAVE = 3
_MOST_GROUPS = 24
_WINDOWS = (3, 7)
# Neighbours with less energy than this, in noise variances, are all alike: noise alone.
_QUIET = 0.7


def sdl_posterior(
    image: np.ndarray,
    noise: Noise,
    *,
    wavelet: str = "db3",
    levels: int = 5,
    translation_invariant: bool = False,
    local: bool = True,
) -> np.ndarray:
    """With `local` off, a band has one prior, and its estimate is one curve of x alone."""
    basis = Basis(wavelet, levels, translation_invariant)

    def rule(band: np.ndarray, level: int, sigma: float) -> np.ndarray:
        spacing = 2**level if translation_invariant else 1
        sizes = np.abs(band) / sigma
        groups = _activity_groups(sizes, spacing) if local else np.zeros(band.shape, np.intp)
        # The shifts of an undecimated band repeat one another's evidence.
        counts = _histograms(sizes, groups) / spacing**2
        masses, log_probabilities = _candidates()
        weights = softmax(counts @ log_probabilities.T, axis=1)
        return posterior_mean(band, sigma, weights @ masses, groups)

    return basis.shrink(image, noise, rule)


def prior_masses(survival: np.ndarray, contrast: float) -> np.ndarray:
    """The masses on GRID of a tabulated marginal, where M_l is `contrast` noise sigmas."""
    beyond = np.interp(np.log(UPPER_EDGES / contrast), np.log(MAGNITUDES), survival, right=0)
    beyond += _OUTLIER_SHARE * (1 / (1 + UPPER_EDGES) - beyond)
    side = -np.diff(beyond) / 2
    return np.concatenate([side[::-1], [1 - beyond[0]], side])


@cache
def _candidates() -> tuple[np.ndarray, np.ndarray]:
    """Each prior's masses, and its log probability of each cell of `_histograms`."""
    shapes = shipped_marginals().survival.reshape(-1, len(MAGNITUDES))
    masses = np.array([prior_masses(shape, c) for shape in shapes for c in _CONTRASTS])
    probabilities = 2 * STEP * noisy_density(masses)
    probabilities[:, 0] /= 2
    probabilities[:, -1] = 1 - probabilities[:, :-1].sum(axis=1)
    return masses, np.log(probabilities)


def _activity_groups(sizes: np.ndarray, spacing: int) -> np.ndarray:
    """Group 0, 1, ... by the mean square of the neighbours, in noise variances.

    Neighbours are `spacing` apart and exclude the coefficient, so their noise is independent of it.
    """
    squares = np.square(np.minimum(sizes, 4 * OBSERVED[-1]), dtype=np.float32)
    lattices = squares.reshape(len(sizes) // spacing, spacing, -1, spacing)
    energy = np.zeros_like(lattices)
    for side in _WINDOWS:
        total = side**2 * uniform_filter(lattices, side, mode="wrap", axes=(0, 2))
        energy += (total - lattices) / ((side**2 - 1) * len(_WINDOWS))
    octaves = np.log2(np.maximum(energy / _QUIET, 1)).reshape(sizes.shape)
    return np.minimum(_GROUPS_PER_OCTAVE * octaves, _MOST_GROUPS - 1).astype(np.intp)


def _histograms(sizes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Counts by group and by the nearest of OBSERVED."""
    cells = (np.minimum(sizes, OBSERVED[-1]) / STEP + 0.5).astype(np.intp)
    cells += groups * len(OBSERVED)
    counts = np.bincount(cells.ravel(), minlength=(groups.max() + 1) * len(OBSERVED))
    return counts.reshape(-1, len(OBSERVED))
