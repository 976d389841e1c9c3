"""Hot and dead pixels, which would otherwise distort the statistics that methods rely on."""

import numpy as np

_SAMPLE = 50_000
_NEIGHBOURS = np.mgrid[-1:2, -1:2].reshape(2, 1, 9)


def level_outliers(plane: np.ndarray, sigma: float) -> None:
    """In place, set to its neighbours' median each lone pixel far outside the image's range.

    Only the noise that a method finds is subtracted from the image, so these keep their values.
    """
    sample = np.sort(plane.ravel()[:: plane.size // _SAMPLE | 1])  # quicker than np.quantile
    low, high = (sample[round(share * (len(sample) - 1))] for share in (0.005, 0.995))
    reach = max(high - low, 8 * sigma)
    if low - reach <= plane.min() and plane.max() <= high + reach:
        return
    rows, columns = np.nonzero((plane < low - reach) | (plane > high + reach))
    around = plane[
        np.clip(rows[:, None] + _NEIGHBOURS[0], 0, plane.shape[0] - 1),
        np.clip(columns[:, None] + _NEIGHBOURS[1], 0, plane.shape[1] - 1),
    ]
    medians, values = np.median(around, axis=1), plane[rows, columns]
    # A smooth bright spot is far out too, but so are its neighbours.
    lone = np.abs(values - medians) > 0.8 * np.abs(values - np.clip(values, low, high))
    plane[rows[lone], columns[lone]] = medians[lone]
