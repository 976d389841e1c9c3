"""MAP thresholding under the scaling dead leaves prior: eq. 9 and 10 of Gousseau and Roueff.

The prior mixes a point mass with a density, so the MAP rule depends on the grey unit. The
paper's claims hold when the grey range M is that unit, which is how everything here is measured.
"""

import numpy as np
from numpy.typing import ArrayLike

from leafwave.denoisers import GREY_RANGE
from leafwave.leaves.estimation import edge_probability, octaves, paper_scaling
from leafwave.noise import Noise
from leafwave.transforms.wavelet import Basis, Rule


def nonzero_mode(size: np.ndarray, level: int, sigma: float) -> tuple[np.ndarray, np.ndarray]:
    """Eq. 9's mode t for coefficients of magnitude `size`, and the evidence for t over zero.

    The evidence grows with `size`, so eq. 10 is a threshold on it.
    """
    bound = 2.0 ** (level - 1)
    gap = bound - size
    # bound - t, in a form that does not cancel when size > bound.
    half_sum = (np.abs(gap) + np.sqrt(gap * gap + 4 * sigma**2)) / 2
    headroom = np.minimum(np.where(gap > 0, half_sum, sigma**2 / half_sum), bound)
    mode = bound - headroom
    return mode, mode * (size - mode / 2) / sigma**2 + np.log(headroom / bound)


def evidence_needed(q: ArrayLike, level: int) -> np.ndarray:
    """log(p / (1 - p)) + log(M_l), with p = 1 - min(q, 1)."""
    with np.errstate(divide="ignore"):
        return np.log(np.maximum(np.divide(1, q) - 1, 0)) + (level - 1) * np.log(2)


def sdl_threshold(x: np.ndarray, level: int, sigma: float, q: ArrayLike) -> np.ndarray:
    """Eq. 10."""
    needed = evidence_needed(q, level)
    size = np.abs(x)
    # The evidence is below x^2 / 2 sigma^2, which rules out most coefficients at little cost.
    candidates = np.flatnonzero(size > sigma * np.sqrt(2 * np.maximum(needed, 0)))
    mode, evidence = nonzero_mode(size.take(candidates), level, sigma)
    estimate = np.zeros(x.shape)
    estimate.put(candidates, np.copysign(mode * (evidence > needed), x.take(candidates)))
    return estimate


def sdl_rule(alpha: float, C: float, shape: tuple[int, ...]) -> Rule:
    """Eq. 10 at every level of an image of `shape` whose grey range is GREY_RANGE."""

    def rule(band: np.ndarray, level: int, sigma: float) -> np.ndarray:
        q = edge_probability(alpha, C, octaves(shape) - level)
        return GREY_RANGE * sdl_threshold(band / GREY_RANGE, level, sigma / GREY_RANGE, q)

    return rule


def sdl(
    image: np.ndarray,
    noise: Noise,
    *,
    wavelet: str = "db3",
    levels: int = 4,
    translation_invariant: bool = False,
) -> tuple[np.ndarray, dict[str, float]]:
    """Estimate (alpha, C) from the noisy image, and threshold with them."""
    basis = Basis(wavelet, levels, translation_invariant)
    fit = paper_scaling(image, noise.sigma, GREY_RANGE)
    estimate = basis.shrink(image, noise, sdl_rule(fit.alpha, fit.C, image.shape))
    return estimate, {"alpha": fit.alpha, "C": fit.C}
