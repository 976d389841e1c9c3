"""Criteria that judge an estimate by the noise that it removed, without the clean image."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.special import ndtr

from leafwave.arrays import sample_of_tiles
from leafwave.errors import InputError
from leafwave.noise import Noise
from leafwave.svr.grid import PAIR_REACH, Point

BINS = 16
_RANGE_IN_SIGMAS = 4
_PSEUDO_COUNT = 0.5
_PROBE_STEP = 0.1
# Up to 512x512, a search sees the whole image.
MOST_PIXELS_SEARCHED = 2**18


def pair_histogram(field: np.ndarray, sigma: float, reach: int) -> np.ndarray:
    """Counts of pairs up to `reach` apart in a row or column; the edge bins hold the tails."""
    position = field * np.float32(BINS / (2 * _RANGE_IN_SIGMAS * sigma)) + BINS / 2
    bins = np.clip(position, 0, BINS - 1).astype(np.uint8)
    counts = np.zeros(BINS**2)
    for lag in range(1, reach + 1):
        for pairs in (bins[:, :-lag] * BINS + bins[:, lag:], bins[:-lag] * BINS + bins[lag:]):
            counts += np.bincount(pairs.ravel(), minlength=BINS**2)
    return counts


class Divergence:
    """The paper's criterion: KL(removed noise || true noise) on pairs of pixels, in nats.

    Adjacent pairs alone miss the mid-frequency detail that wide kernels remove.
    """

    def __init__(self, noise: Noise, reach: int = PAIR_REACH) -> None:
        if reach not in range(1, 9):
            raise InputError(f"pair_reach must be a whole number from 1 to 8, not {reach!r}")
        self.sigma, self.reach = noise.sigma, int(reach)
        if noise.sample is None:
            edges = np.linspace(-_RANGE_IN_SIGMAS, _RANGE_IN_SIGMAS, BINS + 1)[1:-1]
            marginal = np.diff(ndtr(edges), prepend=0, append=1)
            self.expected = np.outer(marginal, marginal).ravel()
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
