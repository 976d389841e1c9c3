"""The calibrated estimator, on seeds that it was not fitted to, and the paper's bias."""

import numpy as np
import pytest

from leafwave import dead_leaves, estimate_scaling
from leafwave.leaves import calibration
from leafwave.leaves.estimation import CUTOFF, Contrast, level_energies
from leafwave.leaves.model import LeafModel
from leafwave.study.beyond.bias import bias_by_cause


def noisy_leaves(shape, alpha, sigma, rng, **radii):
    image = 255 * dead_leaves(shape, alpha, seed=rng, **radii)
    return image + sigma * rng.standard_normal(image.shape, np.float32)


def errors_and_coverage(shape, alphas, sigma, **radii):
    rng = np.random.default_rng(12345)
    images = (noisy_leaves(shape, alpha, sigma, rng, **radii) for alpha in alphas)
    found, low, high = np.transpose([calibration.calibrated_alpha(i, sigma) for i in images])
    return found - alphas, np.mean((low <= alphas) & (alphas <= high))


def test_it_is_unbiased_and_precise_at_the_papers_setting():
    errors, coverage = errors_and_coverage(1024, np.linspace(2.3, 2.8, 70), 20)
    assert abs(np.median(errors)) < 0.03
    assert np.sqrt(np.mean(errors**2)) < 0.075
    assert 0.8 <= coverage < 1


@pytest.mark.parametrize(
    ("shape", "sigma", "most_rmse"), [((64, 64), 20, 0.33), ((96, 500), 0, 0.2), (256, 50, 0.24)]
)
def test_the_interval_covers_at_other_sizes_and_noise_levels(shape, sigma, most_rmse):
    errors, coverage = errors_and_coverage(shape, np.linspace(2, 3.2, 200), sigma)
    assert np.sqrt(np.mean(errors**2)) < most_rmse
    assert 0.83 < coverage < 0.96


@pytest.mark.parametrize(("alpha", "r_max"), [(3.2, 2048), (2.5, 256)])
def test_it_follows_alpha_outside_the_papers_setting(alpha, r_max):
    errors, _ = errors_and_coverage(800, np.full(8, alpha), 10, r_max=r_max)
    assert abs(np.median(errors)) < 0.07


def test_unit_offset_and_sign_do_not_matter_and_sigma_can_be_estimated():
    image = noisy_leaves((400, 600), 2.7, 20, np.random.default_rng(1))
    given = estimate_scaling(image, 20, method="calibrated", data_range=255)
    moved = estimate_scaling(1e3 - 1e-4 * image, 20e-4, method="calibrated", data_range=255e-4)
    assert (moved.alpha, *moved.interval) == pytest.approx((given.alpha, *given.interval), abs=5e-3)
    assert pytest.approx(given.C, rel=0.03) == moved.C
    assert estimate_scaling(image, method="calibrated").alpha == pytest.approx(
        given.alpha, abs=0.03
    )
    np.testing.assert_allclose(given.fitted[given.used], given.variances[given.used], rtol=0.3)


@pytest.mark.parametrize("shape", [(16, 16), (16, 3000), (17, 19)])
def test_the_smallest_images_get_a_wide_interval(shape):
    image = np.random.default_rng(0).normal(size=shape)
    scaling = estimate_scaling(image, 1, method="calibrated")
    low, high = scaling.interval
    assert low <= scaling.alpha <= high
    assert high - low > 0.3


def test_shapes_are_counted_as_by_brute_force(monkeypatch):
    monkeypatch.setattr(calibration, "_STRIP_PIXELS", 1)
    plane = dead_leaves((70, 40), 3.2, seed=0)
    expected = np.zeros((2, 3))
    for y, x in np.ndindex(64, 34):
        nine = plane[y : y + 7 : 3, x : x + 7 : 3].ravel()
        ring = np.delete(nine, 4)
        spot = max(nine[4] - ring.max(), ring.min() - nine[4])
        expected += [
            spot > np.array([0.02, 0.06, 0.2]),
            np.ptp(ring) > np.array([0.03, 0.12, 0.35]),
        ]
    np.testing.assert_array_equal(calibration.count_shapes(plane, 1, 0), expected)


def test_a_straight_edge_makes_no_spot():
    y, x = np.indices((50, 50))
    spots, edges = calibration.count_shapes(1.0 * (y + 0.37 * x > 30), 1, 0)
    assert not spots.any()
    assert edges.all()


def test_fitting_is_seeded_and_recovers_a_known_rule_with_its_noise(monkeypatch):
    monkeypatch.setattr(calibration, "_EPOCHS", 18)
    rng = np.random.default_rng(0)

    def draw(rows):
        alpha = rng.uniform(*calibration.ALPHA_RANGE, rows)
        census = rng.normal(size=(rows, 3))
        census[:, 0] = alpha + rng.normal(0, 0.1, rows)
        return {"census": census, "alpha": alpha, "scene": np.arange(rows)}

    paper, varied, fresh = draw(2000), draw(500), draw(2000)
    first, second = (calibration.fit_calibration(paper, varied, seed=0) for _ in range(2))
    alpha, low, high = calibration.predict(first, fresh["census"])
    assert np.std(alpha - fresh["alpha"]) == pytest.approx(0.1, abs=0.015)
    assert np.mean((low <= fresh["alpha"]) & (fresh["alpha"] <= high)) == pytest.approx(
        0.9, abs=0.03
    )
    np.testing.assert_equal(first, second)


def test_the_shipped_networks_fit_what_the_simulator_makes_today():
    simulated = calibration.simulate_censuses(12, seed=1, varied=True)
    alpha, _, _ = calibration.predict(calibration.shipped_calibration(), simulated["census"])
    # The first view of each scene is the whole of it.
    assert np.median(np.abs(alpha - simulated["alpha"])[::10]) < 0.1


def test_the_causes_add_up_to_the_bias_on_mean_simulated_energies():
    rng = np.random.default_rng(0)
    model = LeafModel(2.8, 1, 256)
    each = [level_energies(dead_leaves(512, 2.8, r_max=256, seed=rng)) for _ in range(40)]
    mean = each[0]._replace(mean_squares=np.mean([e.mean_squares for e in each], axis=0))
    causes = bias_by_cause(model, mean, CUTOFF)
    assert sum(causes.values()) == pytest.approx(Contrast(mean, 0).minimum()[0] - 2.8, abs=0.04)
    assert causes["r_min"] < 0 < causes["r_max"] < causes["saturation"]
