import numpy as np
import pyrtools
import pytest
from scipy import special, stats

from leafwave.denoisers.gsm import MULTIPLIERS, covariances, fit_mixture, least_squares
from leafwave.noise import Noise, draw
from leafwave.transforms.steerable import resize_spectrum, spectrum_of, steerable_pyramid


def test_bands_agree_with_pyrtools(camera):
    image = camera[:, :128]
    theirs = pyrtools.pyramids.SteerablePyramidFreq(image, height=4, order=7).pyr_coeffs
    highpass, *scales, lowpass = steerable_pyramid(image.shape).analyse(image)
    ours = {(s, k): band for s, bands in enumerate(scales) for k, band in enumerate(bands)}
    ours["residual_highpass"] = highpass[0]
    ours["residual_lowpass"] = lowpass[0]
    assert ours.keys() == theirs.keys()
    for key, band in theirs.items():
        assert np.abs(ours[key] - band).max() < 2e-3 * band.std()


@pytest.mark.parametrize("oriented_highpass", [False, True])
@pytest.mark.parametrize("shape", [(64, 64), (65, 63), (50, 33), (3, 40), (1, 1)])
def test_every_size_inverts(shape, oriented_highpass, rng):
    image = rng.normal(size=shape)
    pyramid = steerable_pyramid(shape, 4, oriented_highpass)
    assert np.abs(pyramid.synthesise(pyramid.analyse(image)) - image).max() < 1e-5


def test_band_noise_is_known_for_white_noise_and_measured_for_other(rng):
    pyramid = steerable_pyramid((256, 256))
    white = [sigmas[0] for sigmas in pyramid.band_sigmas(Noise(20))[1:]]
    assert white == pytest.approx([3.93, 7.85, 15.70, 31.40], abs=0.01)
    noise = Noise.like(draw("striped", (256, 256), 20, rng))
    for layer, sigmas in zip(pyramid.layers, pyramid.band_sigmas(noise), strict=True):
        bands = layer.analyse(spectrum_of(noise.sample))
        assert sigmas == pytest.approx(bands.std(axis=(1, 2)), rel=1e-3)


def neighbourhoods(band, parent):
    shifted = [np.roll(band, (-i, -j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    return np.reshape([*shifted, parent], (10, -1)).astype(float)


@pytest.mark.parametrize("layer", [0, 1])
def test_gsm_covariance_is_that_of_the_neighbourhoods(noisy_camera, layer):
    image = noisy_camera[40:104, 90:170]
    layers = steerable_pyramid(image.shape, 4, True).layers
    child = layers[layer].filters[3]
    parent = resize_spectrum(layers[layer + 1].filters[3], image.shape)
    spectrum = spectrum_of(image)
    vectors = neighbourhoods(*(np.fft.irfft2(spectrum * f, image.shape) for f in (child, parent)))
    brute = vectors @ vectors.T / image.size
    ours = covariances(np.abs(spectrum[None]) ** 2, child, parent, image.shape)[0]
    assert np.abs(ours - brute).max() < 1e-4 * brute.max()


def test_gsm_estimate_is_the_posterior_mean(rng):
    band, parent = (rng.standard_t(3, (9, 21)).astype(np.float32) * 3 for _ in range(2))
    signal, noise = (np.cov(rng.normal(size=(10, 40))) * scale for scale in (6, 1))
    y = neighbourhoods(band, parent)
    likelihoods = [
        stats.multivariate_normal(cov=z * signal + noise).logpdf(y.T) for z in MULTIPLIERS
    ]
    wieners = [(z * signal @ np.linalg.solve(z * signal + noise, y))[4] for z in MULTIPLIERS]
    brute = np.sum(special.softmax(likelihoods, axis=0) * wieners, axis=0)
    ours = least_squares(band, parent, fit_mixture(signal + noise, noise))
    assert ours.ravel() == pytest.approx(brute, abs=2e-3)
