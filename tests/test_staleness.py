"""What each job's hashes cover, and what they leave out."""

import sys
from pathlib import Path

import pytest

from leafwave.denoisers.catalog import CATALOG
from leafwave.study import PACKAGE
from leafwave.study.config.methods import Methods
from leafwave.study.config.schema import MethodEntry
from leafwave.study.engine import staleness


def sources(*modules):
    return {path.relative_to(PACKAGE).as_posix() for path in staleness.package_files(*modules)}


def test_a_job_depends_on_indirect_modules_and_data():
    assert {"svr/active_set.py", "simd.py", "transforms/steerable.py"} <= sources("denoisers.svm")
    assert "transforms/undecimated.py" in sources("denoisers.thresholding")
    assert "leaves/marginals.npz" in sources("denoisers.sdl_posterior")
    assert "report/templates/viewer.js" in sources("study.overview.page")
    assert "leaves/outlines.py" in sources("study.leafnet.training")
    weights = {path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.onnx")}
    assert weights <= sources("api", *(f"denoisers.{m.module}" for m in CATALOG.values()))


@pytest.mark.parametrize(
    "modules",
    [
        ("study.laparra2008.trials", "denoisers.svm"),
        ("study.benchmark.batches", "denoisers.svm"),
        ("study.benchmark.preparation", "images.png"),
        ("study.ablation",),
        ("study.leafnet.training",),
    ],
)
def test_slow_jobs_depend_on_no_claim_figure_setting_or_other_format(modules):
    words = "claims", "figure", "report/", "config/", "settings", "jpeg", "verdicts", "gsm"
    assert not [name for name in sources(*modules) if any(word in name for word in words)]


def test_imports_point_down_the_layout():
    layers = "cli", "study", "report", "api measure sdl", "adapt"
    layers += ("denoisers learning svr leaves transforms noise images",)
    depth = {name: index for index, names in enumerate(layers) for name in names.split()}
    for file in PACKAGE.rglob("*.py"):
        own = depth.get(file.relative_to(PACKAGE).parts[0].removesuffix(".py"), len(layers))
        for name in staleness.imported_names(file):
            if name.startswith("leafwave.") and file.name != "__main__.py":
                assert depth.get(name.split(".")[1], len(layers)) >= own, (file, name)


@pytest.fixture
def codes(tmp_path, monkeypatch):
    """Write files, and get the hashes that a new run would give these methods."""
    monkeypatch.chdir(tmp_path)

    def hashes(files, *entries):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        for function in vars(staleness).values():
            getattr(function, "cache_clear", lambda: None)()
        methods = Methods()
        return [methods.find(MethodEntry.model_validate(entry)).code for entry in entries]

    return hashes


def test_files_of_one_name_in_two_folders_are_told_apart(codes):
    files = {f"{v}/model.py": f"from helper import {v}\ndef f(y, s): return y" for v in ("a", "b")}
    files |= {"a/helper.py": "a = 1", "b/helper.py": "b = 1"}
    entries = [{"name": v, "function": f"{v}/model.py:f"} for v in ("a", "b")]
    path = list(sys.path)
    first = codes(files, *entries)
    for edit in ({"b/helper.py": "b = 2"}, {"b/model.py": "def f(y, s): return 2 * y"}):
        second = codes(files | edit, *entries)
        assert second[0] == first[0] and second[1] != first[1]
    assert sys.path == path and not {"model", "helper"} & sys.modules.keys()


@pytest.mark.parametrize(
    ("body", "edited"),
    [
        ("def f(y, s):\n\timport helper", "helper.py"),
        ("def f(y, s): x = 1; from lib import deep", "lib/deep.py"),
        ("def f(y, s):\n  from lib.deep \\\n import K", "lib/deeper.py"),
        ("import importlib\nimportlib.import_module('hel' + 'per')\nf = print", "helper.py"),
        ("import sys\nsys.path.append('lib')\ndef f(y, s): import deeper", "lib/deeper.py"),
        ("def f(y, s): open('lib/my weights.bin')", "lib/my weights.bin"),
    ],
)
def test_a_function_depends_on_what_it_imports_or_names(codes, body, edited):
    files = {"mine.py": body, "helper.py": "", "lib/my weights.bin": "", "other.py": ""}
    files |= {"lib/deep.py": "from .deeper import K", "lib/deeper.py": "K = 1"}
    before = codes(files, "mine.py:f")
    assert codes({"other.py": "K = 2"}, "mine.py:f") == before
    assert codes({edited: "K = 2"}, "mine.py:f") != before


@pytest.mark.parametrize("value", ["w/a.bin", "w", [{"deep": "w/a.bin"}], "ABSOLUTE"])
def test_a_method_depends_on_the_files_that_its_options_name(codes, value, tmp_path):
    value = str(tmp_path / "w/a.bin") if value == "ABSOLUTE" else value
    entry = {"function": "numpy:add", "options": {"weights": value, "dot": ".", "long": "x" * 999}}
    before = codes({"w/a.bin": "1"}, entry)
    assert codes({"b.bin": "2"}, entry) == before != codes({"w/a.bin": "2"}, entry)
