"""Figure 4's errors: the three oracles, and the methods that see only the noisy image."""

import numpy as np

from leafwave.denoisers import GREY_RANGE
from leafwave.denoisers.sdl import sdl_rule
from leafwave.denoisers.thresholding import sure
from leafwave.leaves.estimation import WAVELET, Contrast, level_energies
from leafwave.metrics import rmse
from leafwave.noise import Noise
from leafwave.study.oracles import oracles
from leafwave.study.preparation import fit_to_levels, noisy_copy
from leafwave.study.store import Row, load_arrays, save_rows
from leafwave.transforms.wavelet import Basis


def sweep_oracles(
    prepared: str, rows: str, sigmas: list[float], repeats: int, seed: int, settings: Row
) -> None:
    image = load_arrays(prepared)
    points = [(sigma, repeat) for sigma in sigmas for repeat in range(repeats)]
    save_rows(rows, [row for p in points for row in curve_points(image, *p, seed, settings)])


def curve_points(image: Row, sigma: float, repeat: int, seed: int, settings: Row) -> list[Row]:
    """One row a method, for one noisy copy of a prepared image."""
    name, levels = image["about"]["name"], settings["levels"]
    invariant = settings.get("translation_invariant", False)
    clean = fit_to_levels(image["whole"], levels)
    noisy = noisy_copy(clean, sigma, seed, name, repeat)
    basis = Basis(WAVELET, levels, invariant)
    best = oracles(clean, noisy, sigma, basis, settings["oracle_alpha"], settings["oracle_C"])
    found = {f"oracle-{rule}": {"rmse": o.rmse, **o.parameters} for rule, o in best.items()}
    estimate, parameters = estimated_sdl(noisy, sigma, basis, settings["cutoff"])
    found["sdl"] = {"rmse": rmse(clean, estimate), **parameters}
    estimate = sure(noisy, Noise(sigma), levels=levels, translation_invariant=invariant)
    found["sure"] = {"rmse": rmse(clean, estimate)}
    key = {"image": name, "sigma": sigma, "repeat": repeat}
    return [key | {"method": method} | values for method, values in found.items()]


def estimated_sdl(
    noisy: np.ndarray, sigma: float, basis: Basis, cutoff: tuple[int, int]
) -> tuple[np.ndarray, dict[str, float]]:
    alpha, C = Contrast(level_energies(noisy / GREY_RANGE), sigma / GREY_RANGE, cutoff).minimum()
    estimate = basis.shrink(noisy, Noise(sigma), sdl_rule(alpha, C, noisy.shape))
    return estimate, {"alpha": alpha, "C": C}
