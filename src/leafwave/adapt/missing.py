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

    Deep in a hole the filling gets noise like the rest, or a method would take the noise along
    its rim for detail.
    """
    if not np.isnan(plane.min()):
        return None
    missing = np.isnan(plane)
    if noise.sample is None:
        added = np.random.default_rng([0x1EAF, 0xF111, seed]).normal(0, noise.sigma, missing.sum())
    else:
        added = noise.field(plane.shape)[missing]
    known = (~missing).astype(np.float32)
    means = _local_means(np.where(missing, 0, plane), known)
    plane[missing] = means[missing] + (1 - _blurred(known)[missing]) * added
    return missing


def _local_means(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The mean of the known pixels around each, over a wider area where less than one is near."""
    sums, counts = _blurred(sums), _blurred(counts)
    if counts.min() >= 1 or counts.size == 1:
        return sums / np.maximum(counts, 1e-30)
    wider = _local_means(4 * sums[::2, ::2], 4 * counts[::2, ::2]).repeat(2, 0).repeat(2, 1)
    shortfall = np.maximum(1 - counts, 0)
    sums += shortfall * _blurred(wider)[: len(sums), : sums.shape[1]]
    return sums / (counts + shortfall)


def _blurred(plane: np.ndarray) -> np.ndarray:
    padded = np.pad(plane / 16, 1, "edge")
    down = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    return down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
