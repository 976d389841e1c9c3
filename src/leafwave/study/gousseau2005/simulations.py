"""Dead leaves images for Figures 1 and 3, and the estimates of alpha on them."""

import numpy as np
import pandas as pd

from leafwave.denoisers import GREY_RANGE
from leafwave.leaves.estimation import Contrast, Energies, detail_coefficients
from leafwave.leaves.synthesis import dead_leaves
from leafwave.study.engine.seeds import generator
from leafwave.study.engine.store import load_arrays, save_arrays, save_table


def draw_examples(examples: str, seed: int) -> None:
    rng = generator(seed, "examples")
    squares = dead_leaves(512, 0, r_min=2, r_max=50, leaf="square", seed=rng)
    limit = dead_leaves(512, 2.9, r_min=0, r_max=256, seed=rng)
    save_arrays(examples, squares=squares, limit=limit)


def synthesize_leaves(
    energies: str, alpha: float, simulations: int, side: int, radii: tuple[float, float], seed: int
) -> None:
    """With image coefficients w and unit noise n, keep the means of w^2, 2wn and n^2 by level."""
    moments = []
    for index in range(simulations):
        rng = generator(seed, "leaves", alpha, index)
        image = dead_leaves(side, alpha, r_min=radii[0], r_max=radii[1], seed=rng)
        signal, noise = map(detail_coefficients, (image, rng.standard_normal(image.shape)))
        pairs = zip(signal, noise, strict=True)
        moments.append([[np.mean(w * w), 2 * np.mean(w * n), np.mean(n * n)] for w, n in pairs])
    about = {"alpha": alpha, "size": side, "r_min": radii[0], "r_max": radii[1]}
    save_arrays(energies, about, moments=moments, counts=[level.size for level in signal])


def estimate_hyperparameters(
    energies: list[str], table: str, sigmas: list[float], cutoff: tuple[int, int]
) -> None:
    save_table(table, simulated_estimates(energies, sigmas, cutoff))


def simulated_estimates(
    energies: list[str], sigmas: list[float], cutoff: tuple[int, int]
) -> pd.DataFrame:
    rows = []
    for batch in map(load_arrays, energies):
        shape = (batch.about["size"],) * 2
        for sigma in sigmas:
            unit = sigma / GREY_RANGE
            for index, mean_squares in enumerate(batch["moments"] @ [1, unit, unit**2]):
                contrast = Contrast(Energies(mean_squares, batch["counts"], shape), unit, cutoff)
                alpha, C = contrast.minimum()
                found = {
                    "sigma": sigma,
                    "repeat": index,
                    "estimated_alpha": alpha,
                    "estimated_C": C,
                }
                rows.append(batch.about | found)
    return pd.DataFrame(rows)
