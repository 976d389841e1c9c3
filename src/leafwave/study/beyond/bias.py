"""The bias of the first paper's estimator, its causes, and the estimator that corrects it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from leafwave.denoisers import GREY_RANGE
from leafwave.leaves import calibration
from leafwave.leaves.estimation import Contrast, Energies, level_energies, levels_used
from leafwave.leaves.marginals import exact_variance
from leafwave.leaves.model import LeafModel
from leafwave.leaves.synthesis import dead_leaves
from leafwave.study.engine.seeds import generator
from leafwave.study.engine.store import Row, save_table

SIGMA = 20
ALPHAS = (2.3, 2.4, 2.5, 2.6, 2.7, 2.8)
_BOUNDLESS = 1e9

# The chance that two points are in different leaves, by their distance.
Law = Callable[[np.ndarray], np.ndarray]


def measure_bias(
    estimates: str,
    causes: str,
    simulations: int,
    size: int,
    radii: tuple[float, float],
    cutoff: tuple[int, int],
    seed: int,
) -> None:
    """Both estimators on noisy simulations, and the paper's on the model's expected energies."""
    found: list[Row] = []
    explained: list[Row] = []
    sigma = SIGMA / GREY_RANGE
    setting = {"size": size, "r_min": radii[0], "r_max": radii[1], "sigma": SIGMA}
    for alpha in ALPHAS:
        for repeat in range(simulations):
            rng = generator(seed, "bias", alpha, repeat)
            image = dead_leaves(size, alpha, r_min=radii[0], r_max=radii[1], seed=rng)
            image += sigma * rng.standard_normal(image.shape, np.float32)
            energies = level_energies(image)
            row = {"alpha": alpha, "paper": Contrast(energies, sigma, cutoff).minimum()[0]}
            fit = calibration.calibrated_alpha(image, sigma)
            found.append(
                {**setting, **row, **dict(zip(("calibrated", "low", "high"), fit, strict=True))}
            )
        steps = bias_by_cause(LeafModel(alpha, *radii), energies, cutoff)
        explained.append({"alpha": alpha, **steps})
    save_table(estimates, pd.DataFrame(found))
    save_table(causes, pd.DataFrame(explained))


def bias_by_cause(model: LeafModel, layout: Energies, cutoff: tuple[int, int]) -> dict[str, float]:
    """What each departure from eq. 2's power law adds to the paper's estimate, one after another.

    With h the mean share of a leaf that a shift uncovers, 1 - p = 2h / (1 + h). Eq. 2 takes h as a
    power law, which needs radii from 0 to infinity, and keeps only the first-order term, 2h.
    """

    def first_order(r_max: float) -> Law:
        same_leaf = LeafModel(model.alpha, model.r_min, r_max).same_leaf_probability
        return lambda x: 4 / (1 + same_leaf(x)) - 2

    def exact(x: np.ndarray) -> np.ndarray:
        return 1 - model.same_leaf_probability(x)

    def estimate(law: Law, variance: Callable[[Law, int], float]) -> float:
        used = levels_used(layout, cutoff)
        expected = np.ones(len(used))
        expected[used] = [variance(law, level) * 4.0**level for level in layout.levels[used]]
        energies = layout._replace(mean_squares=expected / expected[used][0])
        return Contrast(energies, 0, cutoff).minimum()[0]

    estimates = {
        "r_min": estimate(first_order(_BOUNDLESS), _unsampled_variance),
        "r_max": estimate(first_order(model.r_max), _unsampled_variance),
        "saturation": estimate(exact, _unsampled_variance),
        "pixels": estimate(exact, exact_variance),
    }
    return dict(zip(estimates, np.diff([model.alpha, *estimates.values()]).tolist(), strict=True))


def _unsampled_variance(law: Law, level: int) -> float:
    """As in the continuous plane: the same wavelet on a grid at least 64 times finer than it."""
    fine = max(level, 6)
    return exact_variance(lambda x: law(x * 2.0 ** (level - fine)), fine)


def calibrate_estimator(networks: str, paper_scenes: int, varied_scenes: int, seed: int) -> None:
    paper = calibration.simulate_censuses(paper_scenes, seed, varied=False)
    varied = calibration.simulate_censuses(varied_scenes, seed, varied=True)
    arrays: dict[str, Any] = calibration.fit_calibration(paper, varied, seed)
    np.savez_compressed(networks, **arrays)
