"""The first paper on photographs: their alpha, and Figure 2's contrast."""

import numpy as np
import pandas as pd

from leafwave.denoisers import GREY_RANGE
from leafwave.denoisers.sdl import nonzero_mode, sdl_threshold
from leafwave.leaves.estimation import Contrast, edge_probability, level_energies
from leafwave.study.benchmark.copies import noisy_copy
from leafwave.study.benchmark.images import fit_to_levels
from leafwave.study.engine.store import load_arrays, save_arrays, save_table
from leafwave.study.gousseau2005.protocol import ALPHA_BOX, C_BOX

SIGMA = 10  # of Figure 2


def survey_photographs(prepared: list[str], table: str, cutoff: tuple[int, int]) -> None:
    save_table(table, photograph_estimates(prepared, cutoff))


def photograph_estimates(prepared: list[str], cutoff: tuple[int, int]) -> pd.DataFrame:
    """(alpha, C) of each clean image that is not flat."""
    rows = []
    for image in (load_arrays(path, "whole") for path in prepared):
        if np.ptp(image["whole"]):
            energies = level_energies(fit_to_levels(image["whole"], 0) / GREY_RANGE)
            alpha, C = Contrast(energies, 0, cutoff).minimum()
            rows.append({"image": image.about["name"], "alpha": alpha, "C": C})
    return pd.DataFrame(rows, columns=["image", "alpha", "C"])


def trace_contrast(prepared: str, trace: str, seed: int, cutoff: tuple[int, int]) -> None:
    """The contrast over Figure 2's box with a descent, and the rule at Figure 2's parameters."""
    image = load_arrays(prepared, "whole")
    name = image.about["name"]
    noisy = noisy_copy(fit_to_levels(image["whole"], 0), SIGMA, seed, name, 0)
    contrast = Contrast(level_energies(noisy / GREY_RANGE), SIGMA / GREY_RANGE, cutoff)
    alphas, Cs = np.linspace(*ALPHA_BOX, 151), np.linspace(*C_BOX, 151)
    path = contrast.descend(start=(3.2, 0.6))
    # Octave 8 is the finest level of a 512x512 image.
    rule = {"alpha": 2.8, "C": 1.0, "sigma": 0.2, "octave": 8}
    q = edge_probability(rule["alpha"], rule["C"], rule["octave"])
    x = np.linspace(-1, 1, 2001)
    save_arrays(
        trace,
        {"image": name, "sigma": SIGMA, "rule": rule},
        alphas=alphas,
        Cs=Cs,
        excess=contrast(alphas, Cs[:, None]) - contrast(*path[-1]),
        descent=path,
        x=x,
        mode=np.copysign(nonzero_mode(np.abs(x), 1, rule["sigma"])[0], x),
        thresholded=sdl_threshold(x, 1, rule["sigma"], q),
    )
