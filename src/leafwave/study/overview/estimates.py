"""Each estimate as an 8-bit picture: results/denoised/IMAGE/sigmaS/METHOD-REPEAT.png."""

from pathlib import Path

import numpy as np
from PIL import Image

from leafwave.study.benchmark.copies import load_copies
from leafwave.study.engine.names import number_label, path_key
from leafwave.study.engine.store import load_arrays


def picture_path(folder: str, sigma: float, method: str, repeat: int = 0) -> Path:
    return Path(folder, f"sigma{number_label(sigma)}", f"{path_key(method)}-{repeat}.png")


def export_estimates(
    noise: str, trials: list[str], folder: str, sigmas: list[float], methods: list[str]
) -> None:
    for sigma in sigmas:
        copies = load_copies(noise, sigma)
        for repeat in range(len(copies.fields)):
            _save(picture_path(folder, sigma, "noisy", repeat), copies.noisy(repeat))
    _save(Path(folder, "clean.png"), copies.clean)
    for trial in map(load_arrays, trials):
        for row, estimate in zip(trial.about, trial["estimates"], strict=True):
            if row["method"] in methods:
                _save(picture_path(folder, row["sigma"], row["method"], row["repeat"]), estimate)


def _save(path: Path, image: np.ndarray) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.rint(image).clip(0, 255).astype(np.uint8)).save(path)
