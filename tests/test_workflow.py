"""The whole workflow on the small config, with an awkward image and a user's denoiser."""

import hashlib
import json
import os
import re
import shutil
import subprocess
from html import escape

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.ndimage import median_filter

from leafwave.metrics import rmse
from leafwave.study.benchmark.copies import load_copies
from tests.project import ROOT, Project, compile_latex

pytestmark = pytest.mark.xdist_group("workflow")

AWKWARD = "my {photo} <b>50%_$x^$ é.v2"
MEDIAN = """
from scipy.ndimage import median_filter

def median(noisy, sigma, size):
    return median_filter(noisy, size)
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("a study"))
    photos = project.folder / "my photos"
    photos.mkdir()
    coffee = Image.open(ROOT / "data/free/coffee.png")
    coffee.crop((200, 100, 251, 137)).save(photos / f"{AWKWARD}.PNG")
    coffee.crop((0, 0, 9, 5)).save(photos / "lena.png")
    (project.folder / "mine.py").write_text(MEDIAN)
    np.save(project.folder / "dark frame.npy", np.random.default_rng(0).laplace(100, 3, (64, 64)))
    mine = {"name": "my median", "function": "mine.py:median", "options": {"size": 3}}
    project.configure(
        images=[*project.config["images"], "my photos"],
        methods=[mine, "svm", "hard", "soft", "bayes-gauss", "bayes-laplace", "gsm", "leafnet"],
        benchmarks=[{"name": "=写真", "images": ["my photos"], "methods": ["my median", "soft"]}],
        experiments={
            "free_images": ["brick"],
            "images": ["camera"],
            "noises": ["dark frame.npy", "poisson-gaussian"],
        },
    )
    project.output = project.run()
    return project


def test_every_result_is_there_and_a_second_run_does_nothing(project):
    figures = [f"gousseau2005/figure{n}" for n in range(1, 6)]
    figures += [f"laparra2008/figure{n}" for n in range(1, 4)]
    figures += ["gousseau2005/steadiness", "gousseau2005/regularity", "laparra2008/information"]
    beyond = "bias marginals svm_ablation other_noise quality_time leafnet_ablation"
    for stem in [*figures, "sensitivity/panel", *(f"beyond/{name}" for name in beyond.split())]:
        assert np.asarray(Image.open(project.results / f"{stem}.png")).std() > 10
        assert (project.results / f"{stem}.pdf").read_bytes().startswith(b"%PDF")
    assert "Nothing to be done" in project.run()


def test_table_2_is_the_mean_of_trials_on_one_noisy_image(project):
    table = pd.read_csv(project.results / "laparra2008/table2.csv")
    assert list(table)[:5] == ["image", "method", "sigma", "ssim", "rmse"]
    assert len(table) == 3 * 8 and table["paper_rmse"].isna().all()
    errors = table.set_index(["image", "method"])["rmse"]
    copies = load_copies(str(project.results / "noise/camera.npz"), 20)
    by_hand = np.mean([rmse(copies.clean, median_filter(copies.noisy(r), 3)) for r in range(2)])
    assert errors["camera", "my median"] == pytest.approx(by_hand)
    assert errors["camera", "gsm"] < errors["camera", "hard"] < 20
    chosen = pd.read_csv(project.results / "metrics.csv").query("method == 'svm'")
    assert chosen["tau"].isin([1, 1.4, 2]).all()
    assert (chosen["rmse"] >= chosen["oracle_rmse"] - 1e-6).all()


def test_the_manifest_names_what_the_run_was_made_from(project):
    def sha256(path):
        return hashlib.sha256(path.read_bytes()).hexdigest()

    manifest = json.loads((project.results / "manifest.json").read_bytes())
    assert manifest["versions"]["numpy"] == np.__version__
    assert manifest["config"]["laparra2008"]["taus"] == [1, 1.4, 2]
    assert manifest["user_files"] == {"mine.py": sha256(project.folder / "mine.py")}
    for image in [*manifest["images"].values(), *manifest["other_images"].values()]:
        assert image["sha256"] == sha256(project.folder / image["path"])
    assert {sha256(file) for file in ROOT.glob("src/**/*.onnx")} < {*manifest["weights"].values()}


def test_a_long_run_starts_with_an_estimate_of_its_time(project):
    assert len(re.findall(r"^leafwave: about \d+ min of CPU time", project.output, re.M)) == 1


def test_the_tables_compile(project, tmp_path):
    files = sorted(project.results.rglob("*.tex"))
    assert [file.name for file in files] == ["table.tex", "table2.tex"]
    compile_latex("".join(file.read_text("ascii") for file in files), tmp_path)


def test_claims_are_judged_on_the_configured_and_free_images_and_not_as_the_papers(project):
    claims = pd.read_csv(project.results / "claims.csv")
    assert list(claims)[-2:] == ["scope", "fitted"] and claims["fitted"].dtype == bool
    paper, other = (rows.set_index("id") for _, rows in claims.groupby("scope", sort=False))
    assert claims["scope"].tolist() == ["paper"] * len(paper) + ["other images"] * len(other)
    assert paper["ours"].isna().all() and not other["fitted"].any()
    for claim in ["sdl-beats-hard", "flat-zones", "svm-near-gsm-400", "kld-picks-best", "small-c"]:
        assert other.loc[claim, "cases"].endswith(" of 4")
        assert other.loc[claim, "low"] < other.loc[claim, "ours"] < other.loc[claim, "high"]


def test_lena_is_never_pictured(project):
    assert "lena" in (project.results / "laparra2008/table2.md").read_text("utf-8")
    assert not [path for path in project.results.rglob("*.png") if "lena" in path.parts]
    assert '"label": "lena"' not in (project.results / "index.html").read_text("utf-8")


def test_the_page_is_self_contained_and_names_stay_text(project):
    page = (project.results / "index.html").read_text("utf-8")
    assert all(
        link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="(.{5})', page)
    )
    assert escape(AWKWARD) in page and "<b>50%" not in page
    assert "Rec. 709 luminance" in page and "Benchmark =写真" in page
    assert r"50\%\_\$x" in (project.results / "laparra2008/table2.tex").read_text("utf-8")


PROBE = """<script>
element("image").selectedIndex = 1;
element("left").selectedIndex = 0;
element("left").dispatchEvent(new Event("change"));
element("zoom").value = 4;
element("zoom").dispatchEvent(new Event("input"));
onload = () => {
  const [left, right] = sides.map((side) => element(`${side}-picture`));
  const zoom = left.getBoundingClientRect().width / left.parentElement.clientWidth;
  const broken = [...document.images].filter((image) => !image.naturalWidth).length;
  document.title = [left.naturalWidth, left.src != right.src, Math.round(zoom), broken].join(" ");
};
</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_viewer_works_in_a_browser(project, tmp_path):
    page = tmp_path / "index.html"
    page.write_text((project.results / "index.html").read_text("utf-8") + PROBE, "utf-8")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync", "dump-dom"]
    flags += ["disable-background-networking", "disable-component-update"]
    flags += [f"user-data-dir={tmp_path / 'profile'}", *["no-sandbox"] * (os.geteuid() == 0)]
    command = ["chromium", *(f"--{flag}" for flag in flags), page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    assert re.search("<title>(.*)</title>", dom)[1] == "51 true 4 0"


def test_snakemakes_report_holds_the_figures_and_captions(project):
    project.run("--report", "report.html")
    report = (project.folder / "report.html").read_text("utf-8")
    assert "figure4.png" in report and "Error against noise level" in report
