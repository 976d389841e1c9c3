import itertools

import numpy as np
import pytest
import pywt
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from leafwave import denoise
from leafwave.denoisers.bayes import fit_laplacian, jeffreys_rule, laplacian_rule
from leafwave.denoisers.sdl import sdl_rule, sdl_threshold
from leafwave.denoisers.thresholding import soft_threshold, sure_threshold
from leafwave.leaves.estimation import edge_probability
from leafwave.metrics import rmse
from leafwave.noise import Noise
from leafwave.study.gousseau2005.oracles import Resynthesis, Sweep, oracles, threshold_rule
from leafwave.transforms.wavelet import Basis


def with_pywavelets(image, threshold, mode, wavelet, levels):
    kept, *details = pywt.wavedec2(image, wavelet, "periodization", levels)
    details = [tuple(pywt.threshold(band, threshold, mode) for band in bands) for bands in details]
    return pywt.waverec2([kept, *details], wavelet, "periodization")


@pytest.mark.parametrize(("method", "threshold"), [("hard", 60), ("soft", 24)])
def test_thresholding_agrees_with_pywavelets(noisy_camera, method, threshold):
    ours = denoise(noisy_camera, method, 20, boundary="periodic")
    assert ours == pytest.approx(with_pywavelets(noisy_camera, threshold, method, "sym8", 4))


def test_translation_invariance_is_the_mean_over_all_shifts(noisy_camera):
    image = noisy_camera[60:108, 90:154]
    spun = [
        np.roll(
            with_pywavelets(np.roll(image, s, (0, 1)), 60, "hard", "db3", 3), -np.array(s), (0, 1)
        )
        for s in itertools.product(range(8), repeat=2)
    ]
    options = {"wavelet": "db3", "levels": 3, "translation_invariant": True}
    assert denoise(image, "hard", 20, boundary="periodic", **options) == pytest.approx(
        np.mean(spun, 0)
    )


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(1, 70), st.integers(1, 70), st.integers(1, 5), st.booleans())
def test_every_size_inverts(height, width, levels, invariant):
    image = np.random.default_rng(0).normal(size=(height, width))
    basis = Basis("db3", levels, invariant)
    assert basis.synthesise(basis.analyse(image), image.shape) == pytest.approx(image, abs=1e-9)


def test_rules_have_their_closed_forms():
    assert soft_threshold(np.array([0.0, 1, -2]), 0).tolist() == [0, 1, -2]
    assert jeffreys_rule(np.array([0.0, 1.7, -3]), 1) == pytest.approx([0, 0, -2])


def test_sure_threshold_minimises_steins_risk(rng):
    band = rng.laplace(0, 2, 3000) + rng.normal(size=3000)

    def risk(t):
        return np.sum(np.minimum(band**2, t**2) - 2 * (np.abs(band) <= t + 1e-12))

    assert risk(sure_threshold(band, 1)) <= min(map(risk, np.linspace(0, 4, 2001)))


def test_laplacian_prior_is_recovered_and_integrated(rng):
    band = stats.gennorm.rvs(0.8, scale=6, size=400_000, random_state=rng) + rng.normal(
        0, 2, 400_000
    )
    scale, exponent = fit_laplacian(band, 2)
    assert (2 * scale, exponent) == pytest.approx((6, 0.8), rel=0.06)
    w = np.linspace(-100, 100, 80_001)
    for x, ours in zip(band[:20], laplacian_rule(band, 2), strict=False):
        weights = np.exp(-(np.abs(w / (2 * scale)) ** exponent) - (x - w) ** 2 / 8)
        assert ours == pytest.approx(np.average(w, weights=weights), abs=0.01)


@pytest.mark.parametrize(("level", "sigma", "q"), [(1, 0.2, 0.33), (3, 0.05, 0.01), (2, 0.6, 0.9)])
def test_sdl_rule_is_the_brute_force_map(level, sigma, q):
    bound = 2.0 ** (level - 1)
    x = np.linspace(-1.5, 1.5, 121) * bound
    w = np.linspace(-bound, bound, 40_000)
    prior = np.append(q / bound * (1 - np.abs(w) / bound), 1 - q)
    w = np.append(w, 0)
    with np.errstate(divide="ignore"):
        brute = w[np.argmax(np.log(prior) - (x[:, None] - w) ** 2 / (2 * sigma**2), axis=1)]
    assert sdl_threshold(x, level, sigma, q) == pytest.approx(brute, abs=1e-4 * bound)


def test_figure_2_jumps_where_it_should():
    x = np.linspace(0, 1, 10_001)
    kept = sdl_threshold(x, 1, 0.2, edge_probability(2.8, 1.0, 8))
    first = np.argmax(kept > 0)
    assert (x[first], kept[first]) == pytest.approx((0.284, 0.232), abs=1e-3)


def test_oracle_sweeps_equal_resynthesis(camera, noisy_camera):
    basis = Basis("db3", 4)
    sweep = Sweep(camera, noisy_camera, 20, basis)
    thresholds = np.array([0, 17.0, 55, 1e5])
    for mode in ("hard", "soft"):
        brute = [rmse(camera, with_pywavelets(noisy_camera, t, mode, "db3", 4)) for t in thresholds]
        assert getattr(sweep, mode)(thresholds) == pytest.approx(brute)
    for alpha, C in [(2, 0.05), (2.6, 0.7), (3.5, 1.55)]:
        estimate = basis.shrink(noisy_camera, Noise(20), sdl_rule(alpha, C, camera.shape))
        assert sweep.sdl(np.array(alpha), np.array(C)) == pytest.approx(rmse(camera, estimate))


def test_invariant_oracles_match_a_grid_search(camera, noisy_camera):
    clean, noisy, basis = (
        camera[32:160, 64:192],
        noisy_camera[32:160, 64:192],
        Basis("db3", 4, True),
    )
    found = oracles(clean, noisy, 20, basis, (2, 3.5), (0.05, 1.55))
    error = Resynthesis(clean, noisy, 20, basis).error
    for name in ("hard", "soft"):
        least = min(error(threshold_rule(name, t)) for t in np.linspace(0, 5, 51))
        assert found[name].rmse == pytest.approx(least, rel=2e-3)
    box = itertools.product(np.linspace(2, 3.5, 9), np.geomspace(0.05, 1.55, 9))
    assert found["sdl"].rmse <= 1.003 * min(error(sdl_rule(*p, clean.shape)) for p in box)
