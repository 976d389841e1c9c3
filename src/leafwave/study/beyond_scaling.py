"""Past the first paper: its estimator's bias, the true marginals, and the two shipped tables."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from leafwave.api import denoise
from leafwave.denoisers import GREY_RANGE
from leafwave.denoisers.posterior import posterior_mean
from leafwave.denoisers.sdl import sdl_threshold
from leafwave.denoisers.sdl_posterior import prior_masses
from leafwave.leaves import calibration, marginals
from leafwave.leaves.estimation import Contrast, Energies, level_energies, levels_used
from leafwave.leaves.marginals import MAGNITUDES, Marginals, exact_variance
from leafwave.leaves.model import LeafModel
from leafwave.leaves.synthesis import dead_leaves
from leafwave.metrics import psnr
from leafwave.outputs import atomic
from leafwave.study.preparation import fit_to_levels, noisy_copy, read_grey
from leafwave.study.seeds import generator
from leafwave.study.store import Row, save_arrays, save_table

SIGMA = 20
ALPHAS = (2.3, 2.4, 2.5, 2.6, 2.7, 2.8)
_BOUNDLESS = 1e9
_DENOISERS: dict[str, Row] = {
    "sdl": {"method": "sdl"},
    "sdl-posterior, local=False": {"method": "sdl-posterior", "local": False},
    "sdl-posterior": {"method": "sdl-posterior"},
    "bayesshrink": {"method": "bayesshrink"},
}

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
            found.append(setting | row | dict(zip(("calibrated", "low", "high"), fit, strict=True)))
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


def tabulate_marginals(table: str, simulations: int, size: int, seed: int) -> None:
    simulated = marginals.tabulate(simulations, size, seed)
    _save_plain(table, simulated._asdict())


def compare_marginals(
    table: str, photographs: list[Row], laws: str, scores: str, seed: int
) -> None:
    """The simulated laws beside eq. 4 and the photographs', the rules, and what each denoises."""
    simulated = Marginals.load(table)
    levels = range(1, simulated.survival.shape[1] + 1)
    variances = np.array([[_limit_variance(a, j) for j in levels] for a in simulated.alphas])
    # Eq. 4 has variance q / 6, and is given the true one.
    mixture = marginals.mixture_survival(6 * variances[..., None], MAGNITUDES)
    rows, observed = [], []
    for source in photographs:
        clean = fit_to_levels(read_grey(source["path"])[0], 0, 512)
        observed.append(marginals.survival_by_level(clean / GREY_RANGE)[:3])
        noisy = noisy_copy(clean, SIGMA, seed, source["name"], 0)
        for method, options in _DENOISERS.items():
            score = psnr(clean, denoise(noisy, sigma=SIGMA, **options))
            rows.append({"image": source["name"], "method": method, "sigma": SIGMA, "psnr": score})
    rule = {"alpha": 2.8, "level": 1, "sigma": 0.2}  # as in the paper's Figure 2
    place = marginals.ALPHAS.index(rule["alpha"]), 0
    x = np.linspace(0, 1, 1001)
    masses = prior_masses(simulated.survival[place], 1 / rule["sigma"])
    save_arrays(
        laws,
        rule,
        alphas=simulated.alphas,
        magnitudes=MAGNITUDES,
        simulated=simulated.survival,
        mixture=mixture,
        photographs=observed,
        x=x,
        posterior_mean=posterior_mean(x, rule["sigma"], masses),
        map=sdl_threshold(x, 1, rule["sigma"], 6 * variances[place]),
    )
    save_table(scores, pd.DataFrame(rows))


def calibrate_estimator(networks: str, paper_scenes: int, varied_scenes: int, seed: int) -> None:
    paper = calibration.simulate_censuses(paper_scenes, seed, varied=False)
    varied = calibration.simulate_censuses(varied_scenes, seed, varied=True)
    _save_plain(networks, calibration.fit_calibration(paper, varied, seed))


def _limit_variance(alpha: float, level: int) -> float:
    return exact_variance(lambda x: 1 - LeafModel(alpha, 0).same_leaf_probability(x), level)


def _save_plain(path: str, arrays: Row) -> None:
    """Numbers only, as the package ships them."""
    with atomic(path) as draft:
        np.savez_compressed(draft, **arrays)
