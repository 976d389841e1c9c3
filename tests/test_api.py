import logging
import re
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

import leafwave
from leafwave import InputError, denoise, estimate_sigma, restore, threads
from leafwave.adapt.tiles import map_tiles, tile_spans
from leafwave.denoisers.catalog import DEFAULT_METHOD
from leafwave.metrics import psnr, rmse, ssim
from leafwave.noise import KINDS, draw
from leafwave.noise.poisson import PoissonGaussian
from leafwave.study.benchmark.copies import noisy_copy
from tests.project import ROOT


def test_scores_have_their_known_values(camera, noisy_camera):
    assert ssim(camera, noisy_camera) == pytest.approx(0.4039, abs=1e-4)
    assert ssim(camera / 255, noisy_camera / 255, 1) == pytest.approx(0.4039, abs=1e-4)
    as_bytes = camera.astype(np.uint8)
    assert psnr(as_bytes, noisy_copy(as_bytes, 20, 0, "camera", 0)) == pytest.approx(22.12, abs=0.1)


def test_sigma_is_estimated_and_shown(noisy_camera, caplog):
    with caplog.at_level(logging.INFO, "leafwave"):
        result = restore(noisy_camera)
    assert result.method == DEFAULT_METHOD
    assert result.sigma == pytest.approx(20, rel=0.05)
    assert f"{result.sigma:.4g}" in caplog.text


@pytest.mark.parametrize("sigma", [3, 20, 50])
def test_sigma_survives_a_mask_and_a_hot_pixel(camera, sigma, rng):
    noisy = camera + rng.normal(0, sigma, camera.shape)
    noisy[:, :100], noisy[200, 200] = 0, 1e6
    assert estimate_sigma(noisy) == pytest.approx(sigma, rel=0.08)


def test_sigma_survives_clipping_in_colour(astronaut, rng):
    saved = np.rint(astronaut + rng.normal(0, 20, astronaut.shape)).clip(0, 255).astype(np.uint8)
    assert restore(saved, "hard").sigma == pytest.approx(20, rel=0.06)


def test_a_drawing_without_noise_is_left_alone():
    drawing = np.kron(np.eye(3), np.full((40, 40), 200))
    assert denoise(drawing) == pytest.approx(drawing, abs=1e-3)


def test_layouts_of_one_image_agree(astronaut, rng):
    rgb = astronaut[:40, :50] + rng.normal(0, 9, (40, 50, 3))
    expected = denoise(rgb, "soft", 9, channel_axis=2)
    assert denoise(rgb, "soft", 9) == pytest.approx(expected)
    first = denoise(np.moveaxis(rgb, 2, 0), "soft", 9, channel_axis=0)
    assert np.moveaxis(first, 0, 2) == pytest.approx(expected)
    assert denoise(np.stack([rgb, -rgb]), "soft", 9) == pytest.approx(
        np.stack([expected, -expected])
    )
    alpha = np.tri(40, 50)[..., None] * 255
    assert denoise(np.dstack([rgb, alpha]), "soft", 9) == pytest.approx(
        np.dstack([expected, alpha])
    )
    assert denoise(rgb[..., :1], "soft", 9)[..., 0] == pytest.approx(
        denoise(rgb[..., 0], "soft", 9)
    )


def test_grey_saved_as_colour_is_denoised_as_grey(noisy_camera):
    estimate = denoise(np.dstack([noisy_camera] * 3), "soft")
    assert estimate[..., 1] == pytest.approx(denoise(noisy_camera, "soft"), abs=0.05)


def test_awkward_sizes_are_padded_and_cropped_back(rng):
    noisy = rng.normal(50, 10, (516, 862))
    estimate = denoise(noisy, "hard", 10, translation_invariant=True)
    assert rmse(np.full(noisy.shape, 50), estimate) < 2


@pytest.mark.parametrize("boundary", ["reflect", "periodic", None])
def test_tiles_add_up_to_the_image(boundary, rng):
    image = rng.normal(size=(1030, 2100))
    spans = tile_spans(image.shape, boundary)
    assert [len(axis) for axis in spans] == [2, 3]
    total = np.zeros_like(image)
    for place, tile in map_tiles(lambda tile: 2 * tile, image, spans):
        total[place] += tile
    assert np.allclose(total, 2 * image)


def test_a_large_image_gets_one_choice_of_svm_parameters(camera, rng):
    clean = np.tile(camera, (2, 3))
    noisy = clean + rng.normal(0, 20, clean.shape)
    shapes = []
    grid = {"taus": [0.4, 1.4], "widths": [0.01], "penalties": [1e4]}
    result = restore(noisy, "svm", 20, observer=lambda *seen: shapes.append(seen[2].shape), **grid)
    assert shapes[:2] == [(384, 384)] * 2 and len(shapes) == 3
    assert result.parameters["tau"] == 1.4 and rmse(clean, result.image) < 11


def test_progress_rises_to_one(noisy_camera):
    seen = []
    denoise(np.stack([noisy_camera] * 5), "hard", 20, progress=seen.append)
    assert seen == pytest.approx([0.2, 0.4, 0.6, 0.8, 1, 1])


def test_parallel_loops_share_the_granted_cores(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", "6")
    assert threads.available() == 6
    assert threads.parallel_map(lambda _: threads.available(), range(2)) == [3, 3]


@pytest.mark.parametrize(
    ("kind", "kurtosis", "along", "down"),
    [
        ("gaussian", 0, 0, 0),
        ("uniform", -1.2, 0, 0),
        ("laplacian", 3, 0, 0),
        ("correlated", 0, np.exp(-1 / 4), np.exp(-1 / 4)),
        ("striped", 0, 0, 0.8),
    ],
)
def test_noise_has_its_stated_law(kind, kurtosis, along, down, rng):
    noise = draw(kind, (40, 20_000), 3, rng)
    assert noise.std() == pytest.approx(3, rel=0.02)
    assert stats.kurtosis(noise, axis=None) == pytest.approx(kurtosis, abs=0.15)
    correlations = [np.mean(noise * np.roll(noise, 1, axis)) / noise.var() for axis in (1, 0)]
    assert correlations == pytest.approx([along, down], abs=0.02)


@pytest.mark.parametrize("method", [None, "bayes-laplace", "svm-wiener"])
@pytest.mark.parametrize("kind", KINDS[3:])
def test_a_noise_sample_beats_assuming_white_noise(camera, kind, method, rng):
    clean = camera[:128, 64:192]
    noisy = clean + draw(kind, clean.shape, 20, rng)
    white = rmse(clean, denoise(noisy, method, 20))
    measured = 1000 + draw(kind, (100, 300), 20, rng)
    assert rmse(clean, denoise(noisy, method, noise_sample=measured)) < 0.9 * white
    assert rmse(clean, denoise(noisy, method, 20, noise_sample=kind)) < 0.9 * white


@pytest.mark.parametrize("counts", [0.3, 2, 20, 500])
@pytest.mark.parametrize("read_noise", [0, 4])
def test_the_anscombe_inverse_is_unbiased(counts, read_noise, rng):
    law = PoissonGaussian(gain=2.5, sigma=read_noise, offset=100)
    stabilised = law.stabilise(law.draw(np.full(1_000_000, 100 + 2.5 * counts), rng))
    recovered = (law.invert(np.array([stabilised.mean()])) - 100) / 2.5
    assert recovered == pytest.approx(counts, rel=0.002, abs=0.01)
    assert counts < 20 or stabilised.std() == pytest.approx(1, abs=0.01)


GOOD = np.eye(20)


@pytest.mark.parametrize(
    ("image", "options", "message"),
    [
        (np.full((4, 4), np.nan), {}, "NaN"),
        (np.full((4, 4), np.inf), {}, "infinite"),
        (GOOD * 1j, {}, "complex"),
        (np.zeros((0, 4)), {}, "empty"),
        ("photo.png", {}, "array of numbers"),
        ([[1, 2], [3]], {}, "different lengths"),
        (GOOD, {"noise_sample": np.ma.masked_equal(GOOD, 1)}, "masked"),
        (GOOD, {"method": "gms"}, "did you mean 'gsm'"),
        (GOOD, {"sigma": -1}, "sigma"),
        (GOOD, {"data_range": 0}, "data_range"),
        (GOOD, {"channel_axis": 0}, "channel_axis"),
        (GOOD, {"boundary": "wrap"}, "boundary"),
        (GOOD, {"method": "gsm", "levels": 3}, "no option 'levels'"),
        (GOOD, {"method": "hard", "sigma": 1, "wavelet": "bior2.2"}, "orthogonal"),
        (GOOD, {"method": "hard", "sigma": 1, "wavelet": "dmey"}, "orthogonal"),
        (GOOD, {"noise_sample": "striped"}, "needs sigma"),
        (GOOD, {"noise_sample": np.ones((20, 20))}, "flat"),
        (GOOD, {"offset": 100}, "gain"),
    ],
)
def test_bad_input_gets_one_line(image, options, message):
    with pytest.raises(InputError, match=message) as raised:
        denoise(image, **options)
    assert "\n" not in str(raised.value)


def test_the_package_offers_its_version_and_noise():
    code = "import leafwave; leafwave.noise.draw; leafwave.svr.fit; leafwave.__version__"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_sdl_is_fitted_once_to_the_whole_image(monkeypatch):
    noisy = 255 * leafwave.dead_leaves(256, 2.4, seed=0)
    noisy += np.random.default_rng(0).normal(0, 20, noisy.shape)
    fit = leafwave.estimate_scaling(noisy, 20)
    whole = leafwave.restore(noisy, "sdl", 20, translation_invariant=True)
    assert whole.parameters == pytest.approx({"alpha": fit.alpha, "C": fit.C}, rel=1e-4)
    for given in ({"alpha": fit.alpha}, {"C": fit.C}):
        found = leafwave.restore(noisy, "sdl", 20, **given).parameters
        assert found == pytest.approx(whole.parameters, rel=0.01)
    chosen = leafwave.restore(noisy, "sdl", 20, translation_invariant=True, alpha=2.8, C=1)
    assert chosen.parameters == {"alpha": 2.8, "C": 1}
    assert np.std(chosen.image - whole.image) > 1
    monkeypatch.setattr("leafwave.adapt.tiles.MOST_PIXELS_UNTILED", 100)
    monkeypatch.setattr("leafwave.adapt.tiles._TILE_SIDE", 128)
    tiled = denoise(noisy, "sdl", 20, translation_invariant=True)
    assert np.std(tiled - whole.image) < 0.1


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, leafwave; assert not {'numpy', 'numba'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/leafnet.md"])
def test_the_documented_examples_run(page, tmp_path, monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    assert examples
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples), {})
