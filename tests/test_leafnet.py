"""The shipped network. Training is tested at the end, where PyTorch is installed."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage, stats

import leafwave
from leafwave.denoisers.leafnet import SHIPPED_MODEL, leafnet
from leafwave.errors import InputError
from leafwave.metrics import psnr, rmse
from leafwave.noise import Noise, draw
from leafwave.study.leafnet.settings import Settings


@pytest.fixture(scope="module")
def camera():
    from skimage import data

    return data.camera()[60:188, 180:308].astype(float)


def noisy(clean, sigma, kind="gaussian"):
    return clean + draw(kind, clean.shape, sigma, np.random.default_rng(0))


@pytest.mark.parametrize("sigma", [2, 25, 75])
def test_it_beats_gsm(camera, sigma):
    ours, gsm = (leafwave.denoise(noisy(camera, sigma), m, sigma) for m in ("leafnet", "gsm"))
    assert psnr(camera, ours) > psnr(camera, gsm) + 0.2


def test_unit_and_offset_do_not_matter_even_without_the_api(camera):
    image = noisy(camera, 20)
    moved = leafnet(1e-3 * image + 500, Noise(0.02))
    np.testing.assert_allclose((moved - 500) * 1e3, leafnet(image, Noise(20)), atol=1e-2)


def test_a_distant_step_does_not_change_the_result(camera):
    image = noisy(np.tile(camera, 3), 20)
    stepped = image + 4000 * (np.arange(image.shape[1]) >= 320)
    near, far = (leafnet(x, Noise(20))[:, :128] for x in (image, stepped))
    np.testing.assert_allclose(far, near, atol=0.05)


@pytest.mark.parametrize("shape", [(1, 1), (7, 9), (33, 130)])
def test_flat_images_of_any_shape_come_back_unchanged(shape):
    np.testing.assert_array_equal(leafnet(np.full(shape, 7.0), Noise(5)), np.full(shape, 7.0))


@pytest.mark.parametrize("peak", [3e3, 1e5])
def test_bright_spots_survive(peak):
    clean = np.zeros((96, 96))
    clean[24::48, 16::32] = 1
    clean = ndimage.gaussian_filter(clean, 2)
    clean *= peak / clean.max()
    estimate = leafnet(noisy(clean, 10), Noise(10))
    assert rmse(clean, estimate) < 7
    assert abs(estimate - clean).max() < 50


def test_noise_alone_is_removed():
    assert leafnet(noisy(np.zeros((128, 128)), 50), Noise(50)).std() < 50 / 12


def test_inference_needs_no_training_framework():
    script = (
        "import sys, numpy, leafwave;"
        "leafwave.denoise(numpy.eye(16), 'leafnet', 0.1);"
        "assert not {'torch', 'onnx'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_default_settings_are_the_shipped_recipe():
    shipped = json.loads(SHIPPED_MODEL.with_name("recipe.json").read_text())
    defaults = Settings().model_dump()
    for key in ("seed", "steps", "images", "learning_rate", "noise_sample"):
        assert shipped[key] == defaults[key]
    assert SHIPPED_MODEL.stat().st_size < 5e6


@pytest.mark.parametrize(
    ("content", "message"), [(None, "not a file"), (b"", "not an ONNX"), (b"text", "not an ONNX")]
)
def test_a_bad_model_file_is_named(tmp_path, camera, content, message):
    path = tmp_path / "model.onnx"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        leafwave.denoise(camera, "leafnet", 10, model=path)


class TestTraining:
    @pytest.fixture(autouse=True)
    def torch(self):
        pytest.importorskip("onnx")
        return pytest.importorskip("torch")

    def test_muon_keeps_singular_vectors_and_levels_singular_values(self, torch):
        from leafwave.learning.optimiser import orthogonalised

        rng = np.random.default_rng(0)
        left, _, right = np.linalg.svd(rng.normal(size=(40, 12)), full_matrices=False)
        matrix = torch.tensor(left * np.geomspace(1, 0.01, 12) @ right, dtype=torch.float32)
        core = left.T @ orthogonalised(matrix).numpy() @ right.T
        np.testing.assert_allclose(core, np.diag(core.diagonal()), atol=0.01)
        np.testing.assert_allclose(core.diagonal(), 1, atol=0.35)

    def test_a_short_run_learns_to_denoise_a_photograph(self, tmp_path, camera):
        from leafwave.learning import export
        from leafwave.learning.training import Recipe, train

        recipe = Recipe(seed=0, steps=70, batch_size=2, images=8, learning_rate=0.02)
        export.save(train(recipe), tmp_path / "model.onnx", {})
        image = noisy(camera, 25)
        estimate = leafwave.denoise(image, "leafnet", 25, model=tmp_path / "model.onnx")
        assert psnr(camera, estimate) > psnr(camera, image) + 5

    def test_resuming_changes_no_bit_and_another_recipe_starts_afresh(
        self, torch, tmp_path, caplog
    ):
        from leafwave.learning.training import Recipe, train

        def weights(recipe):
            # The last checkpoint is from step 4, as if the run had been killed at step 5 or 6.
            network = train(recipe, checkpoint=tmp_path / "state.pt", checkpoint_steps=4)
            return torch.cat([parameter.flatten() for parameter in network.parameters()])

        caplog.set_level("INFO")
        recipe = Recipe(seed=0, steps=7, batch_size=1, images=2, learning_rate=0.02)
        unbroken = weights(recipe)
        assert torch.equal(weights(recipe), unbroken)
        assert not torch.equal(weights(replace(recipe, seed=1)), unbroken)
        assert torch.equal(weights(recipe), unbroken)
        assert caplog.text.count("resuming after step 4") == 1

    def test_the_shipped_weights_load_back_into_the_same_function(self, torch, tmp_path, camera):
        import onnxruntime

        from leafwave.learning import export

        image = (noisy(camera, 25)[None, None, :, :72] / 25).astype(np.float32)
        (expected,) = onnxruntime.InferenceSession(SHIPPED_MODEL).run(None, {"image": image})
        found = export.load(SHIPPED_MODEL)(torch.from_numpy(image)).detach()
        np.testing.assert_allclose(found, expected, atol=1e-3)

    def test_fine_tuning_learns_the_measured_noise(self, tmp_path, camera):
        from leafwave.study.config.sources import image_file
        from leafwave.study.leafnet.training import train_leafnet

        sample = draw("striped", (128, 256), 3, np.random.default_rng(1))
        np.save(tmp_path / "dark.npy", sample + 100)
        model, record, checkpoint, dark = (
            str(tmp_path / name) for name in ("model.onnx", "recipe.json", "state.pt", "dark.npy")
        )
        train_leafnet(
            model, record, checkpoint, 0, 40, 8, Settings().learning_rate, image_file(Path(dark))
        )
        image = noisy(camera, 20, "striped")
        tuned, shipped = (leafwave.denoise(image, "leafnet", 20, model=m) for m in (model, None))
        assert psnr(camera, tuned) > psnr(camera, shipped) + 2

    def test_a_foreign_onnx_model_is_refused(self, tmp_path, camera):
        import onnx

        model = onnx.load(SHIPPED_MODEL)
        del model.metadata_props[:]
        onnx.save(model, tmp_path / "other.onnx")
        with pytest.raises(InputError, match="not a leafnet model"):
            leafwave.denoise(camera, "leafnet", 10, model=tmp_path / "other.onnx")


@pytest.mark.parametrize("kind", ["laplacian", "correlated", "striped"])
def test_training_noise_is_new_but_like_the_sample(kind):
    from leafwave.learning import data

    def summary(noise):
        down, along = noise[..., 1:, :] * noise[..., :-1, :], noise[..., 1:] * noise[..., :-1]
        return noise.var(), down.mean(), along.mean(), stats.kurtosis(noise, axis=None) / 10

    sample = data.standardised_sample(draw(kind, (80, 80), 7, np.random.default_rng(0)))
    noise = data.draw_batch(np.zeros((1, 80, 80)), 8, 0, 0, sample).noise
    np.testing.assert_allclose(summary(noise), summary(sample), atol=0.05)
    assert abs(np.mean(noise * sample)) < 0.15


@pytest.mark.parametrize("sample", [np.eye(20), np.ones((90, 90)), np.full((90, 90), np.nan)])
def test_an_unusable_noise_sample_is_refused(sample):
    from leafwave.learning import data

    with pytest.raises(InputError, match="noise sample"):
        data.standardised_sample(sample)


def test_the_ablation_reports_changes_from_each_reference(tmp_path):
    from leafwave.study.leafnet.figures import plot_leafnet_ablation

    runs = {
        "rich,nothing,0": 30,
        "rich,nothing,1": 30.03,
        "rich,blur,0": 29.8,
        "rich,everything,0": 28.5,
        "plain,nothing,0": 28,
        "plain,blur,0": 28.4,
    }
    rows = [f"{run},9,{image},25,{psnr + image}" for run, psnr in runs.items() for image in (1, 5)]
    table = "\n".join(["leaves,switched,seed,steps,image,sigma,psnr", *rows])
    findings = tmp_path / "findings.txt"
    plot_leafnet_ablation(str(findings), [str(tmp_path / "figure.png")], table, shipped=False)
    for figure in ("own table", "gain 1.50 dB", "blur (+0.40 dB)", "at most 0.20 dB", "by 0.03 dB"):
        assert figure in findings.read_text()
