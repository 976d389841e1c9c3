"""The dead leaves model: its law of radii, and the chance that two points share a leaf."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from leafwave.errors import InputError, unknown

# Area of a leaf of radius 1. A square's radius is half its side.
UNIT_AREA = {"disc": math.pi, "square": 4.0}


def power_integral(exponent: float, low: float, high: float) -> float:
    """The integral of r^exponent from `low` to `high`."""
    if abs(exponent + 1) < 1e-9:
        return math.log(high / low)
    return (high ** (exponent + 1) - low ** (exponent + 1)) / (exponent + 1)


@dataclass(frozen=True)
class LeafModel:
    """The law of the leaves that `dead_leaves` draws.

    Parameters
    ----------
    alpha, r_min, r_max, leaf
        As in `dead_leaves`.

    Methods
    -------
    same_leaf_probability(distance)
        The exact chance p(x) that two points so many pixels apart show the same leaf.

    References
    ----------
    .. [1] Gousseau and Roueff (2005), "A geometrical a priori for capturing the regularity of
       images", eq. 1 and 2.

    Examples
    --------
    >>> from leafwave.sdl import LeafModel
    >>> LeafModel(2.5).same_leaf_probability([0, 10, 100]).round(2)
    array([1.  , 0.84, 0.54])
    """

    alpha: float
    r_min: float = 1.0
    r_max: float = 2048.0
    leaf: str = "disc"

    def __post_init__(self) -> None:
        if self.leaf not in UNIT_AREA:
            raise unknown("leaf", self.leaf, UNIT_AREA)
        if not 0 <= self.alpha <= 10:
            raise InputError(f"alpha must be between 0 and 10, not {self.alpha}")
        if not 0 <= self.r_min < self.r_max <= 1e9:
            raise InputError(
                f"radii need 0 <= r_min < r_max <= 1e9, not {self.r_min} and {self.r_max}"
            )
        # Past these, the rates of leaves overflow or round to nothing.
        if 0 < self.r_min < 1e-30 or self.r_max < max(1e-30, self.r_min * (1 + 1e-9)):
            raise InputError(
                f"radii of {self.r_min:g} to {self.r_max:g} are too small or too close to draw"
            )
        if self.r_min == 0 and self.alpha > 3 - 1e-8:
            raise InputError("the r_min = 0 limit exists only for alpha < 3; raise r_min")

    def same_leaf_probability(self, distance: ArrayLike) -> np.ndarray:
        """p(x) = g(x) / (2 g(0) - g(x)), with g the mean overlap of a leaf and its shift by x.

        For squares the shift is along an axis.
        """
        x = np.asarray(distance, dtype=float)
        whole = UNIT_AREA[self.leaf] * power_integral(2 - self.alpha, self.r_min, self.r_max)
        overlap = np.where(x > 0, self._overlap(np.where(x > 0, x, 1.0)[..., None]), whole)
        return overlap / (2 * whole - overlap)

    def _overlap(self, x: np.ndarray) -> np.ndarray:
        # Gauss-Legendre in log r, over the radii that can hold both points.
        nodes, weights = np.polynomial.legendre.leggauss(128)
        low = np.log(np.clip(x / 2, self.r_min, self.r_max))
        half_span = (math.log(self.r_max) - low) / 2
        r = np.exp(low + half_span * (nodes + 1))
        u = np.minimum(x / (2 * r), 1)
        unit = 4 * (1 - u) if self.leaf == "square" else 2 * (np.arccos(u) - u * np.sqrt(1 - u * u))
        return np.sum(half_span * weights * r ** (3 - self.alpha) * unit, axis=-1)
