"""The steerable pyramid, in the Fourier domain: periodic, and exactly invertible at any size.

Filters and gains are those of pyrtools' `SteerablePyramidFreq(height=scales, order=7)`. A scale is
subsampled by cropping its spectrum, so white noise doubles its sigma from one scale to the next.
Arithmetic is in single precision.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from leafwave.arrays import checked_plane
from leafwave.errors import InputError
from leafwave.noise import Noise

ORIENTATIONS = 8
Shape = tuple[int, ...]


def spectrum_of(image: np.ndarray) -> np.ndarray:
    return fft.rfft2(np.asarray(image, np.float32))


def resize_spectrum(spectrum: np.ndarray, shape: Shape) -> np.ndarray:
    """Crop or zero-pad a half spectrum to that of an image of `shape`."""
    size = (shape[0], shape[1] // 2 + 1)
    if spectrum.shape == size:
        return spectrum
    rows, columns = np.minimum(spectrum.shape, size)
    kept = np.arange(-(rows // 2), (rows + 1) // 2)
    resized = np.zeros(size, spectrum.dtype)
    resized[kept, :columns] = spectrum[kept, :columns]
    return resized


def multiplicity(shape: Shape) -> np.ndarray:
    """How often each column of a half spectrum stands in the whole one."""
    columns = np.arange(shape[1] // 2 + 1)
    return np.where((columns == 0) | (2 * columns == shape[1]), 1, 2)


class Layer(NamedTuple):
    """The bands of one scale: their size, and a frequency response for each."""

    shape: Shape
    filters: np.ndarray

    def analyse(self, spectrum: np.ndarray) -> np.ndarray:
        return fft.irfft2(self.filters * resize_spectrum(spectrum, self.shape), self.shape)

    def synthesise(self, bands: np.ndarray) -> np.ndarray:
        """The half spectrum that these bands contribute, at the layer's size."""
        # One band at a time stays in the cache.
        spectrum = np.zeros_like(self.filters[0])
        for band, response in zip(bands, self.filters, strict=True):
            spectrum += spectrum_of(band) * response.conj()
        return spectrum


class Pyramid(NamedTuple):
    """What `steerable_pyramid` returns: the filters for images of one shape.

    Attributes
    ----------
    shape : (int, int)
    layers, lowpass
        The frequency responses: of the high-pass and each scale from fine to coarse; of the rest.

    Methods
    -------
    analyse(image)
        The coefficients: one array (orientation, row, column) for the high-pass, one for each
        scale from fine to coarse, and one for the low-pass.
    synthesise(coefficients)
        The image that has these coefficients.
    band_sigmas(noise)
        The deviation of a `leafwave.noise.Noise` in each band, in that order, but for the low-pass.
    """

    shape: Shape
    layers: list[Layer]
    lowpass: Layer

    def analyse(self, image: ArrayLike) -> list[np.ndarray]:
        """The bands of each layer, and then of the low-pass."""
        image = checked_plane(image)
        if image.shape != self.shape:
            raise InputError(f"this pyramid is for the shape {self.shape}, not {image.shape}")
        spectrum = spectrum_of(image)
        return [layer.analyse(spectrum) for layer in (*self.layers, self.lowpass)]

    def synthesise(self, coefficients: Sequence[np.ndarray]) -> np.ndarray:
        """The inverse of `analyse`."""
        pairs = zip((*self.layers, self.lowpass), coefficients, strict=True)
        return self.collapse([layer.synthesise(bands) for layer, bands in pairs])

    def collapse(self, spectra: Sequence[np.ndarray]) -> np.ndarray:
        """The image that is the sum of these layers' spectra."""
        return fft.irfft2(sum(resize_spectrum(s, self.shape) for s in spectra), self.shape)

    def noise_power(self, noise: Noise) -> np.ndarray:
        """The squared modulus of the noise's half spectrum; for white noise, its expectation."""
        if noise.sample is not None:
            return np.abs(spectrum_of(noise.field(self.shape))) ** 2
        power = math.prod(self.shape) * noise.sigma**2
        return np.full(self.layers[0].filters.shape[1:], power, np.float32)

    def band_sigmas(self, noise: Noise) -> list[np.ndarray]:
        """The noise's standard deviation in each band of each layer."""
        power = self.noise_power(noise)
        sigmas = []
        for shape, filters in self.layers:
            passed = np.abs(filters) ** 2 * resize_spectrum(power, shape)
            energy = np.sum(passed.sum(axis=1, dtype=float) * multiplicity(shape), axis=1)
            sigmas.append(np.maximum(np.sqrt(energy) / math.prod(shape), 1e-4 * noise.sigma))
        return sigmas


@lru_cache(maxsize=2)
def steerable_pyramid(shape: Shape, scales: int = 4, oriented_highpass: bool = False) -> Pyramid:
    """Make a steerable pyramid, which splits a grey image by scale and into 8 orientations.

    The image is taken to be periodic. The transform inverts at any size, in single precision.

    Parameters
    ----------
    shape : (int, int)
        The images' height and width, as a tuple.
    scales : int
        The number of scales. Each has half the side of the one before.
    oriented_highpass : bool
        Whether the finest detail, the high-pass, is split into orientations too.

    Returns
    -------
    Pyramid
        With the methods `analyse`, `synthesise` and `band_sigmas`.

    References
    ----------
    .. [1] Laparra, Gutiérrez, Camps-Valls and Malo (2008), "Recovering wavelet relations using SVM
       for image denoising", section 3.

    Examples
    --------
    >>> import leafwave
    >>> image = leafwave.dead_leaves(64, 2.5, seed=0)
    >>> pyramid = leafwave.steerable_pyramid(image.shape, scales=2)
    >>> [bands.shape for bands in pyramid.analyse(image)]
    [(1, 64, 64), (8, 64, 64), (8, 32, 32), (1, 16, 16)]
    >>> leafwave.rmse(image, pyramid.synthesise(pyramid.analyse(image))) < 1e-6
    True
    """
    if len(shape) != 2 or min(*shape, scales) < 1:
        raise InputError(f"a pyramid needs two sides and a scale or more, not {shape} and {scales}")

    def grid(scale: int) -> tuple[Shape, np.ndarray, np.ndarray, np.ndarray]:
        """Band size, frequencies (1 is the image's Nyquist) and log2 radius at a scale."""
        size = tuple(-(-side // 2**scale) for side in shape)
        down = (2 * fft.fftfreq(size[0], shape[0] / size[0])).astype(np.float32)[:, None]
        along = (2 * fft.rfftfreq(size[1], shape[1] / size[1])).astype(np.float32)
        return size, down, along, np.log2(np.maximum(down**2 + along**2, 1e-30)) / 2

    layers = []
    for scale in range(scales):
        size, down, along, octave = grid(scale)
        angular = _angular(down, along)
        if scale == 0:
            split = _real_at_nyquist(angular, shape) if oriented_highpass else np.ones((1, 1, 1))
            layers.append(Layer(size, np.multiply(_above(octave), split, dtype=np.complex64)))
        layers.append(Layer(size, _below(octave + scale) * _above(octave + scale + 1) * angular))
    size, _, _, octave = grid(scales)
    return Pyramid(shape, layers, Layer(size, _below(octave + scales)[None].astype(np.complex64)))


def _above(octave: np.ndarray) -> np.ndarray:
    """A raised-cosine step from 0 at octave -1 to 1 at octave 0. above^2 + below^2 = 1."""
    return np.sin(np.pi / 2 * np.clip(octave + 1, 0, 1))


def _below(octave: np.ndarray) -> np.ndarray:
    return _above(-1 - octave)


def _angular(down: np.ndarray, along: np.ndarray) -> np.ndarray:
    """i cos^7(theta - theta_k), scaled so that the squared moduli sum to 1."""
    order = ORIENTATIONS - 1
    gain = 2**order / math.sqrt(ORIENTATIONS * math.comb(2 * order, order))
    inverse_radius = 1 / np.sqrt(np.maximum(down**2 + along**2, 1e-30))
    responses = np.zeros((ORIENTATIONS, *inverse_radius.shape), np.complex64)
    for k, response in enumerate(responses):
        angle = math.pi * k / ORIENTATIONS
        cosine = (along * math.cos(angle) + down * math.sin(angle)) * inverse_radius
        cube = cosine * cosine * cosine
        response.imag = gain * cube * cube * cosine
    return responses


def _real_at_nyquist(angular: np.ndarray, shape: Shape) -> np.ndarray:
    """An odd filter cannot pass the Nyquist lines of a real image; there, use an even one."""
    mirrored = -np.arange(ORIENTATIONS) % ORIENTATIONS
    lines: list[tuple[slice | int, ...]] = [np.s_[:, shape[0] // 2], np.s_[:, :, -1]]
    responses = angular.copy()
    for side, line in zip(shape, lines, strict=True):
        if side % 2 == 0:
            power = np.abs(angular[line]) ** 2
            responses[line] = np.sqrt((power + power[mirrored]) / 2)
    return responses
