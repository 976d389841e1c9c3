"""From a painted scene to a picture: shadows, lens blur, depth of field, sharpening and grain."""

from collections.abc import Collection

import numpy as np
from scipy import ndimage

from leafwave.leaves.textures import log_uniform

OVERSAMPLING = 2


def photograph(
    radiance: np.ndarray, depth: np.ndarray, without: Collection[str], rng: np.random.Generator
) -> np.ndarray:
    """Planes (channels, H, W) in [0, 1], from planes twice as fine and their depth in [0, 1]."""
    light, lens, film = rng.spawn(3)
    depth = depth[::OVERSAMPLING, ::OVERSAMPLING]
    if "blur" in without:
        picture = radiance[:, ::OVERSAMPLING, ::OVERSAMPLING]
    else:
        picture = _through_lens(radiance, lens)
    if "shadows" not in without:
        picture = picture * _illumination(depth, light)
    if "blur" not in without:
        if lens.random() < 0.3:
            picture = _defocused(picture, depth, lens)
        if lens.random() < 0.35:
            detail = picture - _blurred(picture, lens.uniform(0.6, 1.5))
            picture = picture + lens.uniform(0.2, 1) * detail
        if lens.random() < 0.5:  # cameras and JPEG keep less detail in colour than in brightness
            grey = picture.mean(axis=0)
            picture = grey + _blurred(picture - grey, lens.uniform(0.5, 1.5))
    if "grain" not in without:
        grain = film.standard_normal((1, *depth.shape), np.float32)
        strength, width = log_uniform(film, 0.001, 0.012), film.uniform(0.1, 0.6)
        if len(picture) > 1:
            grain = grain + film.random() ** 2 * film.standard_normal(picture.shape, np.float32)
        picture = picture + strength * _blurred(grain, width)
    return np.clip(picture, 0, 1)


def _through_lens(radiance: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A lens blurs light, of which a picture's values are about the square root."""
    width, is_linear = 0.65 + 1.5 * rng.random() ** 2, rng.random() < 0.5
    light = np.maximum(radiance, 0) ** 2 if is_linear else radiance
    for axis in (1, 2):
        light = ndimage.gaussian_filter1d(light, width * rng.uniform(0.85, 1.2), axis)
        light = light.take(range(0, light.shape[axis], OVERSAMPLING), axis)
    return np.sqrt(light) if is_linear else light


def _illumination(depth: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Less light behind nearer leaves, and in the shadows of leaves that are out of view."""
    depth, light = depth[None], np.ones((1, *depth.shape), np.float32)
    if rng.random() < 0.6:
        reach = log_uniform(rng, 0.8, 6)
        shift = np.rint(rng.normal(0, reach, 2)).astype(int)
        around = _blurred(ndimage.shift(depth, (0, *shift), order=0, mode="nearest"), reach)
        light -= rng.uniform(0.2, 0.9) * _blurred(np.tanh(4 * np.maximum(depth - around, 0)), 0.5)
    if rng.random() < 0.4:
        hidden = (depth[:, ::-1, ::-1] < rng.uniform(0.05, 0.6)).astype(np.float32)
        light *= 1 - rng.uniform(0.1, 0.6) * _blurred(hidden, log_uniform(rng, 0.7, 8))
    return light


def _defocused(picture: np.ndarray, depth: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Blur what lies behind a random depth, among itself, so that nearer edges stay sharp."""
    far = (depth > rng.uniform(0.05, 0.7)).astype(np.float32)[None]
    width = log_uniform(rng, 0.7, 4)
    background = _blurred(picture * far, width) / (_blurred(far, width) + 1e-6)
    return picture + np.clip(2 * _blurred(far, 0.6) - 1, 0, 1) * (background - picture)


def _blurred(planes: np.ndarray, width: float | np.ndarray) -> np.ndarray:
    return ndimage.gaussian_filter(planes, float(width), axes=(1, 2))
