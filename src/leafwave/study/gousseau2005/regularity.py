"""The paper's closing suggestion: alpha from its estimator, beside alpha from compression.

The model has Besov smoothness (3 - alpha) / p in L^p. The L2 error of the best N wavelet terms
falls as N^(-s / 2) for smoothness s in the L^p with 1 / p = (s + 1) / 2. Together these give the
rate r = (3 - alpha) / (2 (alpha - 1)), and so alpha = (3 + 2r) / (1 + 2r).
"""

import numpy as np
import pandas as pd

from leafwave.denoisers import GREY_RANGE
from leafwave.leaves.estimation import Contrast, detail_coefficients, level_energies
from leafwave.leaves.synthesis import dead_leaves
from leafwave.study.benchmark.images import fit_to_levels
from leafwave.study.engine.seeds import generator
from leafwave.study.engine.store import Row, load_arrays, save_table

ALPHAS = (2.2, 2.4, 2.6, 2.8)
# The shares of the coefficients that are kept. Past the larger, the pixel grid ends the power law.
KEPT = (1 / 1024, 1 / 64)


def compression_alpha(image: np.ndarray) -> float:
    squares = np.sort(np.concatenate([level.ravel() ** 2 for level in detail_coefficients(image)]))
    errors = np.sqrt(np.cumsum(squares, dtype=float)[::-1])
    counts = np.unique(np.ceil(image.size * np.geomspace(*KEPT, 12)).astype(int))
    if len(counts) < 2 or not errors[counts].all():
        return np.nan
    rate = -np.polyfit(np.log(counts), np.log(errors[counts]), 1)[0]
    return float((3 + 2 * rate) / (1 + 2 * rate))


def compare_regularity(
    prepared: list[str], table: str, simulations: int, side: int, seed: int, cutoff: tuple[int, int]
) -> None:
    """On the model's limit at small scales, whose alpha is known, and on the clean photographs."""

    def estimates(image: np.ndarray) -> dict[str, float]:
        alpha = Contrast(level_energies(image), 0, cutoff).minimum()[0]
        return {"contrast": alpha, "compression": compression_alpha(image)}

    rows: list[Row] = []
    for alpha in ALPHAS:
        for index in range(simulations):
            leaves = dead_leaves(side, alpha, r_min=0, seed=generator(seed, "limit", alpha, index))
            rows.append({"image": None, "alpha": alpha, **estimates(leaves)})
    for image in (load_arrays(path, "whole") for path in prepared):
        if np.ptp(image["whole"]):
            found = estimates(fit_to_levels(image["whole"], 0) / GREY_RANGE)
            rows.append({"image": image.about["name"], "alpha": None, **found})
    save_table(table, pd.DataFrame(rows))
