"""Exact, stationary simulation of the dead leaves model at pixel centres.

Leaves are laid front to back until every pixel is covered. A leaf of radius r can reach the frame
from an area of (H-1+2r)(W-1+2r), so radii follow r^-alpha times that: three power laws. A leaf
with r < 1/2 covers at most one pixel centre, so all of those together are a fourth kind, a speck
on a random pixel. That makes the r_min = 0 limit exact.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from leafwave.errors import InputError
from leafwave.kernels import kernel
from leafwave.leaves.model import UNIT_AREA, LeafModel, power_integral
from leafwave.leaves.outlines import Outlines, gauge

MAX_PIXELS = 2**28
_BATCH = 8192
_SPECK = 3
_SMALL = 12
_ALL = np.uint64(2**64 - 1)

Seed = int | np.random.Generator | None


class Scene(NamedTuple):
    """`labels` indexes the rows of `leaves`: centre y, centre x, radius (0 for a speck).

    Only visible leaves are listed, front first. With outlines, each leaf's pose follows.
    """

    labels: np.ndarray
    leaves: np.ndarray


def dead_leaves(
    shape: int | tuple[int, int],
    alpha: float,
    *,
    r_min: float = 1,
    r_max: float = 2048,
    seed: Seed = None,
    leaf: str = "disc",
) -> np.ndarray:
    """Draw a dead leaves image: random shapes that hide one another, each of one grey level.

    The sample is exact and stationary: leaves centred outside the frame count too.

    Parameters
    ----------
    shape : int or (int, int)
        The side, or the height and width, in pixels.
    alpha : float
        Radii have a density proportional to r^-alpha [1]_. From 0, for uniform radii, to 10.
    r_min, r_max : float
        The least and greatest radius, in pixels. ``r_min=0`` is the scaling limit, for alpha < 3.
    seed : int or numpy.random.Generator, optional
        The same integer gives the same image.
    leaf : {"disc", "square"}
        A square's radius is half its side.

    Returns
    -------
    ndarray
        Floats, uniform from 0 to 1.

    References
    ----------
    .. [1] Gousseau and Roueff (2005), "A geometrical a priori for capturing the regularity of
       images", eq. 1.

    Examples
    --------
    >>> import leafwave
    >>> leafwave.dead_leaves((48, 64), 2.9, r_min=0, seed=0).shape
    (48, 64)
    """
    rng = np.random.default_rng(seed)
    return paint_grey(lay_leaves(shape, LeafModel(alpha, r_min, r_max, leaf), rng), rng)


def paint_grey(scene: Scene, rng: np.random.Generator) -> np.ndarray:
    """The papers' image of a scene: one uniform grey level a leaf."""
    image = np.empty(scene.labels.shape)
    _look_up(rng.random(len(scene.leaves)), scene.labels.ravel(), image.ravel())
    return image


def lay_leaves(
    shape: int | tuple[int, int],
    model: LeafModel,
    rng: np.random.Generator,
    outlines: Outlines | None = None,
) -> Scene:
    """Which leaf is seen at each pixel. With `outlines`, each leaf is cut out of its disc."""
    height, width = checked_shape(shape)
    labels = np.empty((height, width), np.int32)
    # One bit a pixel, set while it is uncovered.
    uncovered = np.full((height, -(-width // 64)), _ALL)
    uncovered[:, -1] >>= np.uint64(-width % 64)
    weights = _kind_weights(height, width, model)
    gauges = outlines.gauges if outlines else None
    visible: list[np.ndarray] = []
    count, remaining = 0, height * width
    while remaining:
        batch = _draw_leaves(height, width, model, weights, rng)
        if outlines:
            batch = np.vstack([batch, outlines.draw_poses(_BATCH, rng)])
        shown, remaining = _cover(
            batch, model.leaf == "square", gauges, uncovered, labels, count, remaining
        )
        visible.append(batch[:, :shown].T.copy())
        count += shown
    return Scene(labels, np.concatenate(visible))


def checked_shape(shape: int | tuple[int, int]) -> tuple[int, int]:
    """Height and width, from one side or both."""
    sides = np.atleast_1d(shape)
    if sides.shape not in ((1,), (2,)) or sides.dtype.kind not in "iu" or sides.min() < 1:
        raise InputError(f"the size must be one or two positive integers, not {shape}")
    height, width = int(sides[0]), int(sides[-1])
    if height * width > MAX_PIXELS:
        raise InputError(f"{height}x{width} is past the limit of {MAX_PIXELS:,} pixels")
    return height, width


def _kind_weights(height: int, width: int, model: LeafModel) -> np.ndarray:
    """Cumulative shares of the three power laws and of the specks."""
    split = min(max(model.r_min, 0.5), model.r_max)
    terms = ((height - 1) * (width - 1), 2 * (height + width - 2), 4)
    rates = [t * power_integral(k - model.alpha, split, model.r_max) for k, t in enumerate(terms)]
    speck_area = UNIT_AREA[model.leaf] * power_integral(2 - model.alpha, model.r_min, split)
    cumulative = np.cumsum([*rates, height * width * speck_area])
    return cumulative / cumulative[-1]


def _draw_leaves(
    height: int, width: int, model: LeafModel, weights: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """A batch of independent leaves, as rows of y, x and radius."""
    batch = rng.random((3, _BATCH))
    low = min(max(model.r_min, 0.5), model.r_max)
    _place(batch, weights, model.alpha, low, float(model.r_max), height, width)
    return batch


@kernel()
def _place(
    batch: np.ndarray,
    weights: np.ndarray,
    alpha: float,
    low: float,
    high: float,
    height: int,
    width: int,
) -> None:
    """Turn uniform numbers into leaves, in place. One number picks both kind and radius."""
    powers = np.array([p if abs(p) > 1e-6 else 1e-6 for p in np.arange(1, 4) - alpha])
    spans = (high / low) ** powers - 1
    for i in range(batch.shape[1]):
        u, kind = batch[2, i], 0
        while u >= weights[kind]:
            kind += 1
        if kind == _SPECK:
            batch[0, i] = int(batch[0, i] * height)
            batch[1, i] = int(batch[1, i] * width)
            batch[2, i] = 0
            continue
        start = weights[kind - 1] if kind else 0.0
        u = (u - start) / (weights[kind] - start)
        r = low * (1 + u * spans[kind]) ** (1 / powers[kind])
        batch[0, i] = batch[0, i] * (height - 1 + 2 * r) - r
        batch[1, i] = batch[1, i] * (width - 1 + 2 * r) - r
        batch[2, i] = r


@kernel()
def _cover(
    batch: np.ndarray,
    square: bool,
    gauges: np.ndarray | None,
    uncovered: np.ndarray,
    labels: np.ndarray,
    first_label: int,
    remaining: int,
) -> tuple[int, int]:
    """Lay a batch behind what is there, and move its visible leaves to the batch's front."""
    height, width = labels.shape
    shown = 0
    for i in range(batch.shape[1]):
        y, x, r = batch[0, i], batch[1, i], batch[2, i]
        top, bottom = max(math.ceil(y - r), 0), min(math.floor(y + r), height - 1)
        left, right = max(math.ceil(x - r), 0), min(math.floor(x + r), width - 1)
        if _is_hidden(uncovered, top, bottom, left, right):
            continue
        before = remaining
        for row in range(top, bottom + 1):
            reach = r if square else math.sqrt(max(r * r - (row - y) ** 2, 0.0))
            left, right = max(math.ceil(x - reach), 0), min(math.floor(x + reach), width - 1)
            for word in range(left >> 6, (right >> 6) + 1):
                bits = uncovered[row, word] & _span(left - 64 * word, right - 64 * word)
                uncovered[row, word] ^= bits
                while bits:
                    column = 64 * word + trailing_zeros(bits)  # type: ignore[call-arg]
                    bits &= bits - np.uint64(1)
                    if gauges is not None:  # noqa: SIM102 (numba compiles a lone test away)
                        if gauge(gauges, batch, i, row, column) > 1:
                            uncovered[row, word] |= np.uint64(1) << np.uint64(column & 63)
                            continue
                    labels[row, column] = first_label + shown
                    remaining -= 1
        if remaining < before:
            for field in range(len(batch)):
                batch[field, shown] = batch[field, i]
            shown += 1
            if not remaining:
                break
    return shown, remaining


@kernel(inline="always")
def _is_hidden(uncovered: np.ndarray, top: int, bottom: int, left: int, right: int) -> bool:
    """Whether a small box is covered already, as most are. False for a large one."""
    if not 0 <= bottom - top < _SMALL or left > right or left >> 6 != right >> 6:
        return False
    bits = np.uint64(0)
    # A fixed count of rows, the last repeated, leaves no branch to mispredict.
    for step in range(_SMALL):
        bits |= uncovered[np.uintp(min(top + step, bottom)), np.uintp(left >> 6)]
    return not bits & _span(left & 63, right & 63)


@kernel(inline="always")
def _span(left: int, right: int) -> np.uint64:
    """A word with bits left..right set, clipped to 0..63."""
    return (_ALL << np.uint64(max(left, 0))) & (_ALL >> np.uint64(63 - min(right, 63)))


@kernel()
def _look_up(values: np.ndarray, labels: np.ndarray, out: np.ndarray) -> None:
    for i in range(labels.size):
        out[i] = values[np.uint32(labels[i])]
