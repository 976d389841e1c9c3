"""From a painted scene to a picture: lens blur, depth of field, sharpening and grain."""

from collections.abc import Collection

import numpy as np
from scipy import ndimage

from leafwave.leaves.textures import log_uniform

OVERSAMPLING = 2


def photograph(
    radiance: np.ndarray, depth: np.ndarray, without: Collection[str], rng: np.random.Generator
) -> np.ndarray:
    """Planes (channels, H, W) in [0, 1], from planes twice as fine and their depth in [0, 1]."""
    if "blur" in without:
        picture = radiance[:, ::OVERSAMPLING, ::OVERSAMPLING]
    else:
        picture = _through_lens(radiance, rng)
        if rng.random() < 0.3:
            picture = _defocused(picture, depth[::OVERSAMPLING, ::OVERSAMPLING], rng)
        if rng.random() < 0.35:
            detail = picture - _blurred(picture, rng.uniform(0.6, 1.5))
            picture = picture + rng.uniform(0.2, 1) * detail
    if "grain" not in without:
        grain = _blurred(rng.standard_normal(picture.shape, np.float32), rng.uniform(0.1, 0.6))
        picture = picture + log_uniform(rng, 0.001, 0.014) * grain
    return np.clip(picture, 0, 1)


def _through_lens(radiance: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    width = 0.65 + 1.5 * rng.random() ** 2
    for axis in (1, 2):
        radiance = ndimage.gaussian_filter1d(radiance, width * rng.uniform(0.85, 1.2), axis)
        radiance = radiance.take(range(0, radiance.shape[axis], OVERSAMPLING), axis)
    return radiance


def _defocused(picture: np.ndarray, depth: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Blur what lies behind a random depth, among itself, so that nearer edges stay sharp."""
    far = (depth > rng.uniform(0.05, 0.7)).astype(np.float32)[None]
    width = log_uniform(rng, 0.7, 4)
    background = _blurred(picture * far, width) / (_blurred(far, width) + 1e-6)
    return picture + np.clip(2 * _blurred(far, 0.6) - 1, 0, 1) * (background - picture)


def _blurred(planes: np.ndarray, width: float | np.ndarray) -> np.ndarray:
    return ndimage.gaussian_filter(planes, float(width), axes=(1, 2))
