"""Poisson-Gaussian noise: value = offset + gain * Poisson(count) + N(0, sigma^2)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# Above this many counts, E[stabilise] = 2 sqrt(count + 1/8 + s^2) to within 0.001 counts.
_TABULATED_COUNTS = 100


@dataclass(frozen=True)
class PoissonGaussian:
    gain: float
    sigma: float
    offset: float = 0.0

    def draw(self, clean: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A noisy observation of `clean`."""
        counts = rng.poisson(np.maximum(clean - self.offset, 0) / self.gain)
        return self.offset + self.gain * counts + rng.normal(0, self.sigma, clean.shape)

    def stabilise(self, values: np.ndarray) -> np.ndarray:
        """The generalised Anscombe transform, after which the noise has a variance near 1."""
        counts = (values - self.offset) / self.gain
        return 2 * np.sqrt(np.maximum(counts + 3 / 8 + (self.sigma / self.gain) ** 2, 0))

    def invert(self, stabilised: np.ndarray) -> np.ndarray:
        """The exact unbiased inverse: the clean value whose transform has this expectation."""
        expected, correction = self._corrections
        counts = self._asymptotic_counts(np.maximum(stabilised, expected[0]))
        counts += np.interp(stabilised, expected, correction)
        return self.offset + self.gain * counts

    def _asymptotic_counts(self, stabilised: np.ndarray) -> np.ndarray:
        return (stabilised / 2) ** 2 - 1 / 8 - (self.sigma / self.gain) ** 2

    @cached_property
    def _corrections(self) -> tuple[np.ndarray, np.ndarray]:
        """E[stabilise] on a grid of mean counts, and the asymptotic inverse's error there."""
        from scipy.special import gammaln, xlogy  # slow to import, and seldom needed

        means = np.linspace(0, np.sqrt(_TABULATED_COUNTS), 400)[:, None] ** 2
        counts = np.arange(2 * _TABULATED_COUNTS)
        poisson = np.exp(xlogy(counts, means) - means - gammaln(counts + 1))
        read = np.linspace(-7, 7, 1401)
        values = self.offset + self.gain * counts[:, None] + self.sigma * read
        given_count = np.average(self.stabilise(values), axis=1, weights=np.exp(-(read**2) / 2))
        expected = poisson @ given_count
        return expected, means[:, 0] - self._asymptotic_counts(expected)
