import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leafwave import InputError, dead_leaves, estimate_scaling
from leafwave.leaves.estimation import Contrast, Energies, level_energies
from leafwave.leaves.model import LeafModel


def test_same_leaf_probability_has_its_known_values():
    found = LeafModel(2.8).same_leaf_probability([0, 1, 4, 16])
    assert found == pytest.approx([1, 0.9164, 0.7587, 0.5762], abs=1e-4)


def test_squares_of_one_size_follow_the_closed_form():
    model = LeafModel(0, 5, 5.000001, "square")
    assert model.same_leaf_probability(4) == pytest.approx((10 - 4) / (10 + 4), rel=1e-5)


@pytest.mark.parametrize(
    "model",
    [
        LeafModel(2.8),
        LeafModel(2.0, 1, 64),
        LeafModel(0, 2, 12, "square"),
        LeafModel(2.9, 0, 256),
        LeafModel(2.5, 0, 40, "square"),
    ],
    ids=str,
)
def test_simulation_shares_leaves_as_often_as_theory_says(model):
    distances = [1, 4, 16]
    options = {"r_min": model.r_min, "r_max": model.r_max, "leaf": model.leaf}
    images = np.array([dead_leaves((48, 70), model.alpha, seed=s, **options) for s in range(1500)])
    expected = model.same_leaf_probability(distances)
    # The whole frame, then its border alone: a simulator that is not stationary fails there.
    for region in (images, images[:, :1], images[:, :, -1:].swapaxes(1, 2)):
        shared = np.array([np.mean(region[..., d:] == region[..., :-d], (1, 2)) for d in distances])
        error = shared.std(axis=1) / np.sqrt(len(images))
        assert np.all(np.abs(shared.mean(axis=1) - expected) < 4 * error)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 140), st.integers(1, 140), st.floats(0, 4), st.integers(0, 99))
def test_any_shape_is_covered_reproducibly(height, width, alpha, seed):
    image = dead_leaves((height, width), alpha, seed=seed)
    assert image.shape == (height, width)
    assert image.min() >= 0 and image.max() <= 1
    assert np.array_equal(image, dead_leaves((height, width), alpha, seed=seed))


@pytest.mark.parametrize(
    ("shape", "alpha", "options", "message"),
    [
        (0, 2.5, {}, "positive integers"),
        (10**6, 2.5, {}, "limit"),
        (8, 3.0, {"r_min": 0}, "alpha < 3"),
        (8, 2.5, {"r_min": 9, "r_max": 3}, "r_min < r_max"),
        (8, np.nan, {}, "alpha"),
    ],
)
def test_impossible_models_are_refused(shape, alpha, options, message):
    with pytest.raises(InputError, match=message):
        dead_leaves(shape, alpha, **options)


@pytest.mark.parametrize(("alpha", "C", "sigma"), [(2.3, 0.2, 0), (2.8, 1.0, 0.1), (1.5, 3, 0.02)])
def test_contrast_is_least_at_the_true_parameters(alpha, C, sigma):
    levels = np.arange(1, 9)
    variances = C * 2.0 ** (-(10 - levels) * (3 - alpha)) * 4.0 ** (levels - 1) / 6 + sigma**2
    energies = Energies(variances, 3 * 4 ** (10 - levels), (1024, 1024))
    assert Contrast(energies, sigma).minimum() == pytest.approx((alpha, C), rel=1e-4)


def test_descent_finds_the_brute_force_minimum_from_any_start(noisy_camera):
    contrast = Contrast(level_energies(noisy_camera / 255), 20 / 255)
    least = contrast(np.linspace(1, 4, 601)[:, None], np.geomspace(0.01, 10, 601)).min()
    for start in (None, (3.0, 1.2), (2.0, 0.05)):
        assert least - 1e-4 < contrast(*contrast.descend(start)[-1]) <= least


def test_the_estimator_has_the_papers_bias():
    images = (dead_leaves(1024, 2.8, seed=seed) for seed in range(30))
    estimates = [estimate_scaling(image, 0, data_range=1).alpha for image in images]
    assert np.median(estimates) - 2.8 == pytest.approx(0.1, abs=0.05)


def test_scaling_ignores_unit_offset_and_a_hot_pixel(noisy_camera):
    plain = estimate_scaling(noisy_camera)
    changed = 300 * noisy_camera + 1e4
    changed[100, 100] = 1e8
    other = estimate_scaling(changed)
    assert (other.alpha, other.C) == pytest.approx((plain.alpha, plain.C), rel=0.01)


@pytest.mark.parametrize(
    ("image", "message"),
    [(np.ones((32, 32)), "flat"), (np.eye(8), "16 pixels"), (np.ones((5, 32, 32)), "stack")],
)
def test_scaling_refuses_what_has_none(image, message):
    with pytest.raises(InputError, match=message):
        estimate_scaling(image)
