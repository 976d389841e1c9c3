"""Whether rounding an estimate for its file would undo the denoising."""

import numpy as np

from leafwave.arrays import as_floats

# Rounding that adds this share to the squared error costs 1 dB.
_ONE_DECIBEL = 0.26
# The default method's squared error is about noise x contrast / 25, both as standard deviations:
# within a factor of 1.5 on photographs from 1 to 128 grey levels of noise in 255.
_ERROR_DIVISOR = 25
_MOST_SAMPLES = 2**20


def spoils(noisy: np.ndarray, estimate: np.ndarray, step: float, dark: float | None) -> bool:
    """Whether rounding to multiples of `step` loses over 1 dB of a gain of at least 6.

    For photon counts, `dark` is the value of no light. The dim pixels are then also judged alone,
    since rounding takes their photons however bright the rest is.
    """
    stride = max(1, int(np.sqrt(noisy.size / _MOST_SAMPLES)))
    noisy, estimate = (as_floats(image[::stride, ::stride]) for image in (noisy, estimate))
    known = ~np.isnan(estimate)
    removed, levels = (noisy - estimate)[known] / step, estimate[known] / step
    if not levels.size:
        return False
    dim = np.zeros(levels.shape, bool) if dark is None else levels < dark / step + 1
    return _spoils(removed, levels) or (dim.mean() > 0.1 and _spoils(removed[dim], levels[dim]))


def _spoils(removed: np.ndarray, levels: np.ndarray) -> bool:
    noise = np.sqrt(np.mean(np.square(removed)))
    error = noise * max(levels.std(), noise) / _ERROR_DIVISOR
    rounding = np.mean(np.square(levels - levels.round()))
    return bool(error < noise**2 / 4 and rounding > max(_ONE_DECIBEL * error, 1e-4))
