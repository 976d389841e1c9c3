"""Benchmarks, against the same calls and scores made by hand."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tifffile
from PIL import Image
from scipy.ndimage import uniform_filter
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

import leafwave
from leafwave import InputError
from leafwave.report.tables import as_markdown
from leafwave.study.benchmark import download
from leafwave.study.benchmark.copies import noisy_copy
from leafwave.study.benchmark.datasets import DATASETS, Pinned, pinned_files
from leafwave.study.benchmark.images import read_scene
from leafwave.study.benchmark.scores import summarise
from leafwave.study.benchmark.tables import benchmark_tables
from leafwave.study.config import sources
from leafwave.study.config.plan import Study
from tests.project import ROOT, Project

MINE = """
from scipy.ndimage import uniform_filter

def blur(noisy, sigma, told):
    assert (sigma is not None) == told
    return 1.2 * uniform_filter(noisy, 3, axes=(0, 1))
"""


def own(told):
    return {"name": f"blur {told}", "function": "mine.py:blur", "options": {"told": told}}


@pytest.fixture(scope="module")
def crops(astronaut):
    return {"007": astronaut[20:320:6, 100:370:5], "=1+1": astronaut[200:250, 30:330]}


@pytest.fixture(scope="module")
def project(tmp_path_factory, crops):
    project = Project(tmp_path_factory.mktemp("benchmarks"))
    rng = np.random.default_rng(0)
    for folder in ("my photos", "raw", "averaged"):
        (project.folder / folder).mkdir()
    for name, crop in crops.items():
        Image.fromarray(crop.astype(np.uint8)).save(project.folder / f"my photos/{name}.png")
        # The average fits 10 bits, but the noise needs 12.
        counts = 4 * crop[..., 0]
        np.save(project.folder / f"averaged/{name}.npy", counts)
        tifffile.imwrite(project.folder / f"raw/{name}.tif", rng.poisson(counts).astype(np.uint16))
    (project.folder / "mine.py").write_text(MINE)
    project.configure(
        images=[{"path": "my photos", "crop": [0, 0, 16, 16]}],
        sigmas=[15, 40],
        methods=[own(True), {"name": "soft-ti", "method": "soft", "options": {"levels": 2}}],
        benchmarks=[
            {"name": "colour"},
            {"name": "grey", "colour": False, "sigmas": [25], "repeats": 1, "methods": ["soft-ti"]},
            {"name": "lab", "noisy": "raw", "clean": "averaged", "methods": ["soft", own(False)]},
        ],
    )
    project.run("benchmarks")
    return project


def scores_of(project, name):
    rows = pd.read_csv(project.results / f"benchmarks/{name}/scores.csv", dtype={"image": str})
    assert list(rows) == ["image", "method", "sigma", "repeat", "psnr", "ssim", "rmse"]
    return rows


def by_hand(clean, estimate):
    estimate = estimate.clip(0, 255)
    window = {"gaussian_weights": True, "sigma": 1.5, "use_sample_covariance": False}
    axis = -1 if clean.ndim == 3 else None
    return pytest.approx(
        [
            peak_signal_noise_ratio(clean, estimate, data_range=255),
            structural_similarity(clean, estimate, data_range=255, channel_axis=axis, **window),
        ]
    )


@pytest.mark.xdist_group("benchmarks")
class TestThroughTheWorkflow:
    def test_the_target_makes_the_benchmarks_and_nothing_else(self, project):
        made = {path.name for path in project.results.iterdir()}
        assert made == {"benchmarks", "illustrations", "logs", "manifest.json", "records", "trials"}
        for name in ("colour", "grey", "lab"):
            files = {path.name for path in (project.results / "benchmarks" / name).iterdir()}
            assert files == {"scores.csv", "summary.csv", "table.md", "table.tex"} | {
                "plot.png",
                "plot.pdf",
            }
        assert not project.pending("benchmarks")

    def test_colour_is_scored_whole_and_clipped_with_the_methods_defaults(self, project, crops):
        rows = scores_of(project, "colour")
        assert len(rows) == 2 * 2 * 2 * 2
        for row in rows.itertuples():
            name = row.image.removeprefix("'")
            noisy = noisy_copy(crops[name], row.sigma, 0, name, row.repeat)
            blurred = 1.2 * uniform_filter(noisy, 3, axes=(0, 1))
            soft = leafwave.denoise(noisy, "soft", row.sigma, levels=2)
            estimate = soft if row.method == "soft-ti" else blurred
            assert [row.psnr, row.ssim] == by_hand(crops[name], estimate)
        summary = pd.read_csv(project.results / "benchmarks/colour/summary.csv")
        means = rows.groupby(["sigma", "method"])["psnr"].mean()
        assert summary["psnr"].tolist() == pytest.approx(means.tolist())
        table = (project.results / "benchmarks/colour/table.md").read_text("utf-8")
        assert f"**{means[15].max():.2f}**" in table
        assert "Region: whole image. Channels: RGB." in table

    def test_grey_is_the_luminance(self, project, crops):
        row = next(scores_of(project, "grey").itertuples())
        clean = crops["007"] @ [0.2125, 0.7154, 0.0721]
        estimate = leafwave.denoise(noisy_copy(clean, 25, 0, "007", 0), "soft", 25, levels=2)
        assert [row.psnr, row.ssim] == by_hand(clean, estimate)
        assert "Channels: grey" in (project.results / "benchmarks/grey/table.md").read_text("utf-8")

    def test_a_real_pair_shares_one_scale_and_gets_no_sigma(self, project, crops):
        rows = scores_of(project, "lab")
        assert len(rows) == 4 and rows["sigma"].isna().all()
        row = next(rows.itertuples())
        noisy = tifffile.imread(project.folder / "raw/007.tif") * (255 / 4095)
        clean = 4 * crops["007"][..., 0] * (255 / 4095)
        assert [row.psnr, row.ssim] == by_hand(clean, leafwave.denoise(noisy, "soft"))


@pytest.fixture
def benchmark(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def planned(**entry):
        values = {"benchmarks": [{"name": "b", "methods": ["gsm"], **entry}]}
        return Study(values, ROOT / "data/free").benchmarks["b"]

    return planned


def fill(folder, names):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in names:
        Image.new("L", (8, 8)).save(f"{folder}/{name}.png")


def test_a_new_image_changes_the_jobs_of_few_others(benchmark):
    fill("set", range(68))
    before = benchmark(images="set").batches
    assert sorted(s.name for b in before.values() for s in b.sources) == sorted(map(str, range(68)))
    assert len(before) < 20
    for name in "abcdefghij":
        fill(name, [name])
        after = benchmark(images=["set", name]).batches
        redone = [s for key, b in after.items() if before.get(key) != b for s in b.sources]
        assert 1 <= len(redone) <= 9
    assert len(benchmark(images="set", methods="svm", sigmas=[5, 10]).batches) == 2 * 68


def test_pairs_that_do_not_match_are_refused(benchmark, rng):
    fill("raw", "ab")
    fill("averaged", "a")
    with pytest.raises(InputError, match=r"raw/b\.png has no file of the same name in averaged"):
        benchmark(noisy="raw", clean="averaged")
    image = rng.integers(50, 200, (8, 8))
    np.save("clean.npy", image)
    for noisy, message in [(image * 257, "not on one scale"), (image[1:], "7x8 and 8x8")]:
        np.save("noisy.npy", noisy)
        with pytest.raises(InputError, match=message):
            read_scene(benchmark(noisy="noisy.npy", clean="clean.npy").sources[0], True)


def test_a_microscopes_channels_are_kept_and_alpha_is_not(benchmark, rng):
    stains = rng.integers(0, 4096, (3, 2, 12, 14), np.uint16)
    tifffile.imwrite("stains.tif", stains, imagej=True, metadata={"axes": "ZCYX"})
    Image.new("RGBA", (9, 9), (1, 2, 3, 4)).save("alpha.png")
    alpha, scene = (
        read_scene(s, True) for s in benchmark(images=["stains.tif", "alpha.png"]).sources
    )
    assert scene.clean == pytest.approx(np.moveaxis(stains[0], 0, -1) / 4095 * 255)
    assert (scene.channels, scene.region) == ("2 channels", "whole, first of 3 pages")
    assert alpha.clean.shape == (9, 9, 3)


def table_of(planned, sigma, channels):
    names = [source.name for source in planned.sources]
    rows = pd.DataFrame({"image": names, "method": "gsm", "sigma": sigma, "cpu_seconds": 1.0})
    facts = {"region": "whole", "channels": channels, "scale": "0..255 as stored"}
    facts = {key: dict.fromkeys(names, text) for key, text in facts.items()}
    (table,) = benchmark_tables(
        "b",
        summarise(rows.assign(psnr=30.0, ssim=0.9, rmse=8.0)),
        facts | {"noisy_psnr": [20.0], "repeats": 1},
        {"gsm": "GSM"},
        planned.credits,
        planned.whole_set,
    )
    return as_markdown(table) + table.note


def test_published_rows_join_only_the_whole_set_as_published(benchmark):
    assert "| FFDNet (published) | 30.43 |" in table_of(benchmark(images="set12"), 25, "grey")
    cameras = table_of(benchmark(images="cc15"), np.nan, "RGB")
    assert "| DMID-d (published) | 37.99 |" in cameras and "non-commercial" in cameras
    assert "(published)" not in table_of(benchmark(images="set12"), 20, "grey")
    assert "(published)" not in table_of(benchmark(images=["set12", "camera"]), 25, "grey")
    assert "(published)" not in table_of(benchmark(images="kodak24"), 25, "grey by luminance")
    fill("data/set12", ["01", "02"])
    part = table_of(benchmark(images="set12"), 25, "grey")
    assert "(published)" not in part and "not the pinned copy" in part


def test_every_named_set_is_pinned_whole(benchmark):
    counts = {name: len(benchmark(images=name).sources) for name in DATASETS}
    assert list(counts.values()) == [12, 68, 68, 24, 18, 15, 100, 48]
    assert all(pin.url.startswith("https://") for name in DATASETS for pin in pinned_files(name))


@pytest.fixture
def served(tmp_path, monkeypatch):
    """Two pairs in place of CC15, on loopback."""
    folder = tmp_path / "server"
    folder.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    pins = []
    for shade, (image, role) in enumerate((i, r) for i in "ab" for r in ("clean", "noisy")):
        file = folder / f"{image}_{role}.PNG"
        Image.new("L", (8, 8), 100 + shade).save(file)
        url = f"http://127.0.0.1:{server.server_port}/{file.name}"
        pins.append(Pinned("cc15", image, role, url, hashlib.sha256(file.read_bytes()).hexdigest()))
    for module in (download, sources):
        monkeypatch.setattr(module, "pinned_files", lambda _: pins)
    monkeypatch.setattr(download, "_FIRST_PAUSE_SECONDS", 0)
    yield folder
    server.shutdown()
    server.server_close()


def test_a_download_gives_the_images_that_were_planned(served, benchmark):
    planned = benchmark(images="cc15").sources
    download.fetch_dataset("cc15", "data/cc15")
    assert benchmark(images="cc15").sources == planned
    assert read_scene(planned[1], True).noisy.mean() == 103
    shutil.rmtree("data/cc15")
    shutil.copytree(served, "data/cc15")  # as its authors lay it out
    assert repr(benchmark(images="cc15").sources) == repr(planned)


def test_the_workflow_downloads_a_set_once(served, tmp_path):
    project = Project(
        tmp_path / "study", benchmarks=[{"name": "b", "images": "cc15"}], methods="soft"
    )
    project.use_own_source()
    lines = ["\t".join(row) for row in [Pinned._fields, *download.pinned_files("cc15")]]
    (project.folder / "src/leafwave/study/benchmark/datasets.tsv").write_text("\n".join(lines))
    scores = "results/benchmarks/b/scores.csv"
    assert "fetch_dataset" in project.run(scores)
    assert pd.read_csv(project.folder / scores)["rmse"].tolist() == [1, 1]
    assert not project.pending(scores)


def test_a_failed_download_leaves_no_set_and_resumes(served, benchmark):
    last = served / "b_noisy.PNG"
    good = last.read_bytes()
    last.write_bytes(good + b"tampered")
    with pytest.raises(InputError, match=r"cc15/noisy/b\.png \(the checksum.*data/cc15/"):
        download.fetch_dataset("cc15", "data/cc15")
    assert not Path("data/cc15").exists()
    last.write_bytes(good)
    (served / "a_clean.PNG").unlink()
    download.fetch_dataset("cc15", "data/cc15")
    assert len(benchmark(images="cc15").sources) == 2
