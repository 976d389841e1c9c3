"""Each estimate as an 8-bit picture: results/denoised/IMAGE/sigmaS/METHOD-REPEAT.png."""

from pathlib import Path

import numpy as np
from PIL import Image

from leafwave.outputs import atomic
from leafwave.study.names import number_label, path_key
from leafwave.study.store import load_arrays, load_noisy


def picture_path(folder: str, sigma: float, method: str, repeat: int = 0) -> Path:
    return Path(folder, f"sigma{number_label(sigma)}", f"{path_key(method)}-{repeat}.png")


def export_estimates(
    noise: str, trials: list[str], folder: str, sigmas: list[float], methods: list[str]
) -> None:
    for sigma in sigmas:
        copies = load_noisy(noise, sigma)
        for repeat, image in enumerate(copies["noisy"]):
            _save(picture_path(folder, sigma, "noisy", repeat), image)
    _save(Path(folder, "clean.png"), copies["clean"])
    for trial in map(load_arrays, trials):
        for row, estimate in zip(trial["about"], trial["estimates"], strict=True):
            if row["method"] in methods:
                _save(picture_path(folder, row["sigma"], row["method"], row["repeat"]), estimate)


def _save(path: Path, image: np.ndarray) -> None:
    with atomic(path) as draft:
        Image.fromarray(np.rint(image).clip(0, 255).astype(np.uint8)).save(draft)
