"""Gaussian noise that was cut off at black or white, which shifts the mean of what is left."""

import math

import numpy as np

# A few pixels share the lowest or highest value by chance. More than this share were clipped.
_LEAST_CLIPPED = 1e-3


def clipping_limits(plane: np.ndarray) -> tuple[float, float]:
    """Where the values were clipped, or infinite on a side where they were not."""
    low, high = (
        limit if np.count_nonzero(plane == limit) > _LEAST_CLIPPED * plane.size + 4 else never
        for limit, never in ((np.nanmin(plane), -math.inf), (np.nanmax(plane), math.inf))
    )
    return low, high


def unclip(means: np.ndarray, limits: tuple[float, float], sigma: float) -> None:
    """In place, turn each mean of clipped noisy values into the value that has this mean."""
    distances = np.linspace(0, 4, 81)
    # E[max(d + Z, 0)] - d, for a value d sigmas inside the limit.
    shifts = np.array(
        [
            math.exp(-d * d / 2) / math.sqrt(2 * math.pi) - d * math.erfc(d / 2**0.5) / 2
            for d in distances
        ]
    )
    for limit, inwards in zip(limits, (1, -1), strict=True):
        if math.isfinite(limit):
            near = means < limit + 4 * sigma if inwards > 0 else means > limit - 4 * sigma
            seen = inwards * (means[near] - limit) / sigma
            means[near] = limit + inwards * sigma * np.interp(seen, distances + shifts, distances)
