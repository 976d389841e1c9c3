"""The shipped networks, told the noise. Training is tested where PyTorch is installed."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import leafwave
from leafwave.denoisers.leafnet import leafnet, shipped_model
from leafwave.errors import InputError
from leafwave.metrics import psnr, rmse
from leafwave.noise import Noise, draw
from leafwave.study.leafnet.schedules import ROUNDS
from leafwave.study.leafnet.settings import Settings
from tests.project import ROOT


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


def test_a_distant_step_costs_nothing(camera):
    image = noisy(np.tile(camera, 3), 20)
    stepped = image + 4000 * (np.arange(image.shape[1]) >= 320)
    near, far = (leafnet(x, Noise(20))[:, :128] for x in (image, stepped))
    assert rmse(camera, far) < 1.02 * rmse(camera, near)


def test_colour_is_better_denoised_jointly_than_in_opponent_planes(astronaut):
    clean = astronaut[60:188, 180:308]
    image = noisy(clean, 25)
    planes = leafwave.denoise(image, sigma=25, model=shipped_model("grey"))
    assert psnr(clean, leafwave.denoise(image, sigma=25)) > psnr(clean, planes) + 0.1


def test_a_model_of_format_1_gives_what_it_always_gave(tmp_path, astronaut):
    released = "c16601a:src/leafwave/denoisers/weights/leafnet.onnx"
    shown = subprocess.run(["git", "show", released], cwd=ROOT, capture_output=True)
    if shown.returncode:
        pytest.skip("needs the repository's history")
    (model := tmp_path / "model.onnx").write_bytes(shown.stdout)
    grey = leafwave.read_image(ROOT / "data/free/camera.png")[60:123, 180:250]
    errors = [
        rmse(clean, leafwave.denoise(noisy(clean, 20), sigma=sigma, model=model))
        for clean in (grey, astronaut[60:140, 180:260])
        for sigma in (20, None)
    ]
    assert errors == pytest.approx([8.445396, 8.426592, 6.852785, 6.908658], abs=1e-4)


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


def test_the_default_settings_are_the_shipped_recipes():
    recipes = json.loads(shipped_model("grey").with_name("recipe.json").read_text())
    assert recipes.keys() == ROUNDS.keys()
    for name, shipped in recipes.items():
        assert sum(each.cpu_seconds for each in Settings(network=name).rounds) < 2 * 3 * 3600
        # A GPU may run the same recipe for longer.
        on_gpu = not shipped["device"].startswith("CPU")
        settings = Settings(network=name, steps=shipped["steps"] if on_gpu else None)
        recorded = [*shipped.get("earlier_rounds", []), shipped]
        for seed, (schedule, run) in enumerate(zip(settings.rounds, recorded, strict=True)):
            assert (schedule._asdict() | {"seed": settings.seed + seed}).items() <= run.items()
    assert sum(shipped_model(name).stat().st_size for name in recipes) < 15e6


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
        core = left.T @ orthogonalised(matrix[None])[0].numpy() @ right.T
        np.testing.assert_allclose(core, np.diag(core.diagonal()), atol=0.01)
        np.testing.assert_allclose(core.diagonal(), 1, atol=0.35)

    def test_a_short_run_learns_to_denoise_a_photograph(self, tmp_path, camera):
        from leafwave.learning import export
        from leafwave.learning.training import Recipe, train

        recipe = Recipe(1, False, 0, 70, images=8, learning_rate=0.02, batch_size=2, crop_side=48)
        export.save(train(recipe), tmp_path / "model.onnx", {})
        image = noisy(camera, 25)
        estimate = leafwave.denoise(image, "leafnet", 25, model=tmp_path / "model.onnx")
        assert psnr(camera, estimate) > psnr(camera, image) + 5

    @pytest.mark.parametrize(("channels", "blind"), [(1, False), (3, True)])
    def test_resuming_changes_no_bit_and_another_recipe_starts_afresh(
        self, torch, tmp_path, caplog, channels, blind
    ):
        from leafwave.learning.training import Recipe, train

        def weights(recipe):
            # The last checkpoint is from step 3, as if the run had been killed during step 4.
            network = train(recipe, checkpoint=tmp_path / "state.pt", checkpoint_seconds=0)
            return torch.cat([parameter.flatten() for parameter in network.parameters()])

        caplog.set_level("INFO")
        recipe = Recipe(
            channels, blind, 0, 4, images=1, learning_rate=0.02, batch_size=1, crop_side=32
        )
        unbroken = weights(recipe)
        assert torch.equal(weights(recipe), unbroken)
        assert not torch.equal(weights(replace(recipe, seed=1)), unbroken)
        assert caplog.text.count("resuming after step 3") == 1

    @pytest.mark.parametrize("name", ROUNDS)
    def test_the_shipped_weights_load_back_into_the_same_function(self, torch, name, rng):
        from leafwave.denoisers.sessions import open_session
        from leafwave.learning import export

        network = export.load(shipped_model(name))
        inputs = {"image": rng.random((1, network.channels, 48, 80), np.float32)}
        inputs |= {} if network.blind else {"sigma": np.full((1, 1, 1, 1), 0.3, np.float32)}
        (expected,) = open_session(shipped_model(name)).run(["noise"], inputs)
        found = network(*map(torch.from_numpy, inputs.values()))
        np.testing.assert_allclose(
            (found.noise if network.blind else found).detach(), expected, atol=1e-3
        )

    @pytest.mark.parametrize("name", ROUNDS)
    def test_each_network_is_trained_by_the_job_and_then_used(self, tmp_path, astronaut, name):
        from leafwave.study.leafnet.training import train_leafnet

        model, record = str(tmp_path / "m.onnx"), str(tmp_path / "r.json")
        (schedule,) = Settings(network=name, steps=2).rounds
        rounds = [schedule._replace(batch_size=1, crop_side=32)]
        train_leafnet(model, record, str(tmp_path), name, 0, rounds)
        clean = astronaut[:64, 150:214, 0] if "grey" in name else astronaut[:64, 150:214]
        grain = ndimage.gaussian_filter(noisy(0 * clean, 40), 0.8)
        image, sigma = (clean + grain, None) if "blind" in name else (noisy(clean, 20), 20)
        own, shipped = (leafwave.denoise(image, sigma=sigma, model=m) for m in (model, None))
        assert rmse(own, shipped) > 0.1
        # Two steps teach nothing, but the grey network starts from the colour one.
        assert (rmse(clean, own) < 0.6 * rmse(clean, image)) == (name == "grey")

    def test_a_round_goes_on_from_the_saved_one_before(self, tmp_path):
        from leafwave.learning import export
        from leafwave.learning.training import Recipe, train
        from leafwave.study.leafnet.training import train_leafnet

        short = ROUNDS["grey"][0]._replace(steps=3, images=2, batch_size=1, crop_side=32)
        one, two, record = (tmp_path / name for name in ("1.onnx", "2.onnx", "r.json"))
        train_leafnet(str(one), str(record), str(tmp_path), "grey", 5, [short])
        train_leafnet(str(two), str(record), str(tmp_path), "grey", 5, [short, short])
        expected = train(Recipe(1, False, 6, **short._asdict()), start=export.load(one))
        for name, weight in export.load(two).state_dict().items():
            assert weight.equal(expected.state_dict()[name].half().float())
        assert [run["seed"] for run in json.loads(record.read_text())["earlier_rounds"]] == [5]

    def test_fine_tuning_learns_the_measured_noise(self, tmp_path, camera):
        from leafwave.study.config.sources import image_file
        from leafwave.study.leafnet.training import train_leafnet

        sample = draw("striped", (128, 256), 3, np.random.default_rng(1))
        np.save(tmp_path / "dark.npy", sample + 100)
        model, record, dark = (str(tmp_path / name) for name in ("m.onnx", "r.json", "dark.npy"))
        rounds = Settings(noise_sample=dark, fine_tune_steps=40).rounds
        train_leafnet(model, record, str(tmp_path), "grey", 0, rounds, image_file(Path(dark)))
        image = noisy(camera, 20, "striped")
        tuned, shipped = (leafwave.denoise(image, "leafnet", 20, model=m) for m in (model, None))
        assert psnr(camera, tuned) > psnr(camera, shipped) + 2

    def test_a_foreign_onnx_model_is_refused(self, tmp_path, camera):
        import onnx

        model = onnx.load(shipped_model("grey"))
        del model.metadata_props[:]
        onnx.save(model, tmp_path / "other.onnx")
        with pytest.raises(InputError, match="not a leafnet model"):
            leafwave.denoise(camera, "leafnet", 10, model=tmp_path / "other.onnx")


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
    figure, copy = [str(tmp_path / "figure.png")], str(tmp_path / "table.csv")
    plot_leafnet_ablation(str(findings), figure, copy, table, shipped=False)
    for figure in ("own table", "gain 1.50 dB", "blur (+0.40 dB)", "at most 0.20 dB", "by 0.03 dB"):
        assert figure in findings.read_text()
