"""Work that the steps around a method must not do, or must do in linear memory."""

import tracemalloc
from unittest.mock import Mock

import numpy as np
import pytest

from leafwave import restore
from leafwave.adapt import frames
from leafwave.denoisers.tempering import _local_mean


@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 5, 9), (3, 64, 57), (1, 130, 200)])
def test_the_local_mean_is_two_normalised_gaussian_blurs(shape, rng):
    def blur(side):
        weights = np.exp(-(np.subtract.outer(np.arange(side), np.arange(0, side, 8)) ** 2) / 128)
        return (weights / weights.sum(1, keepdims=True)) @ (weights / weights.sum(0)).T

    planes = rng.normal(3, 1, shape).astype(np.float32)
    expected = blur(shape[1]) @ planes @ blur(shape[2]).T
    assert _local_mean(planes) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("shape", [(1, 32, 30_000), (1, 30_000, 32)])
def test_the_local_mean_of_a_thin_strip_needs_little_memory(shape):
    strip = np.ones(shape, np.float32)
    tracemalloc.start()
    try:
        mean, peak = _local_mean(strip), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert np.allclose(mean, 1) and peak < 8 * strip.nbytes


@pytest.mark.parametrize(("sigma", "kind", "groupings"), [(0, "none", 0), (20, "white", 1)])
def test_channels_are_grouped_at_most_once(astronaut, sigma, kind, groupings, rng, monkeypatch):
    monkeypatch.setattr(frames, "related_groups", spy := Mock(wraps=frames.related_groups))
    image, done = rng.normal(astronaut[:256, :256], sigma), []
    result = restore(image, progress=done.append)
    assert (result.noise, spy.call_count) == (kind, groupings)
    assert np.array_equal(result.image, image) == (kind == "none")
    assert done[-2] == pytest.approx(1)
