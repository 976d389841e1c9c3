"""Wavelet thresholding: hard, soft, and soft with a threshold chosen in each band by SURE."""

import numpy as np

from leafwave.errors import checked_number
from leafwave.noise import Noise
from leafwave.transforms.wavelet import Basis


def hard_threshold(x: np.ndarray, threshold: float) -> np.ndarray:
    return x * (np.abs(x) > threshold)


def soft_threshold(x: np.ndarray, threshold: float) -> np.ndarray:
    return x - np.clip(x, -threshold, threshold)


def sure_threshold(band: np.ndarray, sigma: float) -> float:
    """The soft threshold with the least Stein's unbiased risk estimate (SureShrink).

    SURE is too noisy in a band that is nearly all noise, which gets the universal threshold.
    """
    squares = np.sort(np.square(band / sigma), axis=None)
    count = squares.size
    universal = 2 * np.log(count)
    if squares.mean() - 1 <= np.log2(count) ** 1.5 / np.sqrt(count):
        return sigma * np.sqrt(universal)
    squares = np.concatenate([[0], squares[squares <= universal]])
    below = np.arange(squares.size)
    risk = np.cumsum(squares) + (count - below) * squares - 2 * below
    return sigma * np.sqrt(squares[np.argmin(risk)])


def hard(
    image: np.ndarray,
    noise: Noise,
    *,
    wavelet: str = "sym8",
    levels: int = 4,
    translation_invariant: bool = False,
    threshold: float = 3.0,
) -> np.ndarray:
    """Zero the coefficients within `threshold` sigmas of zero."""
    factor = checked_number("threshold", threshold)
    basis = Basis(wavelet, levels, translation_invariant)
    return basis.shrink(image, noise, lambda x, _, sigma: hard_threshold(x, factor * sigma))


def soft(
    image: np.ndarray,
    noise: Noise,
    *,
    wavelet: str = "sym8",
    levels: int = 4,
    translation_invariant: bool = False,
    threshold: float = 1.2,
) -> np.ndarray:
    """Move every coefficient `threshold` sigmas towards zero."""
    factor = checked_number("threshold", threshold)
    basis = Basis(wavelet, levels, translation_invariant)
    return basis.shrink(image, noise, lambda x, _, sigma: soft_threshold(x, factor * sigma))


def sure(
    image: np.ndarray,
    noise: Noise,
    *,
    wavelet: str = "db3",
    levels: int = 4,
    translation_invariant: bool = False,
) -> np.ndarray:
    """Multi-level SURE soft thresholding (Donoho and Johnstone 1995)."""
    basis = Basis(wavelet, levels, translation_invariant)
    return basis.shrink(image, noise, lambda x, _, s: soft_threshold(x, sure_threshold(x, s)))
