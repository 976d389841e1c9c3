"""The whole workflow on the small config, with an awkward image and a user's denoiser."""

import hashlib
import json
import re
from html import escape

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.ndimage import median_filter

from leafwave.metrics import rmse
from leafwave.study.benchmark.copies import load_copies
from tests.project import AWKWARD, ROOT, compile_latex

pytestmark = pytest.mark.xdist_group("workflow")


def test_every_result_is_there_and_a_second_run_does_nothing(study):
    figures = [f"gousseau2005/figure{n}" for n in range(1, 6)]
    figures += [f"laparra2008/figure{n}" for n in range(1, 4)]
    figures += ["gousseau2005/steadiness", "gousseau2005/regularity", "laparra2008/information"]
    figures += ["laparra2008/overview"]
    beyond = "bias marginals svm_ablation other_noise quality_time leafnet_ablation"
    for stem in [*figures, "sensitivity/panel", *(f"beyond/{name}" for name in beyond.split())]:
        assert np.asarray(Image.open(study.results / f"{stem}.png")).std() > 10
        assert (study.results / f"{stem}.pdf").read_bytes().startswith(b"%PDF")
    assert "Nothing to be done" in study.run()


def test_table_2_is_the_mean_of_trials_on_one_noisy_image(study):
    table = pd.read_csv(study.results / "laparra2008/table2.csv")
    assert list(table)[:5] == ["image", "method", "sigma", "ssim", "rmse"]
    assert len(table) == 3 * 8 and table["paper_rmse"].isna().all()
    errors = table.set_index(["image", "method"])["rmse"]
    copies = load_copies(str(study.results / "noise/camera.npz"), 20)
    by_hand = np.mean([rmse(copies.clean, median_filter(copies.noisy(r), 3)) for r in range(2)])
    assert errors["camera", "my median"] == pytest.approx(by_hand)
    assert errors["camera", "gsm"] < errors["camera", "hard"] < 20
    chosen = pd.read_csv(study.results / "metrics.csv").query("method == 'svm'")
    assert chosen["tau"].isin([1, 1.4, 2]).all()
    assert (chosen["rmse"] >= chosen["oracle_rmse"] - 1e-6).all()


def test_the_manifest_names_what_the_run_was_made_from(study):
    def sha256(path):
        return hashlib.sha256(path.read_bytes()).hexdigest()

    manifest = json.loads((study.results / "manifest.json").read_bytes())
    assert manifest["versions"]["numpy"] == np.__version__
    assert manifest["config"]["laparra2008"]["taus"] == [1, 1.4, 2]
    assert manifest["user_files"] == {"mine.py": sha256(study.folder / "mine.py")}
    for image in [*manifest["images"].values(), *manifest["other_images"].values()]:
        assert image["sha256"] == sha256(study.folder / image["path"])
    assert {sha256(file) for file in ROOT.glob("src/**/*.onnx")} < {*manifest["weights"].values()}


def test_a_long_run_starts_with_an_estimate_of_its_time(study):
    assert len(re.findall(r"^leafwave: about \d+ min of CPU time", study.output, re.M)) == 1


def test_the_tables_compile(study, tmp_path):
    files = sorted(study.results.rglob("*.tex"))
    assert [file.name for file in files] == ["table.tex", "table1.tex", "table2.tex"]
    compile_latex("".join(file.read_text("ascii") for file in files), tmp_path)


def test_claims_are_judged_on_the_configured_and_free_images_and_not_as_the_papers(study):
    claims = pd.read_csv(study.results / "claims.csv")
    assert list(claims)[-2:] == ["scope", "fitted"] and claims["fitted"].dtype == bool
    paper, other = (rows.set_index("id") for _, rows in claims.groupby("scope", sort=False))
    assert claims["scope"].tolist() == ["paper"] * len(paper) + ["other images"] * len(other)
    assert paper["ours"].isna().all() and not other["fitted"].any()
    for claim in ["sdl-beats-hard", "flat-zones", "svm-near-gsm-400", "kld-picks-best", "small-c"]:
        assert other.loc[claim, "cases"].endswith(" of 4")
        assert other.loc[claim, "low"] < other.loc[claim, "ours"] < other.loc[claim, "high"]


def test_lena_is_never_pictured(study):
    assert "lena" in (study.results / "laparra2008/table2.md").read_text("utf-8")
    assert not [path for path in study.results.rglob("*.png") if "lena" in path.parts]
    assert '"label": "lena"' not in (study.results / "index.html").read_text("utf-8")


def test_the_page_is_self_contained_and_names_stay_text(study):
    page = (study.results / "index.html").read_text("utf-8")
    assert all(
        link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="(.{5})', page)
    )
    assert escape(AWKWARD) in page and "<b>50%" not in page
    assert "Rec. 709 luminance" in page and "Benchmark =写真" in page
    assert r"50\%\_\$x" in (study.results / "laparra2008/table2.tex").read_text("utf-8")


def test_the_write_up_pictures_none_of_the_configs_images(study):
    text = (study.results / "replication.md").read_text("utf-8")
    shown = set(re.findall(r"\]\((\S+)\.png\)", text))
    assert {"gousseau2005/figure5", "laparra2008/overview"} <= shown
    assert not shown & {"laparra2008/figure1", "laparra2008/figure3"}
    assert all((study.results / f"{stem}.png").exists() for stem in shown)


def test_snakemakes_report_holds_the_figures_and_captions(study):
    study.run("--report", "report.html")
    report = (study.folder / "report.html").read_text("utf-8")
    assert "figure4.png" in report and "Error against noise level" in report
