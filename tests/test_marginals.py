"""The tabulated marginals, their exact variance, and the denoiser that uses them."""

import numpy as np
import pytest
import pywt
from scipy.spatial.distance import cdist
from scipy.stats import norm
from skimage import color, data
from skimage.restoration import denoise_wavelet

from leafwave import dead_leaves, denoise
from leafwave.denoisers.posterior import GRID, posterior_mean
from leafwave.denoisers.sdl_posterior import prior_masses
from leafwave.errors import InputError
from leafwave.leaves.marginals import (
    MAGNITUDES,
    exact_variance,
    mixture_survival,
    shipped_marginals,
    survival_by_level,
    tabulate,
)
from leafwave.leaves.model import LeafModel


def rmse(estimate, truth):
    return np.sqrt(np.mean((estimate - truth) ** 2))


def variance_of(survival):
    return np.trapezoid(2 * MAGNITUDES * survival, MAGNITUDES)


def model_variance(model, level):
    return exact_variance(lambda distance: 1 - model.same_leaf_probability(distance), level)


@pytest.mark.parametrize("level", [1, 2])
def test_exact_variance_is_the_quadratic_form_of_the_pixel_covariance(level):
    model = LeafModel(2.6, 1, 64)
    points = np.indices((24, 24)).reshape(2, -1).T
    distances, which = np.unique(cdist(points, points), return_inverse=True)
    covariance = model.same_leaf_probability(distances)[which].reshape(576, 576) / 12
    variances = []
    for orientation in range(3):
        coefficients = pywt.wavedec2(np.zeros((24, 24)), "db3", "periodization", level)
        band = coefficients[1][orientation]
        band[len(band) // 2, len(band) // 2] = 1
        atom = pywt.waverec2(coefficients, "db3", "periodization").ravel() / 2 ** (level - 1)
        variances.append(atom @ covariance @ atom)
    assert model_variance(model, level) == pytest.approx(np.mean(variances), rel=1e-4)


def test_shipped_marginals_have_the_exact_variance():
    for alpha, by_level in zip(*shipped_marginals(), strict=True):
        exact = [model_variance(LeafModel(alpha, r_min=0), level) for level in range(1, 7)]
        np.testing.assert_allclose(variance_of(by_level), exact, rtol=0.1)


def test_shipped_marginals_agree_with_a_fresh_simulation():
    shipped = shipped_marginals()
    fresh = tabulate(400, 64, seed=1, alphas=shipped.alphas[2:]).survival
    np.testing.assert_allclose(fresh, shipped.survival[2:, :3], atol=0.06)
    # The tolerance tells the alphas apart.
    assert np.abs(np.diff(shipped.survival[2:, :3], axis=0)).max(axis=(1, 2)).min() > 0.12


def test_white_noise_has_gaussian_marginals_and_the_border_adds_nothing():
    image = 100 + np.random.default_rng(0).normal(0, 0.1, (501, 640))
    for level, survival in enumerate(survival_by_level(image)[:3]):
        expected = 2 * norm.sf(MAGNITUDES * 2**level / 0.1)
        np.testing.assert_allclose(survival, expected, atol=0.015)
    assert not survival_by_level(np.ones((75, 90))).any()


def test_the_mixture_is_that_of_a_jump_between_two_points():
    first, second, edge = np.random.default_rng(0).random((3, 200_000))
    jumps = np.abs(first - second) * (edge < 0.3)
    observed = np.mean(jumps[:, None] > MAGNITUDES, axis=0)
    np.testing.assert_allclose(mixture_survival(0.3, MAGNITUDES), observed, atol=0.004)


@pytest.mark.parametrize(("simulations", "size"), [(0, 64), (1, 4)])
def test_an_impossible_table_is_refused(simulations, size):
    with pytest.raises(InputError):
        tabulate(simulations, size, seed=0)


def test_each_row_of_priors_gives_its_own_wiener_gain():
    variances = np.array([0.5, 4.0])
    masses = np.exp(-(GRID**2) / (2 * variances[:, None]))
    x, rows = np.linspace(-12, 12, 50), np.arange(50) % 2
    expected = x * (variances / (variances + 1))[rows]
    np.testing.assert_allclose(posterior_mean(x, 3.0, masses, rows), expected, atol=1e-6)


def test_the_curve_is_the_mean_of_simulated_coefficients_given_their_noisy_value():
    rng, sigma = np.random.default_rng(0), 0.1
    images = [dead_leaves(256, 2.8, r_min=0, seed=rng) for _ in range(30)]
    clean = np.ravel([np.array(pywt.wavedec2(i, "db3", level=2)[1])[:, 4:-4, 4:-4] for i in images])
    noisy = clean + rng.normal(0, sigma, clean.size)
    table = shipped_marginals()
    masses = prior_masses(table.survival[table.alphas.tolist().index(2.8), 1], 2 / sigma)
    errors = np.sign(noisy) * (posterior_mean(noisy, sigma, masses) - clean)
    for low in range(5):
        assert abs(errors[np.abs(noisy) // sigma == low].mean()) < 0.1 * sigma


@pytest.mark.parametrize("boundary", ["reflect", "periodic"])
def test_it_beats_bayesshrink_on_photographs(boundary):
    gains = []
    for clean in (data.camera(), data.coins(), 255 * color.rgb2gray(data.astronaut())):
        noisy = clean + np.random.default_rng(0).normal(0, 20, clean.shape)
        peer = rmse(denoise_wavelet(noisy, 20, "db3", "soft", method="BayesShrink"), clean)
        estimates = [
            denoise(noisy, "sdl-posterior", 20, boundary=boundary, local=local)
            for local in (False, True)
        ]
        gains.append([20 * np.log10(peer / rmse(estimate, clean)) for estimate in estimates])
    one_prior_a_band, local = np.mean(gains, axis=0)
    assert local > max(0.35, one_prior_a_band + 0.3)
    assert one_prior_a_band > 0.1


def test_the_invariant_estimate_commutes_with_shifts_and_is_better():
    clean = data.camera()[::4, ::4]
    noisy = clean + np.random.default_rng(0).normal(0, 20, clean.shape)

    def run(image, invariant=True):
        options = {"boundary": "periodic", "translation_invariant": invariant}
        return denoise(image, "sdl-posterior", 20, **options)

    assert rmse(run(np.roll(noisy, (3, 5), (0, 1))), np.roll(run(noisy), (3, 5), (0, 1))) < 0.01
    assert rmse(run(noisy), clean) < 0.95 * rmse(run(noisy, invariant=False), clean)


@pytest.mark.parametrize("peak", [30, 300, 10_000])
def test_a_lone_spot_keeps_its_peak_while_the_noise_around_it_goes(peak):
    clean = peak * np.exp(-np.sum((np.indices((256, 256)) - 101) ** 2, axis=0) / 4)
    estimate = denoise(
        clean + np.random.default_rng(0).normal(size=clean.shape), "sdl-posterior", 1
    )
    assert estimate.max() == pytest.approx(peak, abs=4)
    assert rmse(estimate, clean) < 0.2
