"""Never stale, never half-written."""

import contextlib
import json
import os
import re
import shutil
import signal
import time

import numpy as np
import pandas as pd
import pytest
from filelock import FileLock
from PIL import Image

from tests.project import Project

TABLES = ["results/laparra2008/table2.csv", "results/gousseau2005/curves.csv"]
AGGREGATES = {"collect_metrics": 1, "tabulate_scores": 1, "collect_curves": 1}
CHAIN = ["denoise_baselines", "denoise_sdl_posterior", "sweep_oracles"]


def draw(project, name, seed):
    pixels = np.random.default_rng(seed).integers(0, 256, (6, 6), np.uint8)
    Image.fromarray(pixels).resize((48, 48)).save(project.folder / name)


def new_project(folder, **config):
    defaults = {"images": ["a.png", "b.png"], "sigmas": [10], "methods": ["hard", "sdl-posterior"]}
    project = Project(folder, **defaults | config)
    for seed, name in enumerate(["a.png", "b.png", "c.png"]):
        draw(project, name, seed)
    return project


def tables(project):
    return [(project.folder / name).read_text() for name in [*TABLES, "results/metrics.csv"]]


def test_an_edit_reruns_what_depends_on_it_and_nothing_else(tmp_path):
    project = new_project(tmp_path)
    project.use_own_source()
    project.run(*TABLES)
    before = tables(project)
    one_image = AGGREGATES | dict.fromkeys(["prepare_image", "draw_noise", *CHAIN], 1)

    project.configure(images=["b.png", "a.png"], sigmas=[10.0], methods=["sdl-posterior", "hard"])
    os.utime(tmp_path / "a.png")
    assert not project.pending(*TABLES)

    project.configure(images=["c.png", "b.png", "a.png"])
    assert project.pending(*TABLES) == one_image
    project.configure(images=["b.png", "a.png"], sigmas=[12.5, 10])
    assert project.pending(*TABLES) == AGGREGATES | dict.fromkeys(CHAIN, 2)
    project.run(*TABLES)
    for old, new in zip(before, tables(project), strict=True):
        assert set(old.splitlines()) < set(new.splitlines())

    project.configure(gousseau2005=project.config["gousseau2005"] | {"levels": 3})
    assert project.pending(*TABLES) == {"sweep_oracles": 4, "collect_curves": 1}
    project.configure(gousseau2005=project.config["gousseau2005"] | {"levels": 4})

    module = tmp_path / "src/leafwave/leaves/marginals.py"
    source = module.read_bytes()
    module.write_bytes(source + b"# edited\n")
    assert project.pending(*TABLES) == {
        "denoise_sdl_posterior": 4,
        "collect_metrics": 1,
        "tabulate_scores": 1,
    }
    module.write_bytes(source)

    for name, old, new in [
        ("denoisers/catalog.py", "CATALOG = {", 'CATALOG = {"new": Method("N", "", "gsm", "gsm"),'),
        ("images/jpeg.py", '"""', '"""Edited. '),
        ("study/laparra2008/claims.py", "SVM beats", "SVM outdoes"),
    ]:
        module = tmp_path / "src/leafwave" / name
        assert old in module.read_text()
        module.write_text(module.read_text().replace(old, new, 1))
    (tmp_path / "workflow/scripts/run_job.py").touch()
    assert not project.pending(*TABLES)

    draw(project, "a.png", 99)
    os.utime(tmp_path / "a.png", (0, 0))
    assert project.pending(*TABLES) == one_image | dict.fromkeys(CHAIN, 2)


def test_editing_a_users_denoiser_or_its_helper_reruns_it(tmp_path):
    project = new_project(tmp_path, images=["a.png"], methods=["hard", "mine:scaled"])
    (tmp_path / "mine.py").write_text("from helper import K\ndef scaled(y, sigma): return K * y")
    results = []
    for factor in (1, 2):
        (tmp_path / "helper.py").write_text(f"K = {factor}")
        output = project.run("results/metrics.csv")
        results.append((project.results / "metrics.csv").read_text())
    assert "denoise_custom" in output and "denoise_baselines" not in output
    assert results[0] != results[1]


def test_cores_order_and_kills_do_not_change_the_tables(tmp_path):
    calm = new_project(tmp_path / "calm", methods=["hard", "gsm"])
    calm.run(*TABLES, cores=1)
    rough = new_project(tmp_path / "rough", images=["b.png", "a.png"], methods=["gsm", "hard"])
    for stage in ("prepare_image", "denoise_gsm", "collect_metrics.log"):
        process = rough.start(*TABLES)
        while not (rough.results / "logs" / stage).exists():
            assert process.poll() is None, process.communicate()[0]
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        assert not (rough.folder / TABLES[0]).exists()
    rough.run(*TABLES)
    assert tables(rough) == tables(calm)


METRICS = "results/metrics.csv"


def test_a_copy_behaves_as_the_original(tmp_path):
    project = new_project(tmp_path / "study", images=["a.png"], methods=["hard"], seed=1, repeats=2)
    project.run(METRICS)
    assert not project.copy(tmp_path / "undated", "-r").pending(METRICS)
    copy = project.copy(tmp_path / "copy", "-a")
    assert not copy.pending(METRICS)
    copy.configure(seed=2, repeats=1)  # the same set of values
    copy.run(METRICS)
    assert len(pd.read_csv(copy.folder / METRICS)) == 1
    assert json.loads((copy.results / "manifest.json").read_bytes())["config"]["seed"] == 2
    assert not project.pending(METRICS)

    # Results of format 1 come with no records, and are not trusted.
    shutil.rmtree(project.results / "records")
    time.sleep(1)
    assert project.pending(METRICS)["denoise_baselines"] == 1


SLOW = """
import os, signal, time

def shifted(noisy, sigma, by):
    if by == 1:
        open(os.environ["STARTED"], "w").write(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGSTOP)
    return 0 * noisy + 50 * by
"""


def test_an_orphaned_job_cannot_overwrite_the_next_runs_result(tmp_path):
    def method(by):
        return [{"function": "slow.py:shifted", "options": {"by": by}}]

    project = new_project(tmp_path, images=["a.png"], methods=method(1), repeats=1)
    (tmp_path / "slow.py").write_text(SLOW)
    started = tmp_path / "started"
    project.environment["STARTED"] = str(started)
    first = project.start(METRICS)
    while not (started.exists() and started.read_text()):
        assert first.poll() is None, first.communicate()[0]
        time.sleep(0.01)
    first.kill()
    first.wait()
    project.configure(methods=method(2))
    project.run(METRICS)
    with contextlib.suppress(ProcessLookupError):
        os.kill(int(started.read_text()), signal.SIGCONT)
    first.communicate()  # until the orphan has closed its output
    assert np.load(project.results / "trials/custom/shifted/a/10.npz")["estimates"].mean() == 100


def names_in(folder):
    return [path.name for path in folder.iterdir()]


def test_what_the_config_drops_leaves_no_pictures_or_tables(tmp_path):
    benchmarks = [{"name": name, "images": ["a.png"], "repeats": 1} for name in ("one", "two")]
    project = new_project(tmp_path, sigmas=[10, 20], methods=["hard"], benchmarks=benchmarks)
    project.run("benchmarks", "results/denoised/a", "results/denoised/b")
    (project.results / "benchmarks/two/notes.txt").write_text("mine")
    (project.results / "beyond").mkdir()
    (project.results / "beyond/bias.png").write_text("from an earlier run")

    project.configure(benchmarks=benchmarks[:1], images=["a.png"], experiments={"beyond": False})
    project.run("benchmarks")
    assert names_in(project.results / "benchmarks/two") == ["notes.txt"]
    assert names_in(project.results / "denoised") == ["a"]
    assert not names_in(project.results / "beyond")
    project.configure(sigmas=[20])
    project.run("results/denoised/a")
    assert [path.name for path in project.results.glob("denoised/a/sigma*")] == ["sigma20"]

    trial = project.results / "trials/baselines/a/20.npz"
    trial.write_bytes(trial.read_bytes()[:500])
    output = project.run(METRICS, succeeds=False)
    assert "results/trials/baselines/a/20.npz is damaged; delete it" in output
    assert "Traceback" not in output
    trial.unlink()
    project.run(METRICS)


def test_declared_memory_follows_the_image(tmp_path):
    project = new_project(tmp_path, images=["a.png", {"path": "big.png", "crop": "none"}])
    Image.new("L", (6000, 4000)).save(tmp_path / "big.png")
    plan = project.run("-n", METRICS)
    memory = dict(re.findall(r"output: (\S+)\n(?:    .*\n)*?.*mem_mb=(\d+)", plan))
    for output in ("images/{}.npz", "noise/{}.npz", "trials/baselines/{}/10.npz"):
        small, big = (int(memory[f"results/{output.format(name)}"]) for name in ("a", "big"))
        # At the least, a job holds the image twice in double precision.
        assert small <= 1010 and big > small + 2 * 8 * 24


THIRD_PAPER = """
CHAPTERS["third"] = story("third", claims="results/third/claims.csv", evidence="results/third.json")

use rule job as judge_third with:
    output: table=CHAPTERS["third"].claims, evidence="results/third.json",
        **figure("third/figure1")
    log: log("judge_third")
    params: call("third.claims.judge", depth=STUDY.config.third.depth)
"""


def test_a_third_paper_is_one_folder_one_rule_file_and_one_include(tmp_path):
    project = new_project(tmp_path, third={"depth": 2})
    project.use_own_source()
    folder, rules = tmp_path / "src/leafwave/study/third", tmp_path / "workflow/rules"
    (folder / "captions").mkdir(parents=True)
    (folder / "captions/figure1.rst").write_text("Figure 1.")
    (folder / "story.yaml").write_text("heading: Third")
    schema = "from leafwave.study.config.schema import Section"
    (folder / "settings.py").write_text(f"{schema}\nclass Settings(Section):\n depth: int = 1")
    (folder / "claims.py").write_text("def judge(table, evidence, figure): pass")
    (rules / "third.smk").write_text(THIRD_PAPER)
    last = 'include: "verdicts.smk"'
    study = (rules / "study.smk").read_text().replace(last, f'include: "third.smk"\n{last}')
    (rules / "study.smk").write_text(study)
    plan = project.run("-n")
    assert re.search(r"rule judge_claims:\n.*results/third/claims.csv", plan)
    assert re.search(r"rule build_page:\n.*results/third/figure1.png", plan)
    # A setting that the function does not take is an error, and is not dropped.
    assert "argument 'depth'" in project.run("judge_third", succeeds=False)


def test_two_runs_cannot_share_a_folder(tmp_path):
    project = new_project(tmp_path)
    with FileLock(tmp_path / ".snakemake/leafwave.lock"):
        assert "Another run" in project.run(*TABLES, succeeds=False)
    assert not (project.results / "logs").exists()


def test_the_command_line_overrides_the_config(tmp_path):
    project = new_project(tmp_path)
    (tmp_path / "other.yaml").write_text("images: [c.png]")
    plan = project.run("-n", TABLES[0], "--configfile", "other.yaml", "--config", "sigmas=[5,15]")
    assert (
        "baselines/c/5.npz" in plan and "baselines/c/15.npz" in plan and "baselines/a/" not in plan
    )


@pytest.mark.parametrize(
    ("config", "message"),
    [({"sigmas": [-1]}, "config sigmas[0]"), ({"images": ["cut.png"]}, "leafwave: ")],
)
def test_bad_input_stops_without_a_traceback(tmp_path, config, message):
    project = new_project(tmp_path, **config)
    (tmp_path / "cut.png").write_bytes((tmp_path / "a.png").read_bytes()[:200])
    output = project.run(TABLES[0], succeeds=False)
    assert message in output and "Traceback" not in output
