"""Two corrections for where leafnet's simulated cameras differ from real ones."""

from collections.abc import Callable

import numpy as np

from leafwave.noise import Noise


def tempered(
    found: np.ndarray,
    planes: np.ndarray,
    for_white_noise: Callable[[np.ndarray, Noise], np.ndarray],
) -> np.ndarray:
    """The correlated noise that a blind network `found` in `planes`, corrected.

    Noise lifts simulated shadows more than real ones, so little darkening is allowed. And one
    channel does not show how much noise is coarse. Averaging 2x2 pixels makes the noise nearly
    white, and the network for white noise then gives a second opinion.
    """
    if len(planes) == 1 and min(planes.shape[1:]) >= 32:
        small, noise = _halved(planes), _halved(found)
        opinion = small - for_white_noise(small, Noise(1.15 * float(noise.std()) + 1e-9)) - noise
        found = found + _doubled(opinion - _local_mean(opinion), found.shape) / 2
    return found - 0.8 * np.maximum(_local_mean(found), 0)


def _local_mean(planes: np.ndarray) -> np.ndarray:
    """A Gaussian blur of 11 pixels, by way of every eighth."""
    down, along = (
        np.exp(-((np.arange(side)[:, None] - np.arange(0, side, 8)) ** 2) / 128, dtype=np.float32)
        for side in planes.shape[1:]
    )
    down[down < 1e-6], along[along < 1e-6] = 0, 0  # subnormal numbers are slow
    means = (down / down.sum(0)).T @ planes @ (along / along.sum(0))
    return (down / down.sum(1)[:, None]) @ means @ (along.T / along.sum(1))


def _halved(planes: np.ndarray) -> np.ndarray:
    even = np.pad(planes, [(0, 0), *((0, side % 2) for side in planes.shape[1:])], "edge")
    return (even[:, ::2, ::2] + even[:, 1::2, ::2] + even[:, ::2, 1::2] + even[:, 1::2, 1::2]) / 4


def _doubled(planes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Enlarged to `shape`, and smoothed over 3x3 pixels."""
    large = np.pad(planes.repeat(2, 1).repeat(2, 2), ((0, 0), (1, 1), (1, 1)), "edge")
    down = large[:, :-2] + large[:, 1:-1] + large[:, 2:]
    return ((down[..., :-2] + down[..., 1:-1] + down[..., 2:]) / 9)[:, : shape[1], : shape[2]]
