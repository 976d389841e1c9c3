"""An exact solve of the bias-free SVR by an interior-point method, independent of leafwave's."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist


def rbf_matrix(width: float, side: int = 16) -> np.ndarray:
    points = np.indices((side, side)).reshape(2, -1).T
    return np.exp(-cdist(points, points, "sqeuclidean") / (2 * width**2))


def exact_fit(patch: np.ndarray, kernel: np.ndarray, epsilon: float, C: float) -> np.ndarray:
    """Ka for the minimiser of a'Ka/2 - y'a + epsilon |a|_1 over |a| <= C.

    The duality gap certifies the answer: |Ka - Ka*|^2 <= 2 |K| gap.
    """
    y = np.ravel(patch).astype(float)
    signs = np.array([[1.0], [-1.0]])
    # a = parts[0] - parts[1]; slacks and multipliers are those of parts >= 0 and parts <= C.
    slacks = np.full((2, 2, y.size), C / 2)
    multipliers = np.full((2, 2, y.size), np.abs(y).max() + epsilon)
    for _ in range(200):
        a = slacks[0, 0] - slacks[0, 1]
        fit = kernel @ a
        stationarity = signs * (fit - y) + epsilon - multipliers[0] + multipliers[1]
        gap = np.sum(slacks * multipliers)
        error_bound = np.sqrt(2 * kernel.sum(axis=1).max() * gap / y.size)
        if error_bound < 2e-4 * epsilon and np.abs(stationarity).max() < 1e-6 * epsilon:
            return fit.reshape(np.shape(patch))
        target = 0.2 * np.mean(slacks * multipliers)
        curvature = np.sum(multipliers / slacks, axis=0)
        pull = target / slacks[0] - target / slacks[1] - signs * (fit - y) - epsilon
        diagonal = 1 / np.sum(1 / curvature, axis=0)
        system = cho_factor(kernel + np.diag(diagonal), check_finite=False)
        step_a = cho_solve(system, diagonal * np.sum(signs * pull / curvature, axis=0))
        step = (pull - signs * (kernel @ step_a)) / curvature
        # The free part has a tiny curvature, so its step is taken from step_a, not divided out.
        free = curvature[0] < curvature[1]
        step = np.where(free, [step_a + step[1], step[1]], [step[0], step[0] - step_a])
        step_slacks = np.stack([step, -step])
        step_multipliers = (target - multipliers * (slacks + step_slacks)) / slacks
        worst = max((-step_slacks / slacks).max(), (-step_multipliers / multipliers).max())
        length = 0.99 / max(worst, 0.99)
        slacks += length * step_slacks
        multipliers += length * step_multipliers
    raise ArithmeticError("the interior-point method did not converge")
