"""The SVM and GSM under noise that is not white and Gaussian."""

from typing import Any

import numpy as np

from leafwave.api import denoise
from leafwave.arrays import checked_array
from leafwave.errors import InputError
from leafwave.images.reading import read_picture
from leafwave.metrics import scores
from leafwave.noise import Noise, draw
from leafwave.noise.poisson import PoissonGaussian
from leafwave.study.benchmark.entries import File, Method
from leafwave.study.engine.seeds import generator
from leafwave.study.engine.store import load_arrays, save_json

_SAMPLE_SHAPE = (512, 512)
# Of the variance at mid grey, under Poisson-Gaussian noise.
_SHOT_SHARE = 0.9


def try_noise(
    prepared: str,
    rows: str,
    noise: str,
    label: str,
    measured: File | None,
    sigma: float,
    seed: int,
    gsm: Method,
    svm: Method,
) -> None:
    """The methods that are told about the noise get an independent sample of it, or its law."""
    image = load_arrays(prepared, "crop")
    name, clean = image.about["name"], image["crop"]
    rng = generator(seed, "other noise", name, noise)
    told: dict[str, Any]
    if measured:
        added, sample = _halves(measured.path, sigma)
        noisy, told = clean + added.field(clean.shape), {"noise_sample": sample.sample}
    elif noise == "poisson-gaussian":
        law = PoissonGaussian(_SHOT_SHARE * sigma**2 / 128, np.sqrt(1 - _SHOT_SHARE) * sigma)
        noisy, told = law.draw(clean, rng), {"gain": law.gain, "sigma": law.sigma}
    else:
        noisy = clean + draw(noise, clean.shape, sigma, rng)
        told = {"noise_sample": draw(noise, _SAMPLE_SHAPE, sigma, rng)}
    estimates = {
        "noisy": noisy,
        "gsm-white": denoise(noisy, "gsm", sigma, **gsm.options),
        "svm": denoise(noisy, "svm", **told, **svm.options),
        "gsm": denoise(noisy, "gsm", **told, **gsm.options),
    }
    key = {"noise": label, "image": name, "sigma": sigma}
    save_json(rows, [key | {"method": m} | scores(clean, e) for m, e in estimates.items()])


def _halves(path: str, sigma: float) -> list[Noise]:
    """A measured noise image, cut in two and rescaled: one half to add, one to learn from."""
    field = checked_array(read_picture(path).frames()[0], path).mean(axis=-1, dtype=float)
    if min(field.shape) < 32 or not np.ptp(field):
        raise InputError(f"the noise image {path} must be at least 32x32 pixels, and not flat")
    return [Noise.like(half, sigma) for half in np.array_split(field, 2)]
