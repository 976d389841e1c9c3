"""Arrays as their owners have them: channels, alpha, and missing pixels."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from leafwave import InputError, denoise, estimate_scaling, estimate_sigma, restore
from leafwave.adapt.colour import related_groups
from leafwave.arrays import has_alpha
from leafwave.noise import draw

ROWS, COLUMNS = np.mgrid[:96, :112]
DISC = np.hypot(ROWS - 50, COLUMNS - 50) < 35


def error(estimate, clean):
    return np.sqrt(np.mean(np.square(estimate - clean)))


def cells(seed):
    centres = np.random.default_rng(seed).integers(0, 96, (6, 2))
    return 1.0 * np.any([np.hypot(ROWS - y, COLUMNS - x) < 7 for y, x in centres], axis=0)


def text():
    image = Image.new("L", (112, 96))
    ImageDraw.Draw(image).text((2, 2), "The quick brown fox", 255, ImageFont.load_default(10))
    return np.array(image)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 8])
def test_unrelated_stains_are_each_denoised_as_if_alone(count, rng):
    stains = [80 * cells(seed) + rng.normal(0, 10, DISC.shape) for seed in range(count)]
    for stain in stains:
        stain[90:93, 5:40] = 255  # a scale bar is common to them all
    for sigma in (None, 10):
        alone = np.dstack([denoise(stain, "sure", sigma) for stain in stains])
        np.testing.assert_array_equal(denoise(np.dstack(stains), "sure", sigma), alone)


def test_a_quiet_channel_takes_no_errors_from_a_noisy_one(rng):
    noisy = 100 * cells(0)[..., None] + rng.normal(0, [40, 3, 10], (*DISC.shape, 3))
    np.testing.assert_array_equal(denoise(noisy)[..., 1], denoise(noisy[..., 1]))


def test_related_bands_gain_from_each_other(camera, rng):
    clean = camera[:96, 60:172, None] * np.linspace(0.7, 1, 5)
    noisy = clean + rng.normal(0, 20, clean.shape)
    alone = np.dstack([denoise(band, "sure") for band in np.moveaxis(noisy, -1, 0)])
    assert error(denoise(noisy, "sure"), clean) < 0.75 * error(alone, clean)


def test_colours_that_share_their_noise_belong_together(rng):
    coarse = [draw("correlated", DISC.shape, 9, rng) for _ in range(3)]
    apart = [noise + rng.normal(0, 5, DISC.shape) for noise in coarse]
    assert related_groups(apart, None, None) == [[0], [1], [2]]
    shared = rng.normal(0, 5, DISC.shape)
    assert related_groups([noise + shared for noise in coarse], None, None) == [[0, 1, 2]]


def test_a_last_axis_past_8_is_columns(rng):
    stack = rng.normal(size=(2, 20, 9))
    np.testing.assert_array_equal(denoise(stack, "sure", 1)[1], denoise(stack[1], "sure", 1))


@pytest.mark.parametrize(
    "matte",
    [
        np.ones(DISC.shape),
        DISC,
        ndimage.gaussian_filter(1.0 * DISC, 4),
        np.rint(np.hypot(ROWS - 9, COLUMNS - 30)),
        np.random.default_rng(0).random(DISC.shape) < 0.05,
        text(),
    ],
    ids=["opaque", "cut", "feathered", "ramp", "specks", "text"],
)
@pytest.mark.parametrize("colours", [1, 3])
def test_alpha_is_copied(matte, colours, rng):
    noisy = rng.normal(100, 10, (*DISC.shape, colours))
    estimate = denoise(np.dstack([noisy, matte]), "sure", 10)
    np.testing.assert_array_equal(estimate, np.dstack([denoise(noisy, "sure", 10), matte]))


def test_a_last_channel_with_any_noise_is_no_alpha(rng):
    stains = [
        np.rint(50 * cells(0) + rng.normal(0, 1, DISC.shape)),
        rng.poisson(0.01 + 3 * cells(0)),
        np.clip(255 * DISC + rng.normal(0, 9, DISC.shape), 0, 255).astype(np.uint8),
        50 * cells(0) + draw("correlated", DISC.shape, 5, rng),
    ]
    assert not any(has_alpha(np.dstack([DISC, stain])) for stain in stains)


@pytest.mark.parametrize("told", [{"sigma": 20}, {}, {"gain": 3}])
def test_copies_of_a_channel_are_denoised_as_one(noisy_camera, told):
    grey = noisy_camera[:64, 90:154]
    expected = denoise(grey, **told)
    np.testing.assert_array_equal(denoise(np.dstack([grey] * 3), **told), np.dstack([expected] * 3))
    cyan = denoise(np.dstack([0 * grey, grey, grey]), **told)
    np.testing.assert_array_equal(cyan, np.dstack([0 * grey, expected, expected]))


def test_annotated_or_tinted_grey_is_denoised_nearly_as_grey(camera, noisy_camera):
    expected = error(denoise(noisy_camera, sigma=20)[9:], camera[9:])
    annotated = np.dstack([noisy_camera] * 3)
    annotated[:4, :50] = 255, 0, 0
    for image in (annotated, noisy_camera[..., None] * [1.1, 1, 0.85]):
        assert error(denoise(image, sigma=20)[9:, :, 1], camera[9:]) < 1.03 * expected


@pytest.mark.parametrize("mode", ["P", "CMYK", "YCbCr"])
def test_a_pillow_image_is_denoised_as_it_is_shown(astronaut, mode):
    image = Image.fromarray(astronaut[:48, 200:248].astype(np.uint8)).convert(mode)
    expected = denoise(np.array(image.convert("RGB")), "sure", 9)
    np.testing.assert_array_equal(denoise(image, "sure", 9), expected)


HOLES = {
    "a few": np.random.default_rng(1).random(DISC.shape) < 0.003,
    "a quarter": np.random.default_rng(1).random(DISC.shape) < 0.25,
    "outside a disc": ~DISC,
    "scan lines": ROWS % 6 == 0,
}


@pytest.mark.parametrize("holes", HOLES.values(), ids=HOLES)
@pytest.mark.parametrize("method", [None, "gsm"])
def test_missing_pixels_stay_missing_and_spoil_nothing(holes, method, rng):
    clean = 1000 + COLUMNS + 80 * cells(0)
    noisy = clean + rng.normal(0, 15, clean.shape)
    result = restore(np.where(holes, np.nan, noisy), method)
    np.testing.assert_array_equal(np.isnan(result.image), holes)
    assert result.sigma == pytest.approx(15, rel=0.1)
    near = ndimage.binary_dilation(holes, iterations=2) & ~holes
    whole = denoise(noisy, method)
    # A pixel at a hole's rim has half as many neighbours to average, as at an image's border.
    for part, allowed in ((near, 2), (~holes, 1.3)):
        assert error(result.image[part], clean[part]) < allowed * error(whole[part], clean[part])


@pytest.mark.parametrize("told", [{}, {"gain": 2}, {"noise_sample": "striped", "sigma": 9}])
def test_a_mask_is_kept_and_what_lies_under_it_is_ignored(astronaut, told, rng):
    noisy = rng.poisson(astronaut[:96, 200:312] / 2) * 2.0
    mask = np.dstack([~DISC, HOLES["a few"], np.zeros_like(DISC)])
    masked = np.ma.array(np.where(mask, -np.inf, noisy), mask=mask)
    estimate = denoise(masked, "sure", **told)
    np.testing.assert_array_equal(estimate.mask, mask)
    expected = denoise(np.where(mask, np.nan, noisy), "sure", **told)
    np.testing.assert_array_equal(np.isnan(expected), mask)
    np.testing.assert_array_equal(estimate.data, np.where(mask, -np.inf, expected))


def test_a_frame_that_is_all_missing_passes_through(rng):
    stack = np.stack([np.full((20, 20), np.nan), rng.normal(size=(20, 20))])
    np.testing.assert_array_equal(denoise(stack), [stack[0], denoise(stack[1])])
    assert estimate_sigma(stack) == pytest.approx(estimate_sigma(stack[1]))


def test_measures_leave_missing_pixels_out(noisy_camera, rng):
    holes = rng.random(noisy_camera.shape) < 0.01
    masked = np.ma.masked_equal(np.where(holes, -9999, noisy_camera), -9999)
    assert estimate_sigma(masked) == pytest.approx(20, rel=0.06)
    expected = estimate_scaling(noisy_camera, 20).alpha
    assert estimate_scaling(masked, 20).alpha == pytest.approx(expected, abs=0.02)
    masked[:100] = np.ma.masked
    with pytest.raises(InputError, match="missing"):
        estimate_scaling(masked)


@pytest.mark.parametrize("sigmas", [(25, 25, 25), (40, 3, 10)])
def test_the_colour_network_is_not_given_unrelated_stains(sigmas, rng):
    stains = [80 * cells(3 + i) + rng.normal(0, s, DISC.shape) for i, s in enumerate(sigmas)]
    for stain in stains:
        stain[90:93, 5:40] = 255
    alone = np.dstack([denoise(stain) for stain in stains])
    np.testing.assert_array_equal(denoise(np.dstack(stains)), alone)
