"""Every public function and class has a numpydoc docstring, whose example runs."""

import doctest
import inspect
import re
from pkgutil import resolve_name

import numpy as np
import pytest

import leafwave
from leafwave.denoisers.catalog import CATALOG


def exported(module):
    for name in module.__all__:
        member = getattr(module, name)
        yield from exported(member) if inspect.ismodule(member) else [f"{module.__name__}.{name}"]


# The docs show these by their full paths.
PUBLIC = [
    *exported(leafwave),
    "leafwave.images.reading.read_picture",
    "leafwave.images.writing.write_picture",
    "leafwave.leaves.rich.rich_leaves",
]
# Functions return these, and users do not make them.
RESULTS = [
    "leafwave.api.Restoration",
    "leafwave.images.picture.Picture",
    "leafwave.leaves.estimation.Scaling",
    "leafwave.transforms.steerable.Pyramid",
]


def sections(member):
    summary, *parts = re.split(r"^(\w+)\n-+\n", inspect.getdoc(member), flags=re.M)
    assert summary.splitlines()[0].endswith(".")
    return dict(zip(parts[::2], parts[1::2], strict=True))


def entries(section):
    """The names that a section describes."""
    heads = re.findall(r"^\**(\w[\w, ]*)", section, re.M)
    return {name.strip() for head in heads for name in head.split(",")}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_is_whole(name):
    member = resolve_name(name)
    found = sections(member)
    if inspect.isclass(member) and issubclass(member, Exception):
        return
    signature = inspect.signature(member)
    assert entries(found["Parameters"]) == set(signature.parameters)
    assert ("Returns" in found) == (signature.return_annotation is not None)
    assert found["References"].startswith(".. [1] ")
    assert all(hasattr(member, method) for method in entries(found.get("Methods", "")))


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_names_its_attributes(name):
    member = resolve_name(name)
    found = sections(member)
    assert entries(found["Attributes"]) == set(inspect.signature(member).parameters)
    assert all(hasattr(member, method) for method in entries(found.get("Methods", "")))


@pytest.mark.parametrize("name", PUBLIC)
def test_an_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = sections(resolve_name(name))["Examples"]
    outcome = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, name, "", 0)
    )
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("name", [name for name, method in CATALOG.items() if method.installed])
def test_the_help_of_denoise_lists_a_method_with_its_options(name):
    notes = sections(leafwave.denoise)["Notes"]
    row = re.search(rf"^{name} .*(\n +.*)*", notes, re.M)[0]
    row = row.replace("(W)", re.search(r"^\(W\).*: (.*)", notes, re.M)[1])
    start = re.search(r"^Method .*", notes, re.M)[0].index("Options")
    listed = {word for line in row.splitlines() for word in re.findall(r"\w+", line[start:])}
    arguments = inspect.signature(CATALOG[name].load(CATALOG[name].function)).parameters
    options = {key for key, argument in arguments.items() if argument.kind is argument.KEYWORD_ONLY}
    assert listed == options - {"observer", "memory"}  # the study's hooks


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: leafwave.rmse(np.ones((4, 4)), np.ones(4)), "shape"),
        (lambda: leafwave.steerable_pyramid((32, 32, 3)), "two sides"),
        (lambda: leafwave.steerable_pyramid((32, 32)).analyse(np.eye(16)), "for the shape"),
        (lambda: leafwave.sdl.level_energies(np.ones((32, 32, 3))), "grey"),
        (lambda: leafwave.sdl.sdl_threshold([1], 1, 0, 0.5), "sigma"),
        (lambda: leafwave.svr.to_patches(np.ones((8, 32, 32))), "grey"),
        (lambda: leafwave.svr.Divergence(leafwave.noise.Noise(1))(np.ones((9, 9, 3))), "grey"),
    ],
)
def test_the_papers_steps_refuse_what_they_would_get_wrong(call, cause):
    with pytest.raises(leafwave.InputError, match=cause):
        call()
