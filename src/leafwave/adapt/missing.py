"""Missing pixels, which are NaN: filled while a method runs, and then put back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from leafwave.noise import Noise


@contextmanager
def filled(channels: Sequence[np.ndarray], noises: Sequence[Noise]) -> Iterator[None]:
    """Within the block, the channels have no missing pixel."""
    holes = [fill(*pair, seed) for seed, pair in enumerate(zip(channels, noises, strict=True))]
    yield
    for channel, missing in zip(channels, holes, strict=True):
        if missing is not None:
            channel[missing] = np.nan


def fill(plane: np.ndarray, noise: Noise, seed: int = 0) -> np.ndarray | None:
    """In place, continue the plane into its holes. Returns where they were, if it had any.

    The filling gets noise like the rest, or a method would take its neighbours' noise for detail.
    """
    if not np.isnan(plane.min()):
        return None
    missing = np.isnan(plane)
    if noise.sample is None:
        added = np.random.default_rng([0x1EAF, 0xF111, seed]).normal(0, noise.sigma, missing.sum())
    else:
        added = noise.field(plane.shape)[missing]
    plane[missing] = _local_means(plane)[missing] + added
    return missing


def _local_means(plane: np.ndarray) -> np.ndarray:
    """Each pixel's mean over its known neighbours, from coarser scales where it has none."""
    known = ~np.isnan(plane)
    weights = _blurred(known.astype(np.float32))
    means = _blurred(np.where(known, plane, 0))
    np.divide(means, weights, out=means, where=weights > 0)
    if not weights.all() and known.any():
        far = weights == 0
        means[far] = np.nan
        coarse = _local_means(means[::2, ::2]).repeat(2, axis=0).repeat(2, axis=1)
        means[far] = _blurred(coarse)[: len(plane), : plane.shape[1]][far]
    return means


def _blurred(plane: np.ndarray) -> np.ndarray:
    padded = np.pad(plane / 16, 1, "edge")
    down = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    return down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
