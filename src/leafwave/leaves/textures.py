"""Random tiles that wrap around, to be painted on leaves. Each has mean 0 and variance 1."""

import numpy as np
from scipy import fft, ndimage

from leafwave.leaves.model import LeafModel
from leafwave.leaves.synthesis import lay_leaves

FIELD_SIDE = 256
MOTIF_SIDE = 32


def log_uniform(
    rng: np.random.Generator, low: float, high: float, size: int | None = None
) -> np.ndarray:
    """Draws whose logarithm is uniform."""
    return np.exp(rng.uniform(np.log(low), np.log(high), size))


def smooth_field(rng: np.random.Generator) -> np.ndarray:
    """A field with no detail below about eight samples, for shading, warps and envelopes."""
    frequency = _frequencies(FIELD_SIDE)
    slope = rng.uniform(1, 2)
    return _gaussian_field((frequency + 0.02) ** -slope * np.exp(-((frequency / 0.1) ** 2)), rng)


def rough_field(rng: np.random.Generator) -> np.ndarray:
    """A fractal field, for wavering edges and mottled colour."""
    frequency = _frequencies(FIELD_SIDE) + log_uniform(rng, 0.01, 0.06)
    return _gaussian_field(frequency ** -rng.uniform(1.3, 2.4), rng)


def micro_texture(rng: np.random.Generator) -> np.ndarray:
    """An irregular texture, flat or as a relief that is lit from one side."""
    heights = _irregular(rng)
    if rng.random() < 0.7:
        return heights
    slope = heights - np.roll(heights, rng.integers(1, 4, 2), (0, 1))
    return _standardised(slope + rng.uniform(0, 0.7) * heights)


def _irregular(rng: np.random.Generator) -> np.ndarray:
    """Coloured noise, as it is or bent into blotches or veins, or leaves."""
    kind = rng.choice(5, p=[0.35, 0.1, 0.15, 0.15, 0.25])
    if kind == 4:
        model = LeafModel(rng.uniform(2.2, 3.5), rng.uniform(1, 4), 40)
        scene = lay_leaves(FIELD_SIDE, model, rng)
        return _standardised(rng.laplace(size=len(scene.leaves))[scene.labels])
    frequency = _frequencies(FIELD_SIDE)
    if kind == 1:
        peak = log_uniform(rng, 0.05, 0.3)
        return _gaussian_field(
            np.exp(-(((frequency / peak - 1) / rng.uniform(0.2, 0.7)) ** 2)), rng
        )
    slope = rng.uniform(0.2, 1.6) if kind == 0 else rng.uniform(1, 2.4)
    field = _gaussian_field((frequency + log_uniform(rng, 0.01, 0.08)) ** -slope, rng)
    if kind == 2:
        return _standardised(np.tanh(rng.uniform(2, 8) * (field - rng.uniform(0, 1.5))))
    if kind == 3:
        return _standardised(np.exp(-rng.uniform(0.5, 4) * abs(field)))
    return field


def motif(rng: np.random.Generator) -> np.ndarray:
    """One period of a pattern: stripes, a weave or grid of two stripes, or a random figure."""
    kind = rng.choice(4, p=[0.55, 0.1, 0.15, 0.2])
    across, along = _stripe(rng)[None, :], _stripe(rng)[:, None]
    if kind == 0:
        return _standardised(across + 0 * along)
    if kind == 1:
        return _standardised(across + rng.uniform(0.3, 1) * along)
    if kind == 2:
        return _standardised(across * along)
    cutoff = rng.uniform(1, 3) / MOTIF_SIDE
    figure = _gaussian_field(np.exp(-((_frequencies(MOTIF_SIDE) / cutoff) ** 2)), rng)
    return _standardised(np.tanh(log_uniform(rng, 0.5, 6) * (figure - rng.uniform(0, 1))))


def _stripe(rng: np.random.Generator) -> np.ndarray:
    """A profile in [0, 1], from a sine to a two-level or saw-toothed one."""
    phase = (np.arange(MOTIF_SIDE) + 0.5) / MOTIF_SIDE
    wave = np.cos(2 * np.pi * phase) - rng.uniform(0, 0.9) * (rng.random() < 0.6)
    profile = np.tanh(log_uniform(rng, 0.4, 10) * wave)
    if rng.random() < 0.25:
        profile += ndimage.gaussian_filter1d(rng.uniform(1, 4) * phase, 1, mode="wrap")
    return (profile - profile.min()) / np.ptp(profile)


def _frequencies(side: int) -> np.ndarray:
    return np.hypot(fft.fftfreq(side)[:, None], fft.rfftfreq(side)).astype(np.float32)


def _gaussian_field(amplitude: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    white = rng.standard_normal((*amplitude.shape, 2), np.float32).view(np.complex64)[..., 0]
    return _standardised(fft.irfft2(amplitude * white))


def _standardised(tile: np.ndarray) -> np.ndarray:
    return ((tile - tile.mean()) / (tile.std() + 1e-12)).astype(np.float32)
