"""Orthogonal wavelet shrinkage on a periodic image, decimated or translation invariant.

Level 1 is the finest. Filters have unit norm, so white noise keeps its sigma in every band.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pywt

from leafwave.errors import InputError
from leafwave.noise import Noise

MAX_LEVELS = 10

# (band, level, the band's noise sigma) -> the estimate of the band
Rule = Callable[[np.ndarray, int, float], np.ndarray]


class Coefficients(NamedTuple):
    approximation: np.ndarray
    details: list[list[np.ndarray]]  # finest first; horizontal, vertical, diagonal


def _is_orthogonal(name: str) -> bool:
    if name not in pywt.wavelist(kind="discrete"):
        return False
    wavelet = pywt.Wavelet(name)
    # "dmey" is declared orthogonal, but its truncated filter does not reconstruct.
    return wavelet.orthogonal and abs(np.linalg.norm(wavelet.dec_lo) - 1) < 1e-8


class Basis:
    """A wavelet transform. The translation-invariant one averages over every circular shift."""

    def __init__(self, wavelet: str, levels: int, translation_invariant: bool = False) -> None:
        if not _is_orthogonal(wavelet):
            raise InputError(f"{wavelet!r} is no orthogonal wavelet; try 'haar', 'db3' or 'sym8'")
        if not isinstance(levels, int | np.integer) or not 1 <= levels <= MAX_LEVELS:
            raise InputError(f"levels must be a whole number from 1 to {MAX_LEVELS}, not {levels}")
        self.wavelet = pywt.Wavelet(wavelet)
        self.levels = levels
        self.translation_invariant = translation_invariant

    def analyse(self, image: np.ndarray) -> Coefficients:
        """Sides that 2^levels does not divide are first extended by reflection."""
        extension = [(0, -side % 2**self.levels) for side in image.shape]
        approximation = np.pad(np.asarray(image, float), extension, "symmetric")
        details = []
        for level in range(self.levels):
            if self.translation_invariant:
                from leafwave.transforms.undecimated import split

                approximation, *bands = split(approximation, self._filters, 2**level)
            else:
                approximation, bands = pywt.dwt2(approximation, self.wavelet, "periodization")
            details.append(list(bands))
        return Coefficients(approximation, details)

    def synthesise(self, coefficients: Coefficients, shape: tuple[int, ...]) -> np.ndarray:
        image = coefficients.approximation
        for level, bands in reversed(list(enumerate(coefficients.details))):
            if self.translation_invariant:
                from leafwave.transforms.undecimated import merge

                image = merge((image, *bands), self._filters, 2**level)
            else:
                image = pywt.idwt2((image, bands), self.wavelet, "periodization")
        return image[: shape[0], : shape[1]]

    def shrink(self, image: np.ndarray, noise: Noise, rule: Rule) -> np.ndarray:
        """Apply `rule` to every detail band, and keep the approximation."""
        sigmas = self.band_sigmas(noise, image.shape)
        coefficients = self.analyse(image)
        for level, bands in enumerate(coefficients.details, 1):
            for index, sigma in enumerate(sigmas[level - 1]):
                bands[index] = rule(bands[index], level, sigma)
        return self.synthesise(coefficients, image.shape)

    def band_sigmas(self, noise: Noise, shape: tuple[int, ...]) -> np.ndarray:
        if noise.sample is None:
            return np.full((self.levels, 3), noise.sigma)
        details = self.analyse(noise.field(shape)).details
        sigmas = np.sqrt([[np.mean(band**2) for band in bands] for bands in details])
        # Pure stripes leave some bands without noise, and the rules divide by sigma.
        return np.maximum(sigmas, 1e-6 * noise.sigma)

    @property
    def _filters(self) -> np.ndarray:
        return np.array([self.wavelet.dec_lo, self.wavelet.dec_hi])
