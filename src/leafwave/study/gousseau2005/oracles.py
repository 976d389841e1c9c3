"""Oracles: the best parameters of each thresholding rule, found by looking at the clean image."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from leafwave.denoisers import GREY_RANGE
from leafwave.denoisers.sdl import evidence_needed, nonzero_mode, sdl_rule
from leafwave.denoisers.thresholding import hard_threshold, soft_threshold
from leafwave.leaves.estimation import edge_probability, octaves
from leafwave.transforms.wavelet import Basis, Coefficients, Rule

THRESHOLDS = np.linspace(0, 6, 241)  # in sigmas
BOX_POINTS = 61
RULES = {"hard": hard_threshold, "soft": soft_threshold}


class Optimum(NamedTuple):
    rmse: float
    parameters: dict[str, float]


class Sweep:
    """The error of a rule at any number of parameters, with no synthesis.

    In an orthogonal basis the error is a sum over coefficients, and each rule keeps those above
    some size. So one sort and a few cumulative sums answer for every parameter. Sides must be
    multiples of 2^levels.
    """

    def __init__(self, clean: np.ndarray, noisy: np.ndarray, sigma: float, basis: Basis) -> None:
        self.sigma, self.shape = sigma, clean.shape
        truth, observed = basis.analyse(clean), basis.analyse(noisy)
        self.error_of_zero = np.sum((truth.approximation - observed.approximation) ** 2)
        self.levels = []
        for true_bands, bands in zip(truth.details, observed.details, strict=True):
            w, x = np.ravel(true_bands), np.ravel(bands)
            self.error_of_zero += np.sum(w * w)
            order = np.argsort(np.abs(x))
            self.levels.append((np.abs(x)[order], np.where(x < 0, -w, w)[order]))

    def hard(self, thresholds: np.ndarray) -> np.ndarray:
        change = np.zeros(thresholds.shape)
        for size, w in self.levels:
            change += _tail_sums(size * (size - 2 * w))[np.searchsorted(size, thresholds, "right")]
        return self._rmse(change)

    def soft(self, thresholds: np.ndarray) -> np.ndarray:
        change = np.zeros(thresholds.shape)
        for size, w in self.levels:
            first = np.searchsorted(size, thresholds, "right")
            change += _tail_sums(size * (size - 2 * w))[first]
            kept, excess = size.size - first, _tail_sums(size - w)[first]
            change += thresholds * (kept * thresholds - 2 * excess)
        return self._rmse(change)

    def sdl(self, alpha: np.ndarray, C: np.ndarray) -> np.ndarray:
        change = np.zeros(np.broadcast_shapes(alpha.shape, C.shape))
        for level, (size, w) in enumerate(self.levels, 1):
            mode, evidence = nonzero_mode(size / GREY_RANGE, level, self.sigma / GREY_RANGE)
            mode *= GREY_RANGE
            needed = evidence_needed(edge_probability(alpha, C, octaves(self.shape) - level), level)
            change += _tail_sums(mode * (mode - 2 * w))[np.searchsorted(evidence, needed, "right")]
        return self._rmse(change)

    def _rmse(self, change: np.ndarray) -> np.ndarray:
        return np.sqrt(np.maximum(self.error_of_zero + change, 0) / np.prod(self.shape))


def _tail_sums(values: np.ndarray) -> np.ndarray:
    sums = np.zeros(values.size + 1)
    np.cumsum(values[::-1], out=sums[-2::-1])
    return sums


def box_grid(alphas: Sequence[float], Cs: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    alpha = np.linspace(alphas[0], alphas[1], BOX_POINTS)
    return alpha[:, None], np.geomspace(Cs[0], Cs[1], BOX_POINTS)


def oracles(
    clean: np.ndarray,
    noisy: np.ndarray,
    sigma: float,
    basis: Basis,
    alphas: Sequence[float],
    Cs: Sequence[float],
) -> dict[str, Optimum]:
    """The hard, soft and SDL oracles; the last searches the box `alphas` x `Cs`."""
    sweep = Sweep(clean, noisy, sigma, Basis(basis.wavelet.name, basis.levels))
    alpha, C = box_grid(alphas, Cs)
    errors = sweep.sdl(alpha, C)
    row, column = np.unravel_index(np.argmin(errors), errors.shape)
    best = Optimum(errors[row, column], {"alpha": alpha[row, 0], "C": C[column]})
    if basis.translation_invariant:
        search = Resynthesis(clean, noisy, sigma, basis)
        found = {name: search.best_threshold(name) for name in RULES}
        return found | {"sdl": search.best_sdl(best.parameters, alphas, Cs)}
    found = {}
    for name in RULES:
        errors = getattr(sweep, name)(sigma * THRESHOLDS)
        found[name] = Optimum(errors.min(), {"threshold": THRESHOLDS[np.argmin(errors)]})
    return found | {"sdl": best}


class Resynthesis:
    """Oracles in any frame. Each trial needs a synthesis, so these search and do not sweep."""

    def __init__(self, clean: np.ndarray, noisy: np.ndarray, sigma: float, basis: Basis) -> None:
        self.clean, self.sigma, self.basis = clean, sigma, basis
        self.observed = basis.analyse(noisy)

    def estimate(self, rule: Rule) -> np.ndarray:
        details = [
            [rule(band, level, self.sigma) for band in bands]
            for level, bands in enumerate(self.observed.details, 1)
        ]
        shrunk = Coefficients(self.observed.approximation, details)
        return self.basis.synthesise(shrunk, self.clean.shape)

    def error(self, rule: Rule) -> float:
        return float(np.sqrt(np.mean((self.estimate(rule) - self.clean) ** 2)))

    def best_threshold(self, name: str) -> Optimum:
        best = minimize_scalar(
            lambda threshold: self.error(threshold_rule(name, threshold)),
            bounds=THRESHOLDS[[0, -1]],
            options={"xatol": THRESHOLDS[1]},
        )
        return Optimum(best.fun, {"threshold": best.x})

    def best_sdl(
        self, start: dict[str, float], alphas: Sequence[float], Cs: Sequence[float]
    ) -> Optimum:
        """A simplex search in (alpha, log C), which begins at `start` and steps into the box."""
        bounds = np.array([alphas, np.log(Cs)])
        first = np.array([start["alpha"], np.log(start["C"])]).clip(*bounds.T)
        steps = np.diag(np.copysign(np.ptp(bounds, axis=1) / 3, bounds.mean(axis=1) - first))
        best = minimize(
            lambda point: self.error(sdl_rule(point[0], np.exp(point[1]), self.clean.shape)),
            first,
            method="Nelder-Mead",
            bounds=bounds,
            options={"initial_simplex": [first, *(first + steps)], "xatol": 0.1, "fatol": 2e-3},
        )
        return Optimum(best.fun, {"alpha": best.x[0], "C": np.exp(best.x[1])})


def threshold_rule(name: str, threshold: float) -> Callable[[np.ndarray, int, float], np.ndarray]:
    return lambda band, _, sigma: RULES[name](band, threshold * sigma)
