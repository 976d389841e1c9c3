"""BLS-GSM (Portilla, Strela, Wainwright and Simoncelli 2003).

A coefficient's 3x3 neighbours and its parent form y = sqrt(z) u + w, with u and w Gaussian. In the
basis that whitens w and diagonalises u, the Wiener estimate for each z is a weighted sum. The
estimate is their average under the posterior of z, whose prior is uniform in log z.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import fft

from leafwave.kernels import kernel
from leafwave.noise import Noise
from leafwave.simd import LANES, exp2, load, maximum, splat, store
from leafwave.threads import parallel_map
from leafwave.transforms.steerable import (
    ORIENTATIONS,
    Shape,
    multiplicity,
    resize_spectrum,
    spectrum_of,
    steerable_pyramid,
)

MULTIPLIERS = np.exp(np.arange(-20.5, 3.6, 2))
_OFFSETS = np.array([(down, along) for down in (-1, 0, 1) for along in (-1, 0, 1)])
_CENTRE, _PARENT, _NEIGHBOURS = 4, 9, 10
_MULTIPLIER_COUNT = len(MULTIPLIERS)


class Mixture(NamedTuple):
    """With v = projection y, row k gives log2 p(y | z_k) and the centre's Wiener estimate."""

    projection: np.ndarray
    log_normaliser: np.ndarray
    log_slope: np.ndarray
    gain: np.ndarray


def gsm(image: np.ndarray, noise: Noise) -> np.ndarray:
    """Bayes least squares under a Gaussian scale mixture, in a fully oriented pyramid."""
    scales = min(max(round(math.log2(min(image.shape))) - 4, 2), 5)
    pyramid = steerable_pyramid(image.shape, scales, oriented_highpass=True)
    # In units of sigma, which keeps single precision in range.
    spectrum = spectrum_of((image - image.mean()) / noise.sigma)
    powers = np.stack([np.abs(spectrum) ** 2, pyramid.noise_power(noise.scaled(1 / noise.sigma))])

    def noise_in_layer(index: int) -> np.ndarray:
        shape, filters = pyramid.layers[index]
        cropped = resize_spectrum(spectrum, shape)
        cropped_powers = np.stack([resize_spectrum(power, shape) for power in powers])

        def noise_in_band(orientation: int) -> np.ndarray:
            child = filters[orientation]
            parent = np.zeros_like(child)
            if index < scales:
                parent = resize_spectrum(pyramid.layers[index + 1].filters[orientation], shape)
            mixture = fit_mixture(*covariances(cropped_powers, child, parent, shape))
            band, above = (fft.irfft2(cropped * response, shape) for response in (child, parent))
            return spectrum_of(band - least_squares(band, above, mixture)) * child.conj()

        return sum(parallel_map(noise_in_band, range(ORIENTATIONS)), np.zeros_like(cropped))

    return image - noise.sigma * pyramid.collapse([noise_in_layer(i) for i in range(scales + 1)])


def covariances(
    powers: np.ndarray, child: np.ndarray, parent: np.ndarray, shape: Shape
) -> np.ndarray:
    """The neighbourhood's covariance for each power spectrum, by the Wiener-Khinchin theorem."""
    lags = np.arange(-2, 3)
    down = np.exp(2j * np.pi * np.outer(lags, fft.fftfreq(shape[0])))
    along = np.exp(2j * np.pi * np.outer(fft.rfftfreq(shape[1]), lags))
    along *= multiplicity(shape)[:, None] / math.prod(shape) ** 2
    waves = np.concatenate([down.real, down.imag]).astype(np.float32)

    def correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        # All filters are imaginary, but for the high-pass at Nyquist, where its parent is zero.
        summed = waves @ (powers * (first * second.conj()).real)
        return ((summed[:, :5] + 1j * summed[:, 5:]) @ along).real

    covariance = np.empty((len(powers), _NEIGHBOURS, _NEIGHBOURS))
    apart = _OFFSETS[:, None] - _OFFSETS + 2
    covariance[:, :_PARENT, :_PARENT] = correlation(child, child)[:, apart[..., 0], apart[..., 1]]
    cross = correlation(child, parent)[:, 1:4, 1:4].reshape(-1, _PARENT)
    covariance[:, :_PARENT, _PARENT] = covariance[:, _PARENT, :_PARENT] = cross
    covariance[:, _PARENT, _PARENT] = correlation(parent, parent)[:, 2, 2]
    return covariance


def fit_mixture(observed: np.ndarray, noise: np.ndarray) -> Mixture:
    """The estimator for a band, from the covariances of its noisy coefficients and of its noise."""
    # The signal's covariance is the positive part of the difference, with the difference's trace.
    values, vectors = np.linalg.eigh(observed - noise)
    positive = np.maximum(values, 0)
    signal = (vectors * positive) @ vectors.T * max(values.sum(), 0) / max(positive.sum(), 1e-30)
    # Narrow bands are nearly singular, and the coarsest has no parent.
    ridge = 1e-5 * noise[_CENTRE, _CENTRE] + 1e-7 * observed[_CENTRE, _CENTRE] + 1e-12
    root = np.linalg.cholesky(noise + ridge * np.eye(_NEIGHBOURS))
    whiten = np.linalg.inv(root)
    ratios, rotation = np.linalg.eigh(whiten @ signal @ whiten.T)
    variances = np.outer(MULTIPLIERS, np.maximum(ratios, 0)) + 1
    tables = (
        rotation.T @ whiten,
        -np.log2(variances).sum(axis=1) / 2,
        -1 / (2 * np.log(2) * variances),
        (root @ rotation)[_CENTRE] * (1 - 1 / variances),
    )
    return Mixture(*(np.ascontiguousarray(table, np.float32) for table in tables))


def least_squares(band: np.ndarray, parent: np.ndarray, mixture: Mixture) -> np.ndarray:
    """The posterior mean of each coefficient of a periodic band."""
    height, width = band.shape
    spare = -width % LANES
    framed = np.pad(band, [(1, 1), (1, 1 + spare)], "wrap")
    estimate = np.empty((height, width + spare), np.float32)
    _least_squares(framed, np.pad(parent, [(0, 0), (0, spare)]), *mixture, estimate)
    return estimate[:, :width]


@kernel()
def _least_squares(
    framed: np.ndarray,
    parent: np.ndarray,
    projection: np.ndarray,
    log_normaliser: np.ndarray,
    log_slope: np.ndarray,
    gain: np.ndarray,
    estimate: np.ndarray,
) -> None:
    height, width = estimate.shape
    stride = framed.shape[1]
    projected = np.empty((_NEIGHBOURS, LANES), np.float32)
    squared = np.empty((_NEIGHBOURS, LANES), np.float32)
    likelihoods = np.empty((_MULTIPLIER_COUNT, LANES), np.float32)
    for row in range(height):
        for column in range(0, width, LANES):
            corner, here = row * stride + column, row * width + column
            for n in range(_NEIGHBOURS):
                v = projection[n, _PARENT] * load(parent, here)
                for m in range(_PARENT):
                    v += projection[n, m] * load(framed, corner + m // 3 * stride + m % 3)
                store(projected, n * LANES, v)
                store(squared, n * LANES, v * v)
            best = splat(-np.inf, gain)
            for k in range(_MULTIPLIER_COUNT):
                likelihood = splat(log_normaliser[k], gain)
                for n in range(_NEIGHBOURS):
                    likelihood += log_slope[k, n] * load(squared, n * LANES)
                store(likelihoods, k * LANES, likelihood)
                best = maximum(best, likelihood)
            weighted, weights = splat(0, gain), splat(0, gain)
            for k in range(_MULTIPLIER_COUNT):
                wiener = splat(0, gain)
                for n in range(_NEIGHBOURS):
                    wiener += gain[k, n] * load(projected, n * LANES)
                weight = exp2(load(likelihoods, k * LANES) - best)
                weighted += weight * wiener
                weights += weight
            store(estimate, here, weighted / weights)
