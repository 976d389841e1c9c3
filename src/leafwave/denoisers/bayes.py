"""The two marginal Bayesian baselines of Laparra et al. (2008)."""

import numpy as np
from scipy.special import gammaincc, gammaln

from leafwave.denoisers.posterior import UPPER_EDGES, posterior_mean
from leafwave.noise import Noise
from leafwave.transforms.wavelet import Basis

_EXPONENTS = np.geomspace(2, 0.2, 200)
_KURTOSES = np.exp(gammaln(1 / _EXPONENTS) + gammaln(5 / _EXPONENTS) - 2 * gammaln(3 / _EXPONENTS))


def jeffreys_rule(x: np.ndarray, sigma: float) -> np.ndarray:
    """max(x^2 - 3 sigma^2, 0) / x."""
    return x * (1 - 3 * sigma**2 / np.maximum(x * x, 3 * sigma**2))


def fit_laplacian(band: np.ndarray, sigma: float) -> tuple[float, float]:
    """Scale s, in sigmas, and exponent p of the prior exp(-|w/s|^p), from variance and kurtosis."""
    squares = np.square(band / sigma)
    variance = max(squares.mean() - 1, 1e-4)
    fourth_moment = np.mean(squares * squares) - 6 * variance - 3
    exponent = np.interp(fourth_moment / variance**2, _KURTOSES, _EXPONENTS)
    return np.sqrt(variance * np.exp(gammaln(1 / exponent) - gammaln(3 / exponent))), exponent


def laplacian_rule(band: np.ndarray, sigma: float) -> np.ndarray:
    scale, exponent = fit_laplacian(band, sigma)
    beyond = gammaincc(1 / exponent, (UPPER_EDGES / scale) ** exponent)
    # Rounding can lose a very wide prior's mass, and a floor keeps outliers possible.
    side = np.maximum(-np.diff(beyond) / 2, 1e-30)
    return posterior_mean(band, sigma, np.concatenate([side[::-1], [1 - beyond[0]], side]))


def bayes_gauss(
    image: np.ndarray,
    noise: Noise,
    *,
    wavelet: str = "sym8",
    levels: int = 4,
    translation_invariant: bool = False,
) -> np.ndarray:
    """A Gaussian prior whose variance has Jeffreys' prior (Figueiredo and Nowak 2001)."""
    basis = Basis(wavelet, levels, translation_invariant)
    return basis.shrink(image, noise, lambda x, _, sigma: jeffreys_rule(x, sigma))


def bayes_laplace(
    image: np.ndarray,
    noise: Noise,
    *,
    wavelet: str = "sym8",
    levels: int = 4,
    translation_invariant: bool = False,
) -> np.ndarray:
    """The posterior mean under a generalised Laplacian fitted to each band (Simoncelli 1999)."""
    basis = Basis(wavelet, levels, translation_invariant)
    return basis.shrink(image, noise, lambda x, _, sigma: laplacian_rule(x, sigma))
