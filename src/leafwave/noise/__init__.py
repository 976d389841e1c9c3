"""Additive noise: what a denoiser is told about it, and how to draw it."""

from dataclasses import dataclass

import numpy as np

from leafwave.arrays import tiled
from leafwave.errors import unknown

__all__ = ["Noise", "draw"]

KINDS = ("gaussian", "uniform", "laplacian", "correlated", "striped")
_BLUR_PIXELS = 1.0
_STRIPE_SHARE = 0.8


@dataclass(frozen=True)
class Noise:
    """A description of additive noise: by its level alone if it is white, or else by a sample.

    Parameters
    ----------
    sigma : float
        The standard deviation.
    sample : ndarray, optional
        An image of the noise, with a mean of zero and that deviation. ``Noise.like(image)`` sets
        both from a measured one. Without it, the noise is white and Gaussian.
    is_unknown : bool
        Whether `sigma` is only a rough level, and a blind method must find the rest.

    References
    ----------
    .. [1] leafwave's manual, docs/api.md, "Other noise".

    Examples
    --------
    >>> import numpy as np
    >>> from leafwave.noise import Noise
    >>> Noise.like(np.array([[7, 13], [13, 7]])).sigma
    3.0
    """

    sigma: float
    sample: np.ndarray | None = None
    is_unknown: bool = False

    @classmethod
    def like(cls, sample: np.ndarray, sigma: float | None = None) -> "Noise":
        """Noise like a measured sample, rescaled to `sigma` if that is given."""
        centred = sample - sample.mean(dtype=float)
        measured = cls(float(centred.std()), centred)
        if sigma is None or not measured.sigma:
            return measured
        return measured.scaled(sigma / measured.sigma)

    def scaled(self, factor: float) -> "Noise":
        sample = None if self.sample is None else self.sample * factor
        return Noise(self.sigma * factor, sample, self.is_unknown)

    def field(self, shape: tuple[int, ...]) -> np.ndarray:
        """One fixed realisation: the sample, cropped or tiled, or seeded white noise."""
        if self.sample is None:
            # Not a seed that users pick for their own noise: a probe must be independent of it.
            return np.random.default_rng([0x1EAF, 0x3A7E]).normal(0, self.sigma, shape)
        return tiled(self.sample, shape)


def draw(kind: str, shape: tuple[int, ...], sigma: float, rng: np.random.Generator) -> np.ndarray:
    """Draw an image of noise with a mean of zero.

    Parameters
    ----------
    kind : {"gaussian", "uniform", "laplacian", "correlated", "striped"}
        The first three are white. "correlated" is white noise under a Gaussian blur of one pixel.
        "striped" has 80% of its variance in an offset for each column, and the rest is white.
    shape : (int, int)
        The height and width.
    sigma : float
        The standard deviation.
    rng : numpy.random.Generator

    Returns
    -------
    ndarray

    References
    ----------
    .. [1] leafwave's manual, docs/beyond.md, "Other noise".

    Examples
    --------
    >>> import numpy as np
    >>> from leafwave.noise import draw
    >>> round(draw("correlated", (256, 256), 10, np.random.default_rng(0)).std())
    10
    """
    match kind:
        case "gaussian":
            return rng.normal(0, sigma, shape)
        case "uniform":
            return rng.uniform(-1, 1, shape) * sigma * np.sqrt(3)
        case "laplacian":
            return rng.laplace(0, sigma / np.sqrt(2), shape)
        case "correlated":
            squared_frequency = np.add.outer(*(np.fft.fftfreq(n) ** 2 for n in shape))
            gain = np.exp(-2 * (np.pi * _BLUR_PIXELS) ** 2 * squared_frequency)
            gain /= np.sqrt(np.mean(gain**2))
            return np.fft.ifft2(gain * np.fft.fft2(rng.normal(0, sigma, shape))).real
        case "striped":
            stripes = rng.normal(0, sigma * np.sqrt(_STRIPE_SHARE), shape[-1])
            return stripes + rng.normal(0, sigma * np.sqrt(1 - _STRIPE_SHARE), shape)
    raise unknown("noise", kind, KINDS)
