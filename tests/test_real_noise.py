"""`denoise`, told nothing. The yardstick is the same call told the truth, or the clean image."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage, stats

from leafwave import InputError, dead_leaves, denoise, psnr, read_image, restore, write_image
from leafwave.adapt import tiles
from leafwave.adapt.mosaic import unmixed
from leafwave.metrics import rmse
from leafwave.noise import draw
from leafwave.noise.clipping import clipping_limits, unclip
from tests.project import ROOT

ROWS, COLUMNS = np.indices((256, 256))


def halved(image):
    return image.reshape(256, 2, 256, 2, *image.shape[2:]).mean(axis=(1, 3))


def in_8_bits(image):
    return image.round().clip(0, 255).astype(np.uint8)


def loss(clean, estimate, yardstick):
    """How many dB worse than the yardstick."""
    return 20 * np.log10(rmse(clean, estimate) / rmse(clean, yardstick))


@pytest.fixture(scope="module")
def man():
    return halved(read_image(ROOT / "data/free/camera.png"))


@pytest.fixture(scope="module")
def woman(astronaut):
    return halved(astronaut)


@pytest.fixture(scope="module")
def snapshot(astronaut):
    """A noisy JPEG and its scene, by another route than the simulator that the networks know."""
    rng = np.random.default_rng(0)
    clean = ndimage.gaussian_filter(astronaut[20:276, 100:356], (0.7, 0.7, 0))
    luma = ndimage.gaussian_filter(rng.normal(0, 14, (256, 256, 1)), (0.7, 0.7, 0))
    chroma = ndimage.gaussian_filter(rng.normal(0, 22, (256, 256, 3)), (1.5, 1.5, 0))
    Image.fromarray(in_8_bits(clean + luma + chroma)).save(file := io.BytesIO(), "JPEG", quality=95)
    return clean, np.asarray(Image.open(file))


@pytest.mark.parametrize(("method", "gain"), [(None, 3.5), ("gsm", 2.5), ("soft", 1)])
def test_a_noisy_jpeg_is_improved(snapshot, method, gain):
    clean, noisy = snapshot
    result = restore(noisy, method)
    assert loss(clean, noisy, result.image) > gain
    assert result.noise == "correlated"
    assert result.sigma == pytest.approx(rmse(clean, noisy), rel=0.2)
    assert np.abs((result.image - clean).mean(axis=(0, 1))).max() < 1


def test_correlated_grey_noise_is_removed_as_well_as_from_a_sample(man, rng):
    noisy = man + draw("correlated", man.shape, 12, rng)
    assert loss(man, denoise(noisy), denoise(noisy, "gsm", 12, noise_sample="correlated")) < 0


@pytest.mark.parametrize("sigma", [5, 15, 50])
@pytest.mark.parametrize("stored", [np.asarray, in_8_bits])
def test_white_noise_is_removed_as_if_told(man, woman, sigma, stored, rng):
    for clean in (man, woman):
        noisy = stored(clean + rng.normal(0, sigma, clean.shape))
        result = restore(noisy)
        assert (result.noise, result.sigma) == ("white", pytest.approx(sigma, rel=0.08))
        assert loss(clean, result.image, denoise(noisy, sigma=sigma)) < 0.15


@pytest.mark.parametrize("sigma", [0.05, 2])
def test_faint_white_noise_is_removed_where_nothing_hides_it(sigma, rng):
    clean = 255 * dead_leaves(128, 2, r_min=8, seed=0)
    noisy = clean + rng.normal(0, sigma, clean.shape)
    assert loss(clean, denoise(noisy), denoise(noisy, sigma=sigma)) < 0.5


def sparse_cells():
    centres = np.random.default_rng(0).integers(10, 246, (25, 2))
    spots = [np.exp(-((ROWS - y) ** 2 + (COLUMNS - x) ** 2) / 50) for y, x in centres]
    return 0.01 + 3 * np.max(spots, axis=0)


@pytest.mark.parametrize("method", [None, "gsm"])
def test_photon_counts_are_removed_as_if_told(man, method, rng):
    for clean in (man * 30 / 255, sparse_cells()):
        noisy = rng.poisson(clean)
        result = restore(noisy, method)
        assert result.noise == "photon"
        assert result.planes[0].growth.gain == pytest.approx(1, rel=0.15)
        assert loss(clean, result.image, denoise(noisy, method, 0, gain=1)) < 0.5


@pytest.mark.parametrize("transparent", [False, True])
def test_a_mostly_empty_image(woman, transparent, rng):
    disc = np.hypot(ROWS - 128, COLUMNS - 128) < 60
    noisy = in_8_bits((woman + rng.normal(0, 15, woman.shape)) * disc[..., None])
    estimate = denoise(np.dstack([noisy, 255 * disc]) if transparent else noisy)[..., :3]
    assert loss(woman[disc], estimate[disc], denoise(noisy, sigma=15)[disc]) < 0.3
    assert np.abs(estimate[~ndimage.binary_dilation(disc, iterations=8)]).max() < 0.5


def test_quiet_bars_do_not_hide_the_noise(man, rng):
    bars = (ROWS < 16) | (ROWS >= 240)
    noisy = np.where(bars, 16, man) + rng.normal(0, np.where(bars, 0.7, 15))
    assert loss(man[~bars], denoise(noisy)[~bars], denoise(noisy, sigma=15)[~bars]) < 1


def test_a_mosaic_is_denoised_colour_by_colour(woman, rng):
    clean = 16 * np.take_along_axis(woman, (ROWS % 2 + COLUMNS % 2)[..., None], 2)[:255, :, 0]
    noisy = clean + rng.normal(0, 160, clean.shape)
    apart = np.empty_like(noisy)
    for top, left in np.ndindex(2, 2):
        apart[top::2, left::2] = denoise(noisy[top::2, left::2], sigma=160)
    assert loss(clean, denoise(noisy), apart) < 0.2
    np.testing.assert_array_equal(denoise(noisy, sigma=160), apart)


@pytest.mark.parametrize("kind", ["gaussian", "correlated", "striped"])
@pytest.mark.parametrize("name", ["brick", "camera", "grass"])
def test_no_photograph_is_taken_for_a_mosaic(name, kind, rng):
    clean = read_image(ROOT / f"data/free/{name}.png")
    for image in (clean, clean[:40, :40], clean[:128, :128].repeat(2, 0).repeat(2, 1)):
        for sigma in (0, 20):
            assert len(unmixed(image + draw(kind, image.shape, sigma, rng))) == 1


@pytest.mark.parametrize("level", [0, 255])
@pytest.mark.parametrize("width", [128, 256])
def test_clipped_black_and_white_keep_their_level(man, level, width, rng):
    clean = np.where(width > COLUMNS, level, man)
    estimate = denoise(in_8_bits(clean + rng.normal(0, 15, clean.shape)))
    assert abs(estimate[:, : width - 8].mean() - level) < 1


def test_unclipping_inverts_the_mean_of_a_clipped_gaussian(rng):
    values = np.array([0, 3, 20, 128, 240, 255.0])
    means = np.array(
        [
            stats.norm(v, 15).expect(lambda x: np.clip(x, 0, 255), lb=v - 150, ub=v + 150)
            for v in values
        ]
    )
    unclip(means, (0, 255), 15)
    np.testing.assert_allclose(means, values, atol=0.05)
    noise = rng.normal(0, 1, (50, 50))
    assert clipping_limits(noise) == (-np.inf, np.inf)
    assert clipping_limits(noise.clip(max=1)) == (-np.inf, 1)


def test_clean_images_are_left_alone():
    drawing = Image.new("RGB", (256, 128), "white")
    pen = ImageDraw.Draw(drawing)
    pen.ellipse((10, 10, 100, 100), "red", "black")
    pen.multiline_text((110, 10), "Dead leaves, 2005\n" * 7, "navy")
    files = sorted((ROOT / "data/free").iterdir())
    images = [np.asarray(drawing), *(read_image(file)[-384:, :384] for file in files)]
    changes = [psnr(image, denoise(image), 255) for image in images]
    assert min(changes) > 40 and np.median(changes) > 48


def test_units_do_not_matter(snapshot, man, rng):
    for noisy in (snapshot[1], rng.poisson(man / 8)):
        assert rmse(denoise(noisy), (denoise(noisy * 1e-5 + 7) - 7) * 1e5) < 0.01
        assert rmse(denoise(noisy), denoise(noisy * 1e-20) * 1e20) < 0.01


def test_one_pixel_patterns_come_back_as_they_are():
    for drawing in (np.eye(64), (ROWS + COLUMNS) % 2, ROWS % 2):
        assert np.abs(denoise(drawing) - drawing).max() < 0.01


def test_missing_pixels_do_not_hide_real_noise(snapshot):
    clean, noisy = snapshot
    holed, known = noisy.astype(float), (ROWS - 100) ** 2 + (COLUMNS - 90) ** 2 > 40**2
    holed[~known] = np.nan
    estimate = denoise(holed)
    assert np.isnan(estimate[~known]).all()
    assert loss(clean[known], estimate[known], denoise(noisy)[known]) < 0.3


def test_tiles_leave_no_seam_in_real_noise(snapshot, monkeypatch):
    clean, noisy = snapshot
    whole = denoise(noisy)
    monkeypatch.setattr(tiles, "MOST_PIXELS_UNTILED", 1000)
    monkeypatch.setattr(tiles, "_TILE_SIDE", 128)
    tiled, seam = denoise(noisy), np.s_[:, 120:136]
    assert loss(clean, tiled, whole) < 0.15
    assert loss(clean[seam], tiled[seam], whole[seam]) < 0.15


def test_strength_keeps_some_grain(snapshot):
    noisy = snapshot[1]
    np.testing.assert_allclose(denoise(noisy, strength=0.75), (noisy + 3 * denoise(noisy)) / 4)
    np.testing.assert_array_equal(denoise(noisy, strength=0), noisy)
    for strength in (-0.1, 1.5, np.nan):
        with pytest.raises(InputError, match="strength"):
            denoise(noisy, strength=strength)


def test_the_command_says_what_it_found(run, snapshot, man, rng):
    write_image("in/camera.png", snapshot[1])
    write_image("in/clean.png", in_8_bits(snapshot[0]))
    write_image("in/counts.tif", rng.poisson(man / 128).astype(np.uint16))
    lines = run("denoise in -o out --strength 0.9").out.splitlines()
    assert [line.split(", ")[-1] for line in lines] == [
        "correlated noise",
        "no noise",
        "photon noise",
    ]
    expected = denoise(snapshot[1], strength=0.9).round()
    np.testing.assert_array_equal(read_image("out/camera.png"), expected)
    assert read_image(Path("out/counts.tif")).dtype == np.float32
