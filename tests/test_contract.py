"""What every method in the catalog promises."""

import numpy as np
import pytest

from leafwave import denoise
from leafwave.adapt import tiles
from leafwave.denoisers.catalog import CATALOG, DEFAULT_METHOD
from leafwave.metrics import rmse

# The full grid is searched in test_svr.py and below; this one keeps the many cases quick.
QUICK = {"svm": {"taus": [1.0, 1.4, 1.8], "widths": [0.01, 1], "penalties": [1000]}}


@pytest.fixture(params=[name for name, method in CATALOG.items() if method.installed])
def run(request):
    def run(image, sigma=None, **options):
        return denoise(image, request.param, sigma, **QUICK.get(request.param, {}), **options)

    return run


@pytest.fixture(scope="module")
def pair(camera, noisy_camera):
    return camera[30:127, 80:191], noisy_camera[30:127, 80:191]


def test_removes_noise_and_leaves_the_input_alone(run, pair):
    clean, noisy = pair
    frozen = noisy.copy()
    frozen.flags.writeable = False
    for sigma in (20, None):
        assert rmse(clean, run(frozen, sigma)) < 0.8 * rmse(clean, noisy)


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (1, 50), (70, 2), (5,), (2, 9, 11), (6, 7, 3)])
def test_any_shape_comes_back(run, shape, rng):
    image = rng.normal(100, 5, shape)
    for options in ({"sigma": 5}, {}, {"sigma": 5, "boundary": "periodic"}):
        estimate = run(image, **options)
        assert estimate.shape == shape and estimate.dtype == float
        assert np.abs(estimate - 100).max() < 30


def test_no_noise_or_no_contrast_changes_nothing(run, rng):
    image = rng.normal(size=(129, 255))
    assert np.array_equal(run(image, 0), image)
    for sigma in (None, 3):
        assert np.array_equal(run(np.full((20, 30), 7), sigma), np.full((20, 30), 7.0))


def test_unit_offset_and_dtype_do_not_matter(run, pair):
    image = np.rint(pair[1]).clip(0, 250)
    expected = run(image, 20)
    assert rmse(expected, (run(1e-6 * image - 3, 20e-6) + 3) / 1e-6) < 0.05
    assert rmse(expected, run(200 * image.astype(np.uint16) + 5000, 4000) / 200 - 25) < 0.05
    for dtype in (np.uint8, np.int32, np.float16, ">f4"):
        assert rmse(expected, run(image.astype(dtype), 20)) < 0.05


def test_sparse_bright_spots_keep_their_peaks(run, rng):
    rows, columns = np.indices((128, 128))
    centres = rng.integers(10, 118, (6, 2))
    clean = sum(3000 * np.exp(-((rows - y) ** 2 + (columns - x) ** 2) / 4.5) for y, x in centres)
    noisy = clean + rng.normal(0, 10, clean.shape)
    estimate = run(noisy, 10)
    assert estimate[*centres.T] == pytest.approx(clean[*centres.T], rel=0.05)
    assert rmse(clean, estimate) < rmse(clean, noisy)


def test_a_hot_pixel_does_not_spoil_the_rest(run, pair):
    clean, noisy = pair
    hot, rest = noisy.copy(), np.ones(noisy.shape, bool)
    hot[40, 50], rest[40, 50] = 65535, False
    estimate = run(hot)
    assert rmse(clean[rest], estimate[rest]) < 1.03 * rmse(clean, run(noisy))
    assert estimate[40, 50] == pytest.approx(65535, abs=100)


def test_borders_see_nothing_of_the_opposite_side(run, rng):
    clean = np.tile(np.linspace(0, 1000, 96), (80, 1))
    error = run(clean + rng.normal(0, 10, clean.shape), 10) - clean
    # Wrapping around would pull the dark side up and the bright side down.
    assert error[:, 0].mean() - error[:, -1].mean() < 20
    assert error[:, [0, -1]].std() < 11


def test_colour_gains_from_its_decorrelated_space(run, astronaut, rng):
    clean = astronaut[60:140, 180:260]
    noisy = clean + rng.normal(0, 20, clean.shape)
    together = run(noisy, 20, channel_axis=-1)
    separately = np.moveaxis(run(np.moveaxis(noisy, -1, 0), 20), 0, -1)
    assert rmse(clean, together) < rmse(clean, separately)


def test_tiles_leave_no_seam(run, camera, noisy_camera, monkeypatch):
    clean, noisy = camera[:96, :250], noisy_camera[:96, :250]
    whole = run(noisy, 20)
    monkeypatch.setattr(tiles, "MOST_PIXELS_UNTILED", 1000)
    monkeypatch.setattr(tiles, "_TILE_SIDE", 128)
    tiled = run(noisy, 20)
    assert rmse(clean, tiled) < 1.06 * rmse(clean, whole)
    assert rmse(clean[:, 121:129], tiled[:, 121:129]) < 1.1 * rmse(
        clean[:, 121:129], whole[:, 121:129]
    )


def test_poisson_gaussian_noise_is_removed_without_bias(run, pair, rng):
    clean = 100 + pair[0] / 2
    noisy = 100 + 8 * rng.poisson((clean - 100) / 8) + rng.normal(0, 3, clean.shape)
    estimate = run(noisy, 3, gain=8, offset=100)
    assert rmse(clean, estimate) < 0.7 * rmse(clean, noisy)
    assert abs(np.mean(estimate - clean)) < 1


@pytest.mark.parametrize("method", [DEFAULT_METHOD, "svm"])
@pytest.mark.parametrize("sigma", [1, 5])
def test_low_noise_is_never_made_worse(method, sigma, camera, rng):
    clean = camera[150:214, 110:174]
    noisy = clean + rng.normal(0, sigma, clean.shape)
    assert rmse(clean, denoise(noisy, method, sigma)) < 1.002 * rmse(clean, noisy)
