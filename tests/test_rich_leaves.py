import numpy as np
import pytest
from matplotlib.path import Path as Polygon
from scipy import stats

from leafwave.errors import InputError
from leafwave.leaves.model import LeafModel
from leafwave.leaves.outlines import draw_outlines
from leafwave.leaves.rich import FEATURES, rich_leaves
from leafwave.leaves.synthesis import lay_leaves


def all_but(feature):
    return [other for other in FEATURES if other != feature]


def spread_within_leaves(image, labels):
    means = np.bincount(labels.ravel(), image.ravel()) / np.bincount(labels.ravel()).clip(1)
    return (image - means[labels]).std()


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (37, 65)])
@pytest.mark.parametrize("colour", [False, True])
def test_any_shape_gives_an_image_in_range_and_its_labels(shape, colour):
    for seed in range(4):
        image, labels = rich_leaves(shape, seed=seed, colour=colour)
        assert image.shape == ((*shape, 3) if colour else shape)
        assert 0 <= image.min() <= image.max() <= 1
        assert (labels.shape, labels.dtype) == (shape, np.int32)


def test_the_seed_fixes_the_image():
    first, again, other = (rich_leaves(48, seed=seed).image for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_colour_tints_the_same_scene():
    grey, coloured = (
        rich_leaves(64, seed=3, colour=colour, without=["grain"]).image for colour in (False, True)
    )
    unclipped = ((coloured > 0) & (coloured < 1)).all(axis=2)
    np.testing.assert_allclose(coloured.mean(axis=2)[unclipped], grey[unclipped], atol=1e-5)
    assert np.ptp(coloured, axis=2).mean() > 0.02


def test_without_any_feature_the_law_is_that_of_the_paper():
    images = [
        rich_leaves(64, 2.8, r_min=1, r_max=20, seed=seed, without=FEATURES).image
        for seed in range(25)
    ]
    for distance in (1, 4):
        shared = [np.mean(image[:, distance:] == image[:, :-distance]) for image in images]
        expected = LeafModel(2.8, 1, 20).same_leaf_probability(distance)
        assert abs(np.mean(shared) - expected) < 4 * stats.sem(shared) < 0.08
    levels = np.concatenate([np.unique(image) for image in images])
    assert stats.kstest(levels, "uniform").pvalue > 0.01


@pytest.mark.parametrize("feature", FEATURES)
def test_each_feature_acts_alone_and_labels_follow_the_leaves(feature):
    changed = 0
    for seed in range(4):  # not every image has every feature
        plain = rich_leaves(96, 2.2, seed=seed, without=FEATURES)
        image, labels = rich_leaves(96, 2.2, seed=seed, without=all_but(feature))
        if np.allclose(image, plain.image):
            continue
        changed += 1
        moves_leaves = feature in ("shapes", "clusters")
        assert np.array_equal(labels, plain.labels) != moves_leaves
        is_flat = spread_within_leaves(image, labels) < 1e-9
        assert is_flat == (moves_leaves or feature == "contrast")
    assert changed >= 2


def test_polygonal_leaves_match_a_painter_that_fills_polygons():
    rng = np.random.default_rng(0)
    outlines = draw_outlines(rng)
    # A gauge of 1 all round the diamond |u| + |v| = 1 is that diamond; aligned leaves never bend.
    diamonds = outlines._replace(
        gauges=np.ones_like(outlines.gauges), aligned_share=1, direction=0.4
    )
    scene = lay_leaves((50, 70), LeafModel(2, 4, 30), rng, diamonds)
    pixels = np.indices((50, 70))[::-1].reshape(2, -1).T
    painted = np.full(len(pixels), -1)
    for label, (y, x, r, cosine, sine, elongation, *_) in reversed(list(enumerate(scene.leaves))):
        along, across = r * np.array([cosine, sine]), r / elongation * np.array([-sine, cosine])
        corners = np.array([along, across, -along, -across]) + np.array([x, y])
        painted[Polygon(corners).contains_points(pixels)] = label
    np.testing.assert_array_equal(scene.labels.ravel(), painted)


@pytest.mark.parametrize("radii", [{"r_min": 0}, {"r_min": 900}, {"r_max": 1}])
def test_one_radius_may_be_given_alone(radii):
    assert np.isfinite(rich_leaves(24, seed=0, **radii).image).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"shape": 0}, "positive integers"),
        ({"shape": 10_000}, "past the limit"),
        ({"shape": 8, "alpha": -1}, "alpha"),
        ({"shape": 8, "r_min": 5, "r_max": 2}, "not 5 and 2"),
        ({"shape": 8, "without": ["blurr"]}, "did you mean 'blur'"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        rich_leaves(**arguments)
