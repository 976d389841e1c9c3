"""The true law of a wavelet coefficient under the dead leaves model, and what it denoises."""

import numpy as np
import pandas as pd

from leafwave.api import denoise
from leafwave.denoisers import GREY_RANGE
from leafwave.denoisers.posterior import posterior_mean
from leafwave.denoisers.sdl import sdl_threshold
from leafwave.denoisers.sdl_posterior import prior_masses
from leafwave.leaves import marginals
from leafwave.leaves.marginals import MAGNITUDES, Marginals, exact_variance
from leafwave.leaves.model import LeafModel
from leafwave.metrics import psnr
from leafwave.study.benchmark.copies import noisy_copy
from leafwave.study.benchmark.entries import Method, Source
from leafwave.study.benchmark.images import fit_to_levels, read_grey
from leafwave.study.engine.store import save_arrays, save_table

SIGMA = 20


def tabulate_marginals(table: str, simulations: int, size: int, seed: int) -> None:
    simulated = marginals.tabulate(simulations, size, seed)
    np.savez_compressed(table, **simulated._asdict())


def compare_marginals(
    table: str,
    photographs: list[Source],
    methods: dict[str, Method],
    laws: str,
    scores: str,
    seed: int,
) -> None:
    """The simulated laws beside eq. 4 and the photographs', the rules, and what each denoises."""
    simulated = Marginals.load(table)
    levels = range(1, simulated.survival.shape[1] + 1)
    variances = np.array([[_limit_variance(a, j) for j in levels] for a in simulated.alphas])
    # Eq. 4 has variance q / 6, and is given the true one.
    mixture = marginals.mixture_survival(6 * variances[..., None], MAGNITUDES)
    rows, observed = [], []
    for source in photographs:
        clean = fit_to_levels(read_grey(source.clean.path)[0], 0, 512)
        observed.append(marginals.survival_by_level(clean / GREY_RANGE)[:3])
        noisy = noisy_copy(clean, SIGMA, seed, source.name, 0)
        for label, method in methods.items():
            score = psnr(clean, denoise(noisy, method.builtin, SIGMA, **method.options), 255)
            rows.append({"image": source.name, "method": label, "sigma": SIGMA, "psnr": score})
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


def _limit_variance(alpha: float, level: int) -> float:
    return exact_variance(lambda x: 1 - LeafModel(alpha, 0).same_leaf_probability(x), level)
