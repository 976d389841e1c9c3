"""MAP thresholding under the scaling dead leaves prior: eq. 9 and 10 of Gousseau and Roueff.

The prior mixes a point mass with a density, so the MAP rule depends on the grey unit. The
paper's claims hold when the grey range M is that unit, which is how everything here is measured.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from leafwave.denoisers import GREY_RANGE
from leafwave.errors import InputError, checked_number
from leafwave.leaves.estimation import (
    ALPHA_BOUNDS,
    LOG_C_BOUNDS,
    Contrast,
    edge_probability,
    level_energies,
    octaves,
)
from leafwave.noise import Noise
from leafwave.transforms.wavelet import Basis, Rule

# Points on the line that is searched when only one of alpha and C is given.
_LINE_STEPS = 10_001


def nonzero_mode(size: np.ndarray, level: int, sigma: float) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest clean coefficient other than zero, and the evidence for it.

    Parameters
    ----------
    size : ndarray
        The magnitudes of noisy coefficients, divided by the grey range M.
    level, sigma
        As in `sdl_threshold`.

    Returns
    -------
    mode : ndarray
        The magnitude of that coefficient (eq. 9).
    evidence : ndarray
        The logarithm of eq. 8 at the mode over eq. 8 at zero, less a constant. It grows with
        `size`, so eq. 10 is a threshold.

    References
    ----------
    .. [1] Gousseau and Roueff (2005), "A geometrical a priori for capturing the regularity of
       images", eq. 8 and 9.

    Examples
    --------
    >>> import numpy as np
    >>> from leafwave.sdl import nonzero_mode
    >>> nonzero_mode(np.array([0.1, 0.3, 0.6]), level=1, sigma=0.2)[0].round(2)
    array([0.06, 0.25, 0.52])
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


def sdl_threshold(x: ArrayLike, level: int, sigma: float, q: ArrayLike) -> np.ndarray:
    """The most probable clean wavelet coefficients under the scaling dead leaves prior.

    The noise is assumed white and Gaussian, and the coefficients independent. To apply this rule
    to a whole image, call ``denoise(image, "sdl", sigma, alpha=alpha, C=C)``.

    Parameters
    ----------
    x : array_like
        Noisy coefficients of one level, divided by the grey range M.
    level : int
        That level, from 1 (the finest). A clean coefficient is at most M 2^(level - 1).
    sigma : float
        The noise's standard deviation, divided by M.
    q : float
        The chance that a clean coefficient is not zero: `edge_probability` of alpha and C.

    Returns
    -------
    ndarray
        Zero where `x` is small, and elsewhere `nonzero_mode` with the sign of `x`.

    References
    ----------
    .. [1] Gousseau and Roueff (2005), "A geometrical a priori for capturing the regularity of
       images", eq. 7 and 10.

    Examples
    --------
    >>> from leafwave.sdl import edge_probability, sdl_threshold
    >>> q = edge_probability(alpha=2.8, C=1, octave=8)
    >>> sdl_threshold([0.1, 0.3, -0.6], level=1, sigma=0.2, q=q).round(2)
    array([ 0.  ,  0.25, -0.52])
    """
    x, sigma = np.asarray(x), checked_number("sigma", sigma, positive=True)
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
    whole_shape: tuple[int, ...] | None = None,
    *,
    wavelet: str = "db3",
    levels: int = 4,
    translation_invariant: bool = False,
    alpha: float | None = None,
    C: float | None = None,
) -> tuple[np.ndarray, dict[str, float]]:
    """Threshold with (alpha, C). Whichever is not given is estimated from the noisy image.

    Octaves count from the whole image's size, which is `whole_shape` if `image` is a tile.
    """
    basis = Basis(wavelet, levels, translation_invariant)
    alpha, C = _scaling(image, noise, alpha, C)
    estimate = basis.shrink(image, noise, sdl_rule(alpha, C, whole_shape or image.shape))
    return estimate, {"alpha": alpha, "C": C}


def fit_whole(image: np.ndarray, noise: Noise, **options: Any) -> dict[str, Any]:
    """The arguments that give every tile the one fit to the whole image."""
    alpha, C = _scaling(image, noise, options.get("alpha"), options.get("C"))
    return {"alpha": alpha, "C": C, "whole_shape": image.shape}


def _scaling(
    image: np.ndarray, noise: Noise, alpha: float | None, C: float | None
) -> tuple[float, float]:
    alpha = None if alpha is None else checked_number("alpha", alpha)
    C = None if C is None else checked_number("C", C, positive=True)
    if alpha is not None and alpha > ALPHA_BOUNDS[1]:
        raise InputError(f"alpha must be at most {ALPHA_BOUNDS[1]:g}, not {alpha:g}")
    if alpha is not None and C is not None:
        return alpha, C
    contrast = Contrast(level_energies(image / GREY_RANGE), noise.sigma / GREY_RANGE)
    if alpha is None and C is None:
        return contrast.minimum()
    alphas, Cs = np.broadcast_arrays(
        np.linspace(*ALPHA_BOUNDS, _LINE_STEPS) if alpha is None else alpha,
        np.exp(np.linspace(*LOG_C_BOUNDS, _LINE_STEPS)) if C is None else C,
    )
    best = np.argmin(contrast(alphas, Cs))
    return float(alphas[best]), float(Cs[best])
