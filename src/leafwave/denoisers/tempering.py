"""Two corrections for where leafnet's simulated cameras differ from real ones."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from leafwave.noise import Noise

_STEP, _REACH = 8, 48
_BELL = np.exp(-(np.arange(-_REACH, _REACH) ** 2) / (2 * _STEP**2), dtype=np.float32)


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
    height, width = planes.shape[1:]
    coarse = _fewer_rows(_fewer_rows(planes).mT)
    return _more_rows(_more_rows(coarse, width).mT, height)


def _fewer_rows(planes: np.ndarray) -> np.ndarray:
    """The weighted mean around every eighth row."""

    def sums(rows: np.ndarray) -> np.ndarray:
        return _BELL @ _windows(rows, _REACH, _REACH - 1)[..., ::_STEP, :, :]

    return sums(planes) / sums(np.ones_like(planes[0, :, :1]))


def _more_rows(planes: np.ndarray, height: int) -> np.ndarray:
    """Each of `height` rows, as a weighted mean of the eighth rows around it."""

    def sums(rows: np.ndarray) -> np.ndarray:
        weights = _BELL.reshape(-1, _STEP)[::-1].T.copy()
        between = weights @ _windows(rows, _REACH // _STEP - 1, _REACH // _STEP)
        return between.reshape(*rows.shape[:-2], -1, rows.shape[-1])[..., :height, :]

    return sums(planes) / sums(np.ones_like(planes[0, :, :1]))


def _windows(rows: np.ndarray, above: int, below: int) -> np.ndarray:
    """Each row's neighbours, as (..., row, neighbour, column), with zeros past the ends."""
    padded = np.pad(rows, [(0, 0)] * (rows.ndim - 2) + [(above, below), (0, 0)])
    return sliding_window_view(padded, above + 1 + below, axis=-2).mT


def _halved(planes: np.ndarray) -> np.ndarray:
    even = np.pad(planes, [(0, 0), *((0, side % 2) for side in planes.shape[1:])], "edge")
    return (even[:, ::2, ::2] + even[:, 1::2, ::2] + even[:, ::2, 1::2] + even[:, 1::2, 1::2]) / 4


def _doubled(planes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Enlarged to `shape`, and smoothed over 3x3 pixels."""
    large = np.pad(planes.repeat(2, 1).repeat(2, 2), ((0, 0), (1, 1), (1, 1)), "edge")
    down = large[:, :-2] + large[:, 1:-1] + large[:, 2:]
    return ((down[..., :-2] + down[..., 1:-1] + down[..., 2:]) / 9)[:, : shape[1], : shape[2]]
