"""`leafwave.psnr`, `leafwave.ssim` and `leafwave score`."""

import json
from pathlib import Path

import numpy as np
import pytest
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

import leafwave
from leafwave import InputError

WANG = {"gaussian_weights": True, "sigma": 1.5, "use_sample_covariance": False}


@pytest.fixture
def pair(astronaut, rng):
    clean = astronaut[100:160, 200:280]
    return clean, clean + rng.normal(0, 25, clean.shape)


def test_scores_agree_with_scikit_image_in_any_units(pair):
    clean, noisy = pair[0].astype(np.uint8), pair[1].clip(0, 255).astype(np.uint8)
    psnr = peak_signal_noise_ratio(clean, noisy)
    ssim = structural_similarity(clean, noisy, channel_axis=-1, **WANG)
    for white, dtype in [(255, np.uint8), (65535, np.uint16), (1, float), (255, float)]:
        images = [(image * (white / 255)).astype(dtype) for image in (clean, noisy)]
        for given in ((), (white,)):
            found = leafwave.psnr(*images, *given), leafwave.ssim(*images, *given)
            assert found == pytest.approx((psnr, ssim))
    stacks = [np.moveaxis(image, -1, 0) for image in (clean, noisy)]
    assert leafwave.ssim(*stacks) == pytest.approx(ssim)
    assert leafwave.psnr(clean, clean) == np.inf


@pytest.mark.parametrize("score", [leafwave.psnr, leafwave.ssim])
def test_images_that_cannot_be_compared_are_refused(score):
    for arguments in [(np.eye(9)[:, :1],), (np.eye(9) * np.nan,), (np.eye(9), 0)]:
        with pytest.raises(InputError):
            score(np.eye(9), *arguments)


def test_the_command_clips_and_scores_as_a_benchmark_does(run, pair):
    clean, noisy = pair
    leafwave.write_image("clean.png", clean.astype(np.uint8))
    np.save("noisy.npy", noisy)
    found, perfect = json.loads(run("score clean.png noisy.npy clean.png --json").out)
    assert found["psnr"] == pytest.approx(leafwave.psnr(clean, noisy.clip(0, 255), 255))
    assert found["ssim"] == pytest.approx(leafwave.ssim(clean, noisy.clip(0, 255), 255))
    assert (perfect["psnr"], perfect["ssim"]) == (None, 1)
    assert f"PSNR {found['psnr']:.2f} dB" in run("score clean.png noisy.npy").out
    assert "on 0..1023" in run("score clean.png noisy.npy --data-range 1023").out


def test_the_command_pairs_folders_by_name(run):
    for folder in ("clean", "out"):
        Path(folder).mkdir()
    for name, error in [("a", 1), ("b", 10)]:
        leafwave.write_image(f"clean/{name}.png", np.full((16, 16), 100 + 9 * error, np.uint8))
        np.save(f"out/{name}.npy", np.full((16, 16), 100.0 + 10 * error))
    assert "Mean of 2: PSNR 38.13 dB" in run("score clean out").out
    np.save("out/c.npy", np.eye(16))
    np.save("out/a.npy", np.full((16, 16), 0.4))
    errors = run("score clean out", status=1).err
    assert "clean has no files named c" in errors and "not on one scale" in errors
