"""The contrast estimator of (alpha, C): section 3 of Gousseau and Roueff (2005).

Level l = 1 is the finest, and j = n - l is the paper's octave, with n = log2(HW) / 2. A
coefficient is at most M_l = M 2^(l-1), for a grey range M. (The paper prints M 2^(j-1), which
grows towards the pixel size and gives a negative alpha.) Everything here is in units of M.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pywt
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from leafwave.arrays import checked_plane
from leafwave.errors import checked_number
from leafwave.leaves.cutoff import CUTOFF

WAVELET = "db3"
# Far wider than 2..3, so that the bounds do not decide whether photographs fall in that range.
ALPHA_BOUNDS = (0.0, 5.0)
LOG_C_BOUNDS = (-25.0, 8.0)


class Energies(NamedTuple):
    """The mean square and number of detail coefficients at levels 1, 2, ..., and the image size."""

    mean_squares: np.ndarray
    counts: np.ndarray
    shape: tuple[int, ...]

    @property
    def levels(self) -> np.ndarray:
        return np.arange(1, len(self.counts) + 1)


@dataclass(frozen=True)
class Scaling:
    """What `estimate_scaling` returns.

    Attributes
    ----------
    alpha, C : float
        The model's exponent and constant.
    sigma : float
        The noise in the grey image that was measured, in its units.
    levels, variances, fitted, used : ndarray
        For each wavelet level, from 1 (the finest): the variance of its coefficients and the
        model's, both in the image's units, and whether the paper's estimator uses it.
    interval : (float, float) or None
        A 90% interval for alpha, from the calibrated estimator alone.

    Methods
    -------
    smoothness(p=2)
        The Besov smoothness in L^p that alpha stands for.
    """

    alpha: float
    C: float
    sigma: float
    levels: np.ndarray
    variances: np.ndarray
    fitted: np.ndarray
    used: np.ndarray
    interval: tuple[float, float] | None = None

    def smoothness(self, p: float = 2) -> float:
        """The Besov smoothness in L^p that alpha stands for: (3 - alpha) / p, and 0 past alpha 3.

        By eq. 2, E|I(x) - I(0)|^p grows as |x|^(3 - alpha). So the model lies in the Besov spaces
        of every smaller smoothness s. An image with sharp edges has at most 1 / p.
        """
        return max(3 - self.alpha, 0) / checked_number("p", p, positive=True)


def octaves(shape: tuple[int, ...]) -> float:
    return float(np.log2(shape[0] * shape[1]) / 2)


def detail_coefficients(image: np.ndarray) -> list[np.ndarray]:
    """The three orientations of each level, with symmetric boundaries, down to 4 pixels a side."""
    details = []
    for _ in range(max(int(np.log2(min(image.shape))) - 2, 2)):
        image, bands = pywt.dwt2(image, WAVELET, "symmetric")
        details.append(np.stack(bands))
    return details


def level_energies(image: ArrayLike) -> Energies:
    """Measure the mean square of an image's wavelet coefficients, level by level.

    The wavelet is Daubechies' of order 3, with mirrored borders. The orientations are pooled.

    Parameters
    ----------
    image : array_like
        One grey image. For `Contrast`, divide it by its grey range M.

    Returns
    -------
    Energies
        `mean_squares` and `counts` of coefficients at each of `levels`, from 1 (the finest).

    References
    ----------
    .. [1] Gousseau and Roueff (2005), "A geometrical a priori for capturing the regularity of
       images", section 3.

    Examples
    --------
    >>> import numpy as np
    >>> from leafwave.sdl import level_energies
    >>> noise = np.random.default_rng(0).normal(0, 1, (256, 256))
    >>> level_energies(noise).mean_squares[:2].round(1)  # white noise is the same at each level
    array([1., 1.])
    """
    image = checked_plane(image)
    details = detail_coefficients(image)
    mean_squares = np.array([np.mean(np.square(level)) for level in details])
    return Energies(mean_squares, np.array([level.size for level in details]), image.shape)


def levels_used(energies: Energies, cutoff: tuple[int, int]) -> np.ndarray:
    """Levels cutoff[0] to n - cutoff[1]. A small image adds finer levels, so as to keep three."""
    last = min(max(int(octaves(energies.shape)) - cutoff[1], 3), len(energies.counts))
    return (energies.levels >= min(cutoff[0], last - 2)) & (energies.levels <= last)


def edge_probability(alpha: ArrayLike, C: ArrayLike, octave: ArrayLike) -> np.ndarray:
    """The prior's chance that a wavelet coefficient is not zero, because it straddles an edge.

    Parameters
    ----------
    alpha, C : array_like
        The model's exponent and constant.
    octave : array_like
        The paper's j, which is 0 for the whole image. In an image of 2^n pixels a side, the
        wavelet level l is octave n - l.

    Returns
    -------
    ndarray
        q = 1 - p = C 2^(-j (3 - alpha)). This approximation can pass 1 at coarse octaves.

    References
    ----------
    .. [1] Gousseau and Roueff (2005), "A geometrical a priori for capturing the regularity of
       images", eq. 2 and 4.

    Examples
    --------
    >>> from leafwave.sdl import edge_probability
    >>> edge_probability(2.5, 1, [4, 6, 8])
    array([0.25  , 0.125 , 0.0625])
    """
    return np.multiply(C, np.exp2(np.multiply(octave, np.subtract(alpha, 3))))


class Contrast:
    """How badly each (alpha, C) explains the variances of an image's wavelet coefficients.

    Calling it with alpha and C, which may be arrays, gives the mean over the coefficients x of
    x^2 / v + log v, where v is the model's variance at x's level. The noise is assumed white.

    Parameters
    ----------
    energies : Energies
        From `level_energies`, of the noisy image divided by its grey range M.
    sigma : float
        The noise's standard deviation, also divided by M.
    cutoff : (int, int)
        (a, b) uses levels a to n - b of an image of 2^n pixels a side. The paper gives no value;
        the default was chosen to match its bias of +0.1.

    Methods
    -------
    minimum()
        The estimate (alpha, C).
    descend(start=None)
        The points (alpha, C) that the search for the minimum visits.
    variances(alpha, C)
        The model's variance v at each level.

    References
    ----------
    .. [1] Gousseau and Roueff (2005), "A geometrical a priori for capturing the regularity of
       images", eq. 5.

    Examples
    --------
    >>> import leafwave
    >>> from leafwave.sdl import Contrast, level_energies
    >>> contrast = Contrast(level_energies(leafwave.dead_leaves(512, 2.8, seed=0)), sigma=0)
    >>> alpha, C = contrast.minimum()
    >>> round(alpha, 1), bool(contrast(alpha, C) < contrast(2.5, C))
    (2.9, True)
    """

    def __init__(self, energies: Energies, sigma: float, cutoff: tuple[int, int] = CUTOFF) -> None:
        self.energies = energies
        self.sigma = checked_number("sigma", sigma)
        self.used = levels_used(energies, cutoff)
        self._octaves = octaves(energies.shape) - energies.levels
        self._weights = energies.counts * self.used / np.sum(energies.counts * self.used)

    def variances(self, alpha: ArrayLike, C: ArrayLike) -> np.ndarray:
        """v_l = q_l M_l^2 / 6 + sigma^2, with the levels on a new last axis."""
        q = edge_probability(np.expand_dims(alpha, -1), np.expand_dims(C, -1), self._octaves)
        return q * 4.0 ** (self.energies.levels - 1) / 6 + self.sigma**2

    def __call__(self, alpha: ArrayLike, C: ArrayLike) -> np.ndarray:
        v = self.variances(alpha, C)
        return np.sum(self._weights * (self.energies.mean_squares / v + np.log(v)), axis=-1)

    def descend(self, start: tuple[float, float] | None = None) -> np.ndarray:
        """The (alpha, C) that a bounded quasi-Newton descent visits; the last is the estimate.

        It starts by default from the best point of a coarse grid, since the contrast is flat
        wherever the model's variance is far below the noise.
        """
        if start is None:
            alphas, log_cs = np.linspace(*ALPHA_BOUNDS, 11), np.linspace(*LOG_C_BOUNDS, 34)
            grid = self(alphas[:, None], np.exp(log_cs))
            row, column = np.unravel_index(np.argmin(grid), grid.shape)
            start = alphas[row], np.exp(log_cs[column])
        path = [np.array([start[0], np.log(start[1])])]
        minimize(
            self._value_and_gradient,
            path[0],
            jac=True,
            bounds=[ALPHA_BOUNDS, LOG_C_BOUNDS],
            callback=lambda point: path.append(point.copy()),
            options={"ftol": 1e-15, "gtol": 1e-10},
        )
        return np.array([(alpha, np.exp(log_c)) for alpha, log_c in path])

    def minimum(self) -> tuple[float, float]:
        alpha, C = self.descend()[-1]
        return float(alpha), float(C)

    def _value_and_gradient(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        alpha, C = point[0], np.exp(point[1])
        v = self.variances(alpha, C)
        by_log_q = self._weights * (1 - self.energies.mean_squares / v) * (1 - self.sigma**2 / v)
        gradient = np.array([np.log(2) * np.sum(by_log_q * self._octaves), by_log_q.sum()])
        return float(self(alpha, C)), gradient


def paper_scaling(image: np.ndarray, sigma: float, data_range: float) -> Scaling:
    """The paper's estimate for a grey image."""
    energies = level_energies(image / data_range)
    contrast = Contrast(energies, sigma / data_range)
    alpha, C = contrast.minimum()
    observed, fitted = energies.mean_squares, contrast.variances(alpha, C)
    unit = data_range**2
    return Scaling(alpha, C, sigma, energies.levels, unit * observed, unit * fitted, contrast.used)
