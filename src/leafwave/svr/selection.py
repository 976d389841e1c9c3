"""Criteria that judge an estimate by the noise that it removed, without the clean image."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.special import ndtr

from leafwave.arrays import checked_plane, sample_of_tiles
from leafwave.errors import InputError, checked_number
from leafwave.noise import Noise
from leafwave.svr.grid import PAIR_REACH, Point

BINS = 16
_RANGE_IN_SIGMAS = 4
_PSEUDO_COUNT = 0.5
_PROBE_STEP = 0.1
# Up to 512x512, a search sees the whole image.
MOST_PIXELS_SEARCHED = 2**18


def pair_histogram(field: np.ndarray, sigma: float, reach: int) -> np.ndarray:
    """Count the pairs of values that nearby pixels take.

    Parameters
    ----------
    field : ndarray
        A grey image of noise.
    sigma : float
        Each value falls in one of 16 bins from -4 to 4 sigma. The outer bins hold the tails.
    reach : int
        Pairs are up to this many pixels apart, in a row or a column.

    Returns
    -------
    ndarray
        16x16 counts, by the first pixel's bin and the second's.

    References
    ----------
    .. [1] Laparra, Gutiérrez, Camps-Valls and Malo (2008), "Recovering wavelet relations using SVM
       for image denoising", section 3.

    Examples
    --------
    >>> import numpy as np
    >>> from leafwave import svr
    >>> int(svr.pair_histogram(np.zeros((3, 3)), sigma=1, reach=1)[8, 8])
    12
    """
    field = checked_plane(field, "the noise")
    position = field * np.float32(BINS / (2 * _RANGE_IN_SIGMAS * sigma)) + BINS / 2
    bins = np.clip(position, 0, BINS - 1).astype(np.uint8)
    counts = np.zeros(BINS**2)
    for lag in range(1, reach + 1):
        for pairs in (bins[:, :-lag] * BINS + bins[:, lag:], bins[:-lag] * BINS + bins[lag:]):
            counts += np.bincount(pairs.ravel(), minlength=BINS**2)
    return counts.reshape(BINS, BINS)


class Divergence:
    """How unlike the true noise some removed noise is: the Kullback-Leibler divergence (KLD).

    Calling it with the noisy image less an estimate gives sum p log(p / q), in nats. Here p is the
    `pair_histogram` of that difference and q that of the true noise, each with half a count added
    to every bin. It is near 0 if the two agree, and needs no clean image.

    Parameters
    ----------
    noise : leafwave.noise.Noise
        The true noise.
    reach : int
        As in `pair_histogram`, from 1 to 8. The paper gives no value, and the default was chosen
        to match its Table 2. Adjacent pairs alone miss the detail that wide kernels remove.

    References
    ----------
    .. [1] Laparra, Gutiérrez, Camps-Valls and Malo (2008), "Recovering wavelet relations using SVM
       for image denoising", eq. 2.

    Examples
    --------
    >>> import numpy as np
    >>> import leafwave
    >>> kld = leafwave.svr.Divergence(leafwave.noise.Noise(20))
    >>> noise = np.random.default_rng(0).normal(0, 20, (256, 256))
    >>> round(kld(noise), 2), round(kld(noise / 2), 2)
    (0.0, 0.59)
    """

    def __init__(self, noise: Noise, reach: int = PAIR_REACH) -> None:
        if reach not in range(1, 9):
            raise InputError(f"pair_reach must be a whole number from 1 to 8, not {reach!r}")
        self.sigma, self.reach = checked_number("sigma", noise.sigma, positive=True), int(reach)
        if noise.sample is None:
            edges = np.linspace(-_RANGE_IN_SIGMAS, _RANGE_IN_SIGMAS, BINS + 1)[1:-1]
            marginal = np.diff(ndtr(edges), prepend=0, append=1)
            self.expected = np.outer(marginal, marginal)
        else:
            counts = pair_histogram(noise.sample, self.sigma, self.reach)
            self.expected = counts / counts.sum()

    def __call__(self, removed: np.ndarray) -> float:
        counts = pair_histogram(removed, self.sigma, self.reach)
        p, q = counts + _PSEUDO_COUNT, counts.sum() * self.expected + _PSEUDO_COUNT
        return float(np.sum(p * np.log(p / q)) / p.sum())


def variance_mismatch(removed: np.ndarray, noise: Noise) -> float:
    return abs(float(np.mean(np.square(removed), dtype=float)) / noise.sigma**2 - 1)


def with_noise_overlap(
    search: Callable[[np.ndarray], Iterator[tuple[Point, np.ndarray]]],
    image: np.ndarray,
    noise: Noise,
) -> Iterator[tuple[Point, np.ndarray, float]]:
    """The search, with an estimate of E[removed noise x true noise] at each point.

    By Stein's lemma that is a divergence, which a second search on a perturbed image measures.
    """
    # Turned half a turn, a noise sample keeps its spectrum but cannot be the image's own noise.
    probe = noise.field(image.shape)[::-1, ::-1]
    perturbed = search(image + _PROBE_STEP * probe)
    normaliser = noise.sigma**2 / (_PROBE_STEP * np.sum(probe**2))
    for (point, removed), (_, moved) in zip(search(image), perturbed, strict=True):
        yield point, removed, float(np.sum(probe * (moved - removed)) * normaliser)


def stein_risk(removed: np.ndarray, overlap: float, noise: Noise) -> float:
    """SURE: an unbiased estimate of the mean squared error."""
    return float(np.mean(np.square(removed), dtype=float)) - 2 * overlap + noise.sigma**2


def narrowed_on_sample(
    denoiser: Callable[..., Any], image: np.ndarray, noise: Noise, **options: Any
) -> dict[str, Any]:
    """For a large image, the one-point grid that `denoiser` picks on a sample of tiles."""
    if image.size <= MOST_PIXELS_SEARCHED:
        return {}
    _, chosen = denoiser(sample_of_tiles(image), noise, **options)
    return {"taus": [chosen["tau"]], "widths": [chosen["width"]], "penalties": [chosen["C"]]}
