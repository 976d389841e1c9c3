"""Figure 4's errors: the three oracles, and the methods that see only the noisy image."""

import numpy as np

from leafwave.denoisers import GREY_RANGE
from leafwave.denoisers.sdl import sdl
from leafwave.denoisers.thresholding import sure
from leafwave.leaves.estimation import Contrast, level_energies
from leafwave.metrics import rmse
from leafwave.noise import Noise
from leafwave.study.benchmark.copies import noisy_copy
from leafwave.study.benchmark.images import fit_to_levels
from leafwave.study.engine.store import Arrays, Row, load_arrays, save_json
from leafwave.study.gousseau2005.oracles import oracles
from leafwave.study.gousseau2005.protocol import Protocol
from leafwave.transforms.wavelet import Basis


def sweep_oracles(
    prepared: str, rows: str, sigmas: list[float], repeats: int, seed: int, protocol: Protocol
) -> None:
    image = load_arrays(prepared, "whole")
    points = [(sigma, repeat) for sigma in sigmas for repeat in range(repeats)]
    save_json(rows, [row for p in points for row in curve_points(image, *p, seed, protocol)])


def vary_curves(
    prepared: str, rows: str, sigmas: list[float], seed: int, variants: dict[str, Protocol]
) -> None:
    image = load_arrays(prepared, "whole")
    found = [
        row | {"variant": label}
        for label, protocol in variants.items()
        for sigma in sigmas
        for row in curve_points(image, sigma, 0, seed, protocol)
    ]
    save_json(rows, found)


def curve_points(
    image: Arrays, sigma: float, repeat: int, seed: int, protocol: Protocol
) -> list[Row]:
    """One row a method, for one noisy copy of a prepared image."""
    name, p = image.about["name"], protocol
    clean = fit_to_levels(image["whole"], p.levels)
    noisy = noisy_copy(clean, sigma, seed, name, repeat)
    basis = Basis(**p.basis_options)
    best = oracles(clean, noisy, sigma, basis, p.oracle_alpha, p.oracle_C)
    found = {f"oracle-{rule}": {"rmse": o.rmse, **o.parameters} for rule, o in best.items()}
    estimate, parameters = sdl_under(protocol, noisy, sigma)
    found["sdl"] = {"rmse": rmse(clean, estimate), **parameters}
    found["sure"] = {"rmse": rmse(clean, sure(noisy, Noise(sigma), **p.basis_options))}
    key = {"image": name, "sigma": sigma, "repeat": repeat}
    return [{**key, "method": method, **values} for method, values in found.items()]


def sdl_under(
    protocol: Protocol, noisy: np.ndarray, sigma: float
) -> tuple[np.ndarray, dict[str, float]]:
    """The shipped method, with alpha and C fitted under the protocol's cut-off."""
    energies = level_energies(noisy / GREY_RANGE)
    alpha, C = Contrast(energies, sigma / GREY_RANGE, protocol.cutoff).minimum()
    return sdl(noisy, Noise(sigma), alpha=alpha, C=C, **protocol.basis_options)
