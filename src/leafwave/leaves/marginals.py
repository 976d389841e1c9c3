"""The true law of a wavelet coefficient of the dead leaves model, sampled at pixel centres.

Gousseau and Roueff (2005) approximate it by a point mass plus a triangle (eq. 4), and call the
true one an open question. Its variance has a closed form; its shape is tabulated by simulation.
Level l = 1 is the finest, and coefficients are in units of M_l = 2^(l-1) grey ranges.
"""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pywt
from numpy.typing import ArrayLike

from leafwave.errors import InputError
from leafwave.leaves.estimation import WAVELET

SHIPPED = Path(__file__).with_name("marginals.npz")
ALPHAS = (2.3, 2.5, 2.7, 2.8, 2.9)
# The magnitudes at which the law is tabulated: eight an octave.
MAGNITUDES = np.exp2(np.linspace(-12, 1, 105))
MOST_LEVELS = 6


class Marginals(NamedTuple):
    """P(|w| > m) for each alpha, level and m of MAGNITUDES, with the orientations pooled."""

    alphas: np.ndarray
    survival: np.ndarray

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)


@cache
def shipped_marginals() -> Marginals:
    return Marginals.load(SHIPPED)


def tabulate(simulations: int, size: int, seed: int, alphas: Sequence[float] = ALPHAS) -> Marginals:
    """The marginals of the scaling limit, r_min = 0, from `simulations` images at each alpha."""
    from leafwave.leaves.synthesis import dead_leaves

    if simulations < 1:
        raise InputError(f"the marginals need at least one simulation, not {simulations}")
    survival = []
    for alpha in alphas:
        rng = np.random.default_rng([seed, round(1000 * alpha)])
        images = (dead_leaves(size, alpha, r_min=0, seed=rng) for _ in range(simulations))
        survival.append(np.mean([survival_by_level(image) for image in images], axis=0))
    return Marginals(np.array(alphas), np.array(survival))


def survival_by_level(image: np.ndarray) -> np.ndarray:
    """The share of |w| above each of MAGNITUDES, by level, for an image whose grey range is 1.

    Coefficients that reach the border are left out, and so are levels that have no others.
    """
    taps = pywt.Wavelet(WAVELET).dec_len
    if min(image.shape) < taps:
        raise InputError(f"marginals need {taps} pixels a side; the shape is {image.shape}")
    survival: list[np.ndarray] = []
    while min(image.shape) >= taps and len(survival) < MOST_LEVELS:
        inside = tuple(slice(taps // 2 - 1, side // 2) for side in image.shape)
        approximation, bands = pywt.dwt2(image, WAVELET, "zero")
        image = approximation[inside]
        sizes = np.sort(np.abs([band[inside] for band in bands], dtype=np.float32), axis=None)
        below = np.searchsorted(sizes, (MAGNITUDES * 2 ** len(survival)).astype(np.float32))
        survival.append(1 - below / sizes.size)
    return np.array(survival)


def mixture_survival(q: ArrayLike, magnitudes: np.ndarray) -> np.ndarray:
    """P(|w| > m) under eq. 4, where q is the chance that w is not zero."""
    return np.minimum(q, 1) * np.maximum(1 - magnitudes, 0) ** 2


def exact_variance(different_leaves: Callable[[np.ndarray], np.ndarray], level: int) -> float:
    """The variance of w, over the three orientations, given 1 - p as a function of distance.

    Two pixels have covariance p(|d|) / 12, and the wavelet's autocorrelation R sums to zero, so
    the variance is -sum_d R(d) (1 - p(|d|)) / 12.
    """
    low, high = _autocorrelations(level)
    lags = np.arange(len(low))
    nodes = np.geomspace(1, 1.5 * len(lags), 500)
    apart = np.interp(np.hypot(lags[:, None], lags), nodes, different_leaves(nodes), left=0)
    total = 2 * low @ apart @ high + high @ apart @ high
    return float(-total / 3 / 12 / 4 ** (level - 1))


def _autocorrelations(level: int) -> list[np.ndarray]:
    """Of the level's scaling function and wavelet, at lags 0, 1, ..., each plus its negative."""
    folded = []
    for taps in pywt.Wavelet(WAVELET).wavefun(level=level)[:2]:
        both_sides = np.correlate(taps, taps, "full")[len(taps) - 1 :] * 2 / (taps @ taps)
        both_sides[0] = 1
        folded.append(both_sides)
    return folded
