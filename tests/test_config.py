import inspect
import os
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

from leafwave import InputError
from leafwave.denoisers.catalog import CATALOG
from leafwave.study.benchmark.preparation import prepare_image
from leafwave.study.config.loading import parse_config, read_config
from leafwave.study.config.plan import Study
from leafwave.study.engine.store import load_arrays
from tests.project import ROOT


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    for shade, name in enumerate(["a.png", "A.tif", "Lena_512.png", "helena.png"]):
        Image.new("L", (8, 8), shade).save(name)
    return lambda **values: Study({"benchmarks": []} | values, ROOT / "data/free")


def test_the_shipped_config_states_the_defaults():
    assert parse_config(read_config([ROOT / "config.yaml"])) == parse_config({})


def test_numbers_may_arrive_as_text_alone_or_twice():
    config = parse_config(
        {"sigmas": ["15", "5", 5.0], "laparra2008": {"C": "1e3"}, "experiments": None}
    )
    assert (config.sigmas, config.laparra2008.C) == ([5, 15], [1000])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"sigma": [10]}, "sigma: unknown key; did you mean sigmas?"),
        ({"laparra2008": {"width": 1}}, "laparra2008.width: unknown key; did you mean widths?"),
        (
            {"images": [{"path": "a.png", "corp": "none"}]},
            "images[0].corp: unknown key; did you mean crop?",
        ),
        ({"sigmas": [10, -5]}, "sigmas[1]: should be greater than 0, not -5"),
        ({"sigmas": "10, 20"}, "sigmas[0]: should be a valid number"),
        ({"repeats": True}, "repeats: should be a number"),
        ({"images": []}, "images: "),
        ({"images": ["photos/b.png"]}, "images[0]: no file or folder photos/b.png"),
        ({"images": ["barbra"]}, "did you mean 'barbara'?"),
        ({"images": ["empty"]}, "holds no images"),
        ({"images": ["a.png", "A.tif"]}, "images[1]: a.png and A.tif are both named"),
        ({"images": [{"path": "a.png", "crop": [1, 2]}]}, "crop should be none, centre or"),
        ({"methods": ["hard", "gms"]}, "methods[1]: unknown method 'gms'; did you mean 'gsm'?"),
        ({"methods": ["mine.py:f"]}, "methods[0]: no file mine.py"),
        ({"methods": ["numpy:nothing"]}, "has no function 'nothing'"),
        ({"methods": [{"name": "gsm", "function": "numpy:add"}]}, "two methods are named 'gsm'"),
        ({"experiments": {"noises": ["stripes"]}}, "did you mean 'striped'?"),
        ({"methods": [{"name": "Noisy", "function": "numpy:add"}]}, "names the noisy input"),
        ({"methods": [{"name": "x", "method": "soft", "options": {"level": 2}}]}, "no option"),
        ({"methods": [{"method": "soft", "options": {"sigma": 2}}]}, "drop that option"),
        ({"methods": [{"name": "x", "method": "soft"}, {"name": "x", "method": "hard"}]}, "two"),
        ({"laparra2008": {"wavelet": "bior2.2"}}, "laparra2008.wavelet: "),
        ({"images": ["cc15"]}, "holds real pairs; use a benchmark"),
        ({"benchmarks": [{"images": "a.png"}]}, "benchmarks[0].name: this is needed"),
        ({"benchmarks": [{"name": "b", "color": False}]}, "did you mean colour?"),
        ({"benchmarks": [{"name": "b"}, {"name": "B"}]}, "two are named 'B'"),
        ({"benchmarks": [{"name": "b", "noisy": "a.png"}]}, "both noisy and clean"),
        ({"benchmarks": [{"name": "b", "images": ["fmd", "camera"]}]}, "of their own"),
        ({"benchmarks": [{"name": "b", "images": "fmd", "sigmas": 5}]}, "drop sigmas"),
        ({"benchmarks": [{"name": "b", "images": "set13"}]}, "did you mean 'set12'?"),
    ],
)
def test_a_fault_gets_one_line_with_its_key(study, values, message):
    with pytest.raises(InputError) as raised:
        study(**values)
    assert message in str(raised.value)
    assert str(raised.value).startswith("config ") and "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"images: [camera]\nseed: 1\nimages: [coffee]\n", "images: given again on line 3"),
        (b"seed: 1\nimages:\n\t- camera\n", r"line 3: found character '\\t'"),
        ("seed: 1".encode("utf-16"), "save it as UTF-8"),
        (b"- camera\n", "of the form `key: value`"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "config.yaml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_config([tmp_path / "config.yaml"])


def test_lena_is_never_chosen_for_display(study):
    plan = study(images=["lena", "Lena_512.png", "helena.png", {"path": "a.png", "name": "lenna"}])
    assert plan.displayed == ["helena"]
    assert study(images=["lena"]).showcase == "camera"


def test_any_image_can_be_kept_out_of_pictures(study):
    plan = study(images=["set12", {"path": "camera", "show": False}])
    assert len(plan.images) == 13 and set(plan.images) - set(plan.displayed) == {"08", "camera"}
    with pytest.raises(InputError, match="photograph: camera is never displayed"):
        plan.pictured_image("gousseau2005.photograph", "camera")
    assert study(images=[{"path": "camera", "show": False}]).showcase == "astronaut"


def typed(text, *assignments):
    Path("config.yaml").write_text(text, "utf-8")
    return Study(read_config(["config.yaml"], assignments), ROOT / "data/free")


@pytest.mark.parametrize("name", ["007", "1.10", "2024_01_15", "2024-01-15", "12:30", "no", "1e3"])
def test_names_and_folders_are_read_as_typed(study, name):
    Path(name).mkdir()
    Image.new("L", (8, 8)).save(f"{name}/x.png")
    plan = typed(f"images:\n- {name}\n- {{path: a.png, name: {name} }}\nsigmas: [010, 020]")
    assert {plan.sources[key].name for key in plan.images} == {name, "x"}
    assert plan.sigmas == [10, 20]
    assert typed("", f"images={name}", "seed=010").images == ["x"]


@pytest.mark.parametrize("through", ["file", "command"])
def test_options_are_numbers_only_where_they_look_it(study, through):
    options = "{a: 010, b: 1e-3, c: '5', d: true, e: 2024-01-15, f: [1, null], g: 1_0}"
    methods = f"[{{function: 'numpy:add', options: {options}}}]"
    plan = typed(f"methods: {methods}") if through == "file" else typed("", f"methods={methods}")
    expected = {"a": 10, "b": 0.001, "c": "5", "d": True, "e": "2024-01-15", "f": [1, None]}
    assert repr(plan.methods[0].options) == repr(expected | {"g": "1_0"})


@pytest.mark.parametrize("text", ["", "# all commented out\n", "\ufeff---\n"])
def test_an_empty_config_gives_the_defaults(study, text):
    assert typed(text).config == parse_config({})


def test_a_file_name_in_latin_1_is_read(study):
    Path("old").mkdir()
    Image.new("L", (8, 8)).save(os.fsdecode(b"old/caf\xe9.png"))
    assert prepared(study, "old").about["name"] == "café"


def test_a_method_with_options_never_passes_for_the_plain_one(study):
    plan = study(methods=["soft", {"name": "soft", "options": {"threshold": 2}}])
    assert [method.name for method in plan.methods] == ["soft", "soft (threshold=2)"]


def test_the_protocol_names_every_option_of_the_papers_methods(study):
    plan = study()
    for method in plan.methods[:6]:
        entry = CATALOG[method.name]
        arguments = inspect.signature(entry.load(entry.function)).parameters.values()
        options = {a.name for a in arguments if a.kind is a.KEYWORD_ONLY} - {"observer", "memory"}
        named = plan.config.laparra2008.protocol(method).options
        assert set(named) == options | {"data_range", "boundary"}


def prepared(study, entry):
    plan = study(images=[entry])
    prepare_image(plan.sources[plan.images[0]], True, "prepared.npz")
    return load_arrays("prepared.npz")


@pytest.mark.parametrize(
    ("encode", "words"),
    [
        (lambda g: g.astype(np.uint8), "0..255 as stored"),
        (lambda g: (g * 257).astype(np.uint16), "0..65535 scaled"),
        (lambda g: np.rint(g * 4095 / 255).astype(np.uint16), "0..4095 scaled"),
        (lambda g: (g / 255).astype(np.float32), "0..1 scaled"),
        (lambda g: g * 40 - 3000, "-3000..7200 scaled"),
        (lambda g: np.dstack([g] * 3).astype(np.uint8), "luminance"),
    ],
)
def test_every_encoding_gives_the_same_grey_crop(study, encode, words, rng):
    grey = rng.integers(0, 256, (300, 400)).astype(float)
    tifffile.imwrite("image.tif", encode(grey))
    image = prepared(study, "image.tif")
    assert image["crop"] == pytest.approx(grey[22:278, 72:328], abs=0.04)
    assert words in image.about["description"]
    assert "rows 22-277, columns 72-327" in image.about["description"]


def test_an_entry_chooses_its_crop(study):
    assert prepared(study, {"name": "coffee", "crop": "none"})["crop"].shape == (400, 600)
    with pytest.raises(InputError, match="does not fit"):
        prepared(study, {"name": "coffee", "crop": [300, 0, 200, 200]})
