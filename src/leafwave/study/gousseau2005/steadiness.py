"""Two global parameters against a fit at each scale, as estimates of each scale's variance."""

import numpy as np

from leafwave.denoisers import GREY_RANGE
from leafwave.leaves.estimation import Contrast, level_energies
from leafwave.study.benchmark.copies import noisy_copy
from leafwave.study.benchmark.images import fit_to_levels
from leafwave.study.engine.store import Row, load_arrays, save_json

SIGMA = 20
COPIES = 20
LEVELS = 4
# In units of the noise's variance. A fit at one scale is otherwise negative at times.
_LEAST_VARIANCE = 1e-3


def measure_steadiness(prepared: str, rows: str, seed: int, cutoff: tuple[int, int]) -> None:
    image = load_arrays(prepared, "whole")
    name, clean = image.about["name"], fit_to_levels(image["whole"], 0, 512)
    save_json(rows, [{"image": name, **row} for row in steadiness(clean, name, seed, cutoff)])


def steadiness(clean: np.ndarray, name: str, seed: int, cutoff: tuple[int, int]) -> list[Row]:
    """By level, each estimate's `spread` over noisy copies, and its `error` from the clean image's.

    Both are root mean squares of natural logarithms, so 0.1 is about 10%.
    """
    sigma = SIGMA / GREY_RANGE
    estimates = []
    for repeat in range(COPIES):
        energies = level_energies(noisy_copy(clean, SIGMA, seed, name, repeat) / GREY_RANGE)
        contrast = Contrast(energies, sigma, cutoff)
        estimates.append([contrast.variances(*contrast.minimum()), energies.mean_squares])
    floor = _LEAST_VARIANCE * sigma**2
    logs = np.log(np.maximum(np.array(estimates) - sigma**2, floor))
    truth = np.log(np.maximum(level_energies(clean / GREY_RANGE).mean_squares, floor))
    spread, error = logs.std(axis=0, ddof=1), np.sqrt(np.mean((logs - truth) ** 2, axis=0))
    return [
        {"method": method, "level": j + 1, "spread": spread[m, j], "error": error[m, j]}
        for m, method in enumerate(["global", "by-scale"])
        for j in range(min(LEVELS, len(truth)))
    ]
