"""Noisy copies of an image. A repeat has one field of noise, which every sigma scales."""

from typing import NamedTuple

import numpy as np

from leafwave.study.engine.seeds import generator
from leafwave.study.engine.store import load_arrays, save_arrays


class Copies(NamedTuple):
    name: str
    sigma: float
    clean: np.ndarray
    fields: np.ndarray

    def noisy(self, repeat: int = 0) -> np.ndarray:
        return self.clean + self.sigma * self.fields[repeat]


def unit_noise(shape: tuple[int, ...], seed: int, name: str, repeat: int) -> np.ndarray:
    return generator(seed, "noise", name, repeat).standard_normal(shape)


def noisy_copy(clean: np.ndarray, sigma: float, seed: int, name: str, repeat: int) -> np.ndarray:
    """Noise is added in floating point, and not clipped."""
    return clean + sigma * unit_noise(clean.shape, seed, name, repeat)


def draw_noise(prepared: str, noise: str, repeats: int, seed: int) -> None:
    image = load_arrays(prepared, "crop")
    name, clean = image.about["name"], image["crop"]
    fields = [unit_noise(clean.shape, seed, name, repeat) for repeat in range(repeats)]
    save_arrays(noise, {"image": name}, clean=clean, fields=fields)


def load_copies(noise: str, sigma: float) -> Copies:
    saved = load_arrays(noise)
    return Copies(saved.about["image"], float(sigma), saved["clean"], saved["fields"])
