"""The noise that the networks learn from, against Pillow's JPEG and closed forms."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage, stats

from leafwave.errors import InputError
from leafwave.metrics import rmse
from leafwave.noise import draw

torch = pytest.importorskip("torch")

from leafwave.learning import compression, dice, examples, sensor  # noqa: E402


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="module")
def pool():
    return examples.render_pool(4, seed=0)


@pytest.mark.parametrize("quality", [50, 90])
def test_jpeg_is_pillows(camera, quality):
    Image.fromarray(camera.astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=quality)
    theirs = np.asarray(Image.open(file))
    image = torch.tensor(camera / 255, dtype=torch.float32)[None, None]
    ours, _ = compression.compressed(image, image, torch.full((1, 1, 1, 1), quality))
    assert rmse(theirs, 255 * ours[0, 0].clamp(0, 1).numpy()) < 0.35 * rmse(theirs, camera)


def test_the_blur_is_scipys(camera):
    image = torch.tensor(camera)[None, None]
    blurred = dice.filtered(image, dice.gaussian(image, 2.0, 1.2))[0, 0]
    assert rmse(ndimage.gaussian_filter(camera, (2, 1.2), mode="wrap"), blurred.numpy()) < 0.02


def test_both_demosaicings_are_exact_on_ramps():
    rows, columns = torch.meshgrid(torch.arange(16.0), torch.arange(16.0), indexing="ij")
    scene = torch.stack([rows + 3, 2 * columns, rows - columns])[None]
    sites = sensor._bayer_sites(scene)
    mosaic, one = (scene * sites).sum(1, keepdim=True), torch.ones(())
    for demosaic in (sensor._linear_demosaic, sensor._steered_demosaic):
        torch.testing.assert_close(
            demosaic(mosaic, sites, one)[..., 3:-3, 3:-3], scene[..., 3:-3, 3:-3]
        )


def test_sensor_noise_grows_as_the_root_of_the_photon():
    def spread(photon):
        torch.manual_seed(1)
        noisy, clean = sensor.exposed(torch.full((8, 3, 64, 64), 0.6), torch.tensor(photon))
        return (noisy - clean).std().item()

    assert spread(4e-4) / spread(1e-4) == pytest.approx(2, rel=0.05)


@pytest.mark.parametrize("channels", [1, 3])
def test_examples_are_finite_and_in_range_and_some_are_clean(pool, channels):
    batch = examples.unknown_noise(pool, 64, 32, channels)
    assert batch.image.shape == batch.noise.shape == (64, channels, 32, 32)
    assert batch.noise.isfinite().all() and 0 <= batch.image.min() <= batch.image.max() <= 1.0001
    assert 4 <= (batch.noise.flatten(1) == 0).all(1).sum() <= 16


def test_the_told_sigma_is_the_noises(pool):
    batch = examples.known_noise(pool, 16, 64, 3)
    np.testing.assert_allclose(batch.noise.std((1, 2, 3)), batch.sigma.flatten(), rtol=0.03)


@pytest.mark.parametrize("kind", ["laplacian", "correlated", "striped"])
def test_training_noise_is_new_but_like_the_sample(pool, kind):
    def summary(noise):
        down, along = noise[..., 1:, :] * noise[..., :-1, :], noise[..., 1:] * noise[..., :-1]
        return noise.var(), down.mean(), along.mean(), stats.kurtosis(noise, axis=None) / 10

    sample = examples.standardised_sample(draw(kind, (80, 80), 7, np.random.default_rng(0)))
    batch = examples.known_noise(pool, 8, 80, 1, sample)
    noise, sample = (batch.noise / batch.sigma).numpy(), sample.numpy()
    np.testing.assert_allclose(summary(noise), summary(sample), atol=0.05)
    assert abs(np.mean(noise * sample)) < 0.15


@pytest.mark.parametrize("sample", [np.eye(20), np.ones((90, 90)), np.full((90, 90), np.nan)])
def test_an_unusable_noise_sample_is_refused(sample):
    with pytest.raises(InputError, match="noise sample"):
        examples.standardised_sample(sample)
