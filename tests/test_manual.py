"""The notebooks, the table of equations and the citation agree with the package."""

import ast
import re
from pkgutil import resolve_name

import nbformat
import pytest
import yaml

import leafwave
from notebooks.refresh import NOTEBOOKS, executed
from tests.project import ROOT
from tests.test_docstrings import PUBLIC

EQUATIONS = {"gousseau2005": 10, "laparra2008": 2}


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def printed_numbers(notebook):
    text = " ".join(output.get("text", "") for output in outputs(notebook))
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", text)]


@pytest.mark.parametrize("paper", EQUATIONS)
def test_a_notebook_runs_and_prints_what_was_saved(paper):
    """If the numbers moved, run `make notebooks`, and check that the prose still holds."""
    path = ROOT / f"notebooks/{paper}.ipynb"
    saved, fresh = nbformat.read(path, as_version=4), executed(path)
    assert printed_numbers(fresh) == pytest.approx(printed_numbers(saved), rel=0.02, abs=0.011)
    figures = [sum("image/png" in o.get("data", {}) for o in outputs(n)) for n in (saved, fresh)]
    assert figures[0] == figures[1] > 0
    assert all(output.get("name") != "stderr" for output in outputs(saved))
    assert path.stat().st_size < 2**20


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_uses_only_public_functions(path):
    cells = nbformat.read(path, as_version=4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for node in ast.walk(ast.parse(code)):
        assert not (isinstance(node, ast.ImportFrom) and node.module.startswith("leafwave."))
    used = re.findall(r"\b(?:leafwave\.|(?=sdl\.|svr\.))([\w.]+)", code)
    assert used and {f"leafwave.{name}" for name in used} <= set(PUBLIC)


@pytest.mark.parametrize("paper", EQUATIONS)
def test_each_equation_has_a_public_function_and_a_figure(paper):
    page = (ROOT / "docs/methods.md").read_text("utf-8")
    table = re.search(rf"`results/{paper}/` \|\n.*\n((?:\|.*\n)+)", page)[1]
    rules = (ROOT / f"workflow/rules/{paper}.smk").read_text("utf-8")
    numbers = []
    for row in table.splitlines():
        equations, _, functions, figures = row.split("|")[1:-1]
        numbers += map(int, re.findall(r"\d+", equations))
        names, stems = re.findall(r"`(leafwave\.\S+)`", functions), re.findall(r"`(\w+)\.", figures)
        assert names and stems
        for name in names:
            assert callable(resolve_name(name)) and {name, name.rpartition(".")[0]} & set(PUBLIC)
        assert all(f"{paper}/{stem}" in rules for stem in stems)
    assert numbers == list(range(1, EQUATIONS[paper] + 1))


def test_the_citation_is_of_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == leafwave.__version__
