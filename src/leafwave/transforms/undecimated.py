"""One level of the periodic undecimated (a trous) wavelet transform, and its inverse.

Both filter down the columns and then along the row, one output row at a time, so that the
intermediate result never leaves the cache. `filters` holds the low-pass, then the high-pass.
"""

import numpy as np

from leafwave.kernels import kernel

Bands = tuple[np.ndarray, ...]


def split(image: np.ndarray, filters: np.ndarray, step: int) -> Bands:
    """Approximation and the horizontal, vertical and diagonal details, with taps `step` apart."""
    bands = tuple(np.empty_like(image) for _ in range(4))
    _split(image, filters, -step, bands)
    return bands


def merge(bands: Bands, filters: np.ndarray, step: int) -> np.ndarray:
    """The inverse of `split`: its adjoint, halved along each axis."""
    image = np.zeros_like(bands[0])
    _merge(tuple(np.ascontiguousarray(band) for band in bands), filters / 2, step, image)
    return image


@kernel()
def _split(image: np.ndarray, filters: np.ndarray, step: int, bands: Bands) -> None:
    line = np.empty(image.shape[1])
    for row in range(image.shape[0]):
        for down in range(2):
            line[:] = 0
            _add_down(line, image, row, filters[down], step)
            for along in range(2):
                out = bands[down + 2 * along][row]
                out[:] = 0
                _add_along(out, line, filters[along], step)


@kernel()
def _merge(bands: Bands, filters: np.ndarray, step: int, image: np.ndarray) -> None:
    line = np.empty(image.shape[1])
    for row in range(image.shape[0]):
        for along in range(2):
            line[:] = 0
            for down in range(2):
                _add_down(line, bands[down + 2 * along], row, filters[down], step)
            _add_along(image[row], line, filters[along], step)


@kernel()
def _add_down(out: np.ndarray, image: np.ndarray, row: int, taps: np.ndarray, step: int) -> None:
    for k in range(taps.size):
        _add_scaled(out, image[(row + k * step) % image.shape[0]], taps[k])


@kernel()
def _add_along(out: np.ndarray, line: np.ndarray, taps: np.ndarray, step: int) -> None:
    for k in range(taps.size):
        shift = (k * step) % line.size
        _add_scaled(out[: line.size - shift], line[shift:], taps[k])
        _add_scaled(out[line.size - shift :], line[:shift], taps[k])


@kernel(fastmath={"contract"})
def _add_scaled(out: np.ndarray, values: np.ndarray, factor: float) -> None:
    for i in range(out.size):
        out[i] += factor * values[i]
