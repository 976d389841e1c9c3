"""The SVR of Laparra et al. (2008), for many patches and parameters at once.

    minimise a'Ka/2 - y'a + epsilon |a|_1  subject to |a_i| <= C;  the fit is Ka.

C follows libsvm's convention; the paper's eq. 1, as printed, would halve it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from leafwave import threads
from leafwave.arrays import checked_array
from leafwave.errors import InputError, checked_number
from leafwave.svr.active_set import SIDE, SIZE, SPAN, solve_paths

# No optimality condition is violated by more than this share of the smallest epsilon.
TOLERANCE = 5e-4
# An oriented kernel's width across the band's edges.
ACROSS = 0.5
_OFFSETS = np.arange(SPAN) - (SIDE - 1)


class Kernel(NamedTuple):
    """K by offset, and its Kronecker factor if it has one (else empty)."""

    table: np.ndarray
    factor: np.ndarray


def rbf_kernel(width: float) -> Kernel:
    """K = exp(-d^2 / 2 width^2)."""
    profile = np.exp(-0.5 * (_OFFSETS / max(width, 0.01)) ** 2)
    positions = np.arange(SIDE)
    factor = profile[np.subtract.outer(positions, positions) + SIDE - 1]
    return Kernel(np.outer(profile, profile).ravel(), factor.ravel())


def oriented_kernel(width: float, angle: float) -> Kernel:
    """A Gaussian of `width` along the edges that a band tuned to `angle` responds to."""
    along, across = _turned_offsets(angle)
    squares = (across / min(ACROSS, width)) ** 2 + (along / width) ** 2
    return Kernel(np.exp(-squares / 2).ravel(), np.empty(0))


def laplacian_kernel(width: float, angle: float) -> Kernel:
    """K = exp(-sqrt(along^2 / s1 + across^2 / s2)), with s1 = `width` = 2 s2.

    Laparra et al. (JMLR 11, 2010, section 3.2) fitted this to the coefficients' mutual information.
    """
    along, across = _turned_offsets(angle)
    return Kernel(np.exp(-np.sqrt((along**2 + 2 * across**2) / width)).ravel(), np.empty(0))


def _turned_offsets(angle: float) -> tuple[np.ndarray, np.ndarray]:
    along = np.add.outer(_OFFSETS * np.cos(angle), -_OFFSETS * np.sin(angle))
    return along, np.add.outer(_OFFSETS * np.sin(angle), _OFFSETS * np.cos(angle))


def fit(patches: ArrayLike, width: float, epsilon: ArrayLike, C: float) -> np.ndarray:
    """Fit each 16x16 patch by support vector regression (SVR), as a sum of Gaussian bumps.

    The fit is Ka, where a minimises a'Ka/2 - y'a + epsilon sum|a_i| subject to |a_i| <= C, for a
    patch y and the kernel K = exp(-distance^2 / 2 width^2). There is no bias term.

    Parameters
    ----------
    patches : array_like
        Of shape (n, 16, 16), as from `to_patches`.
    width : float
        The bumps' width, in coefficients. Near 0, and with a large C, this is soft thresholding.
    epsilon : float or array_like
        The error that costs nothing, in the patches' units: one number, or one for each patch.
    C : float
        The cost of an error beyond epsilon, in libsvm's convention: half the C of [1]_.

    Returns
    -------
    ndarray
        The fits, in the shape of `patches`.

    References
    ----------
    .. [1] Laparra, Gutiérrez, Camps-Valls and Malo (2008), "Recovering wavelet relations using SVM
       for image denoising", eq. 1.

    Examples
    --------
    >>> import numpy as np
    >>> from leafwave import svr
    >>> patches = np.zeros((1, 16, 16))
    >>> patches[0, 8, :3] = 2, 9, 30
    >>> svr.fit(patches, width=0.01, epsilon=5, C=1000)[0, 8, :3].round(1)
    array([ 0.,  4., 25.])
    """
    values = checked_array(patches, "patches").astype(float)
    if values.shape[1:] != (SIDE, SIDE):
        raise InputError(f"patches must have shape (n, {SIDE}, {SIDE}), not {values.shape}")
    epsilons = checked_array(np.atleast_1d(epsilon), "epsilon")
    if epsilons.shape not in ((1,), (len(values),)) or epsilons.min() < 0:
        raise InputError(f"epsilon must be one number from 0, or {len(values)} of them")
    kernel = rbf_kernel(checked_number("width", width, positive=True))
    penalties = np.array([checked_number("C", C, positive=True)])
    return values - residuals(values, kernel, epsilons[:, None], penalties)[0, 0]


def residuals(
    patches: np.ndarray, kernel: Kernel, epsilons: np.ndarray, penalties: np.ndarray
) -> np.ndarray:
    """y - Ka, with axes (C, epsilon, patch, row, column). Both grids descend.

    `epsilons` has one row, or one for each patch.
    """
    flat = np.ascontiguousarray(patches.reshape(-1, SIZE), float)
    epsilons = np.array(np.broadcast_to(epsilons, (len(flat), epsilons.shape[1])), float, order="C")
    solved = np.empty((len(penalties), epsilons.shape[1], *flat.shape), np.float32)
    tolerances = TOLERANCE * np.maximum(epsilons[:, -1], 1e-6 * np.abs(flat).max(axis=1))
    workers = min(threads.available(), len(flat))

    def solve_share(first: int) -> None:
        solve_paths(flat, *kernel, epsilons, penalties, tolerances, first, workers, solved)

    threads.parallel_map(solve_share, range(workers))
    return solved.reshape(*solved.shape[:3], SIDE, SIDE)
