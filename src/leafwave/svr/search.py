"""The noise that the SVR removes from an image at each point of a grid."""

import hashlib
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from leafwave.arrays import checked_plane
from leafwave.errors import InputError, checked_number, unknown
from leafwave.noise import Noise
from leafwave.svr.grid import HIGHPASS, PENALTIES, TAUS, WIDTHS, Point
from leafwave.svr.solver import SIDE, Kernel, rbf_kernel, residuals
from leafwave.threads import parallel_map
from leafwave.transforms.steerable import ORIENTATIONS, spectrum_of, steerable_pyramid

Memory = dict[Hashable, np.ndarray]


@dataclass(frozen=True)
class Search:
    """A grid, and how the pyramid is treated.

    The high-pass is zeroed, kept, regressed as one band ("denoise"), or split into orientations
    that are regressed. `oriented` gives the kernel of a band from the width and the band's angle.
    With `scaled_penalties`, C grows with each scale's standard deviation, from the finest's.
    Searches that share a `memory` solve each layer of an image once between them.
    """

    taus: Sequence[float] = TAUS
    widths: Sequence[float] = WIDTHS
    penalties: Sequence[float] = PENALTIES
    highpass: str = "zero"
    oriented: Callable[[float, float], Kernel] | None = None
    scaled_penalties: bool = False
    memory: Memory | None = None

    def __post_init__(self) -> None:
        if self.highpass not in HIGHPASS:
            raise unknown("highpass", self.highpass, HIGHPASS)
        for name in ("taus", "widths", "penalties"):
            values = np.ravel(getattr(self, name)).tolist()
            if not values:
                raise InputError(f"{name} must hold at least one number")
            numbers = {checked_number(name, value, positive=True) for value in values}
            object.__setattr__(self, name, tuple(sorted(numbers, reverse=name != "widths")))

    def __len__(self) -> int:
        return len(self.taus) * len(self.widths) * len(self.penalties)

    def only(self, point: Point) -> "Search":
        return replace(self, taus=[point.tau], widths=[point.width], penalties=[point.C])

    def removed_noise(self, image: np.ndarray, noise: Noise) -> Iterator[tuple[Point, np.ndarray]]:
        """Each grid point, with the image less that point's estimate."""
        pyramid = steerable_pyramid(image.shape, oriented_highpass=self.highpass == "oriented")
        spectrum = spectrum_of(image - image.mean())
        bands = [layer.analyse(spectrum) for layer in pyramid.layers]
        sigmas = pyramid.band_sigmas(noise)
        fixed = [pyramid.layers[0].synthesise(bands[0])] if self.highpass == "zero" else []
        regressed = range(1 if self.highpass in ("zero", "keep") else 0, len(bands))
        gains = np.ones(len(bands))
        if self.scaled_penalties and bands[1].any():
            gains[1:] = [layer.std() / bands[1].std() for layer in bands[1:]]
        for width in self.widths:
            spectra = [
                self._layer_spectra(bands[i], sigmas[i], pyramid.layers[i].filters, width, gains[i])
                for i in regressed
            ]
            for k, (C, tau) in enumerate(itertools.product(self.penalties, self.taus)):
                yield Point(tau, width, C), pyramid.collapse(fixed + [s[k] for s in spectra])
            del spectra

    def _layer_spectra(
        self, bands: np.ndarray, sigmas: np.ndarray, filters: np.ndarray, width: float, gain: float
    ) -> np.ndarray:
        """What one layer adds to the removed noise's spectrum, for every C and tau."""
        key = None
        if self.memory is not None:
            grid = self.taus, self.penalties, self.oriented, width, gain
            key = hashlib.sha256(bands.tobytes() + sigmas.tobytes()).digest(), bands.shape, *grid
            if key in self.memory:
                return self.memory[key]
        spectra = np.zeros((len(self.penalties) * len(self.taus), *filters.shape[1:]), np.complex64)

        def add(solved: np.ndarray, response: np.ndarray, k: int) -> None:
            spectra[k] += spectrum_of(from_patches(solved[k], bands.shape[1:])) * response

        for orientation, band in enumerate(bands):
            kernel = self._kernel(width, orientation if len(bands) == ORIENTATIONS else None)
            epsilons = sigmas[orientation] * np.array([self.taus])
            solved = residuals(to_patches(band), kernel, epsilons, gain * np.array(self.penalties))
            solved = solved.reshape(len(spectra), -1, SIDE, SIDE)
            parallel_map(partial(add, solved, filters[orientation].conj()), range(len(spectra)))
        if self.memory is not None:
            self.memory[key] = spectra
        return spectra

    def _kernel(self, width: float, orientation: int | None) -> Kernel:
        if self.oriented and orientation is not None:
            return self.oriented(width, np.pi * orientation / ORIENTATIONS)
        return rbf_kernel(width)


def to_patches(band: np.ndarray) -> np.ndarray:
    """Cut a band into the 16x16 patches that `fit` takes.

    Parameters
    ----------
    band : ndarray
        Two-dimensional. If 16 does not divide a side, the last patches wrap around.

    Returns
    -------
    ndarray
        Of shape (n, 16, 16): patches without overlap, row by row.

    References
    ----------
    .. [1] Laparra, Gutiérrez, Camps-Valls and Malo (2008), "Recovering wavelet relations using SVM
       for image denoising", section 3.

    Examples
    --------
    >>> import numpy as np
    >>> from leafwave import svr
    >>> svr.to_patches(np.ones((32, 40))).shape
    (6, 16, 16)
    """
    band = checked_plane(band, "a band")
    whole = np.pad(band, [(0, -side % SIDE) for side in band.shape], "wrap")
    return whole.reshape(len(whole) // SIDE, SIDE, -1, SIDE).swapaxes(1, 2).reshape(-1, SIDE, SIDE)


def from_patches(patches: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Put the patches of `to_patches` together again.

    Parameters
    ----------
    patches : ndarray
        Of shape (n, 16, 16).
    shape : (int, int)
        The band's height and width.

    Returns
    -------
    ndarray

    References
    ----------
    .. [1] Laparra, Gutiérrez, Camps-Valls and Malo (2008), "Recovering wavelet relations using SVM
       for image denoising", section 3.

    Examples
    --------
    >>> import numpy as np
    >>> from leafwave import svr
    >>> np.array_equal(svr.from_patches(svr.to_patches(np.eye(20)), (20, 20)), np.eye(20))
    True
    """
    rows = -(-shape[0] // SIDE)
    grid = patches.reshape(rows, -1, SIDE, SIDE).swapaxes(1, 2)
    return grid.reshape(rows * SIDE, -1)[: shape[0], : shape[1]]
