"""The first paper on photographs: their alpha, Figure 2's contrast, and Figure 5."""

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_gradient_magnitude, maximum_filter, uniform_filter

from leafwave.denoisers import GREY_RANGE
from leafwave.denoisers.sdl import nonzero_mode, sdl_threshold
from leafwave.leaves.estimation import Contrast, edge_probability, level_energies
from leafwave.metrics import rmse
from leafwave.study.benchmark.copies import noisy_copy
from leafwave.study.benchmark.entries import Source
from leafwave.study.benchmark.images import fit_to_levels, read_grey
from leafwave.study.engine.store import Row, load_arrays, save_arrays, save_table
from leafwave.study.gousseau2005.curves import sdl_under
from leafwave.study.gousseau2005.oracles import Resynthesis, threshold_rule
from leafwave.study.gousseau2005.protocol import ALPHA_BOX, C_BOX, Protocol
from leafwave.transforms.wavelet import Basis

SIGMA = 10  # of Figures 2 and 5
_LARGEST_SIDE = 1536
_DETAIL_SIDE = 160
_FLAT_SHARE = 0.25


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
    return pd.DataFrame(rows)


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


def denoise_photograph(
    source: Source,
    views: str,
    table: str,
    repeats: int,
    seed: int,
    protocol: Protocol,
) -> None:
    """Translation-invariant SDL and oracle hard thresholding, scored overall and where flat."""
    grey, steps = read_grey(source.clean.path)
    clean = fit_to_levels(grey, protocol.levels, _LARGEST_SIDE)
    slope = gaussian_gradient_magnitude(clean, 1.5)
    steepest_nearby = maximum_filter(slope, 15)
    # A black mask or a burnt-out sky is flat, but no part of the scene.
    exposed = (clean > 5) & (clean < 250)
    exposed |= not exposed.any()
    flat = exposed & (steepest_nearby <= np.quantile(steepest_nearby[exposed], _FLAT_SHARE))
    protocol = protocol._replace(translation_invariant=True)
    basis = Basis(**protocol.basis_options)
    rows: list[Row] = []
    shown: dict[str, np.ndarray] = {}
    for repeat in range(repeats):
        noisy = noisy_copy(clean, SIGMA, seed, source.name, repeat)
        estimates = {
            "sdl": sdl_under(protocol, noisy, SIGMA)[0],
            "oracle-hard": _oracle_hard(clean, noisy, basis),
        }
        for method, estimate in estimates.items():
            errors = {"rmse": rmse(clean, estimate), "flat_rmse": rmse(clean[flat], estimate[flat])}
            rows.append({"image": source.name, "method": method, "repeat": repeat, **errors})
        pictures = {"clean": clean, "noisy": noisy, **estimates}
        shown = shown or {name: picture.astype(np.float32) for name, picture in pictures.items()}
    about = {"sigma": SIGMA, "scores": rows[:2], "detail": _busiest_window(slope), "steps": steps}
    save_arrays(views, about, **shown)
    save_table(table, pd.DataFrame(rows))


def _oracle_hard(clean: np.ndarray, noisy: np.ndarray, basis: Basis) -> np.ndarray:
    search = Resynthesis(clean, noisy, SIGMA, basis)
    return search.estimate(threshold_rule("hard", **search.best_threshold("hard").parameters))


def _busiest_window(slope: np.ndarray) -> list[int]:
    """(top, left, side) of the square with the most edges."""
    side = min(_DETAIL_SIDE, *slope.shape)
    activity = uniform_filter(np.minimum(slope, np.quantile(slope, 0.95)), side)
    whole = activity[side // 2 :, side // 2 :][: len(slope) - side + 1, : slope.shape[1] - side + 1]
    return [*map(int, np.unravel_index(np.argmax(whole), whole.shape)), side]
