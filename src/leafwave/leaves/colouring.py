"""Colour for a painted scene, from nearly grey to vivid. The mean of R, G and B stays its grey."""

import numpy as np

from leafwave.arrays import tiled
from leafwave.leaves import textures
from leafwave.leaves.textures import log_uniform

# Two directions of colour that leave the mean of R, G and B alone: warm-cool, green-magenta.
_HUES = np.array([[1.0, -0.3], [0.0, 0.6], [-1.0, -0.3]], np.float32)


def coloured(
    grey: np.ndarray, labels: np.ndarray, parents: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Planes of red, green and blue. `parents` names the leaf that each one takes after."""
    count = len(parents)
    vividness = log_uniform(rng, 0.05, 0.9)
    palette = vividness * (
        rng.normal(0, 0.8, (2, 1)) + rng.laplace(0, 0.7, (2, int(log_uniform(rng, 2, 40))))
    )

    def inherited(values: np.ndarray, probability: float) -> np.ndarray:
        own = np.where(rng.random(count) < probability, parents, np.arange(count))
        return values[..., own].astype(np.float32)

    loyalty = rng.uniform(0.5, 1)
    hues = inherited(palette[:, rng.integers(0, palette.shape[1], count)], loyalty)
    hues += rng.normal(0, vividness * log_uniform(rng, 0.03, 0.4), (2, count))
    # Within a leaf, hue follows brightness, as in a print or a highlight, and also wanders.
    leaning = inherited(
        rng.laplace(0, (vividness + 0.15) * log_uniform(rng, 0.15, 1.5), (2, count)), loyalty
    )
    wandering = inherited((vividness + 0.1) * log_uniform(rng, 0.01, 0.25, count), loyalty)
    means = np.bincount(labels.ravel(), grey.ravel(), count) / np.bincount(
        labels.ravel(), None, count
    ).clip(1)
    level = inherited(means.clip(0.02), 0).take(labels)
    relief = grey - level
    mottling = [tiled(textures.rough_field(rng), labels.shape) for _ in range(2)]
    hue = (
        hues.take(labels, 1) + leaning.take(labels, 1) * relief + wandering.take(labels) * mottling
    )

    np.clip(hue, -20, 20, out=hue)
    shares = np.exp(_HUES[:, 0, None, None] * hue[0] + _HUES[:, 1, None, None] * hue[1])
    shares = shares / shares.mean(axis=0) - 1
    # Shadow scales the colour with the brightness; gloss adds white and leaves it as it is.
    matte = inherited(rng.uniform(-0.3, 1.6, count).clip(0, 1), loyalty).take(labels)
    strength = np.maximum(level + matte * relief, 0)
    if rng.random() < 0.7:  # bright colours pale, where they would otherwise clip
        strength = np.minimum(strength, np.maximum(1 - grey, 0) / (shares.max(axis=0) + 1e-6))
    return grey + strength * shares
