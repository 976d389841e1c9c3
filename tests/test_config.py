import numpy as np
import pytest
import tifffile
import yaml
from PIL import Image

from leafwave import InputError
from leafwave.denoisers.catalog import CATALOG
from leafwave.noise import KINDS
from leafwave.study.config import Config, parse_config
from leafwave.study.plan import NOISES, Study
from leafwave.study.preparation import prepare_image
from leafwave.study.staleness import PACKAGE, dependencies
from leafwave.study.store import load_arrays
from leafwave.svr.search import PENALTIES, TAUS, WIDTHS
from tests.project import ROOT


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    for name in ("a.png", "A.tif", "Lena_512.png", "helena.png"):
        Image.new("L", (8, 8)).save(name)
    return lambda **values: Study(values, ROOT / "data/free")


def test_the_shipped_config_states_the_defaults():
    defaults = Config()
    assert parse_config(yaml.safe_load((ROOT / "config.yaml").read_bytes())) == defaults
    grid = defaults.laparra2008
    assert (grid.taus, grid.widths, grid.C) == (list(TAUS), list(WIDTHS), list(PENALTIES))
    assert set(NOISES) > set(KINDS)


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
        ({"gousseau2005": {"photograph": "lena"}}, "never displayed"),
        ({"leafnet": {"noise_sample": "dark.tif"}}, "leafnet.noise_sample: no file dark.tif"),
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
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "config.yaml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        parse_config({}, [tmp_path / "config.yaml"])


def test_lena_is_never_chosen_for_display(study):
    plan = study(images=["lena", "Lena_512.png", "helena.png", {"path": "a.png", "name": "lenna"}])
    assert plan.displayed == ["helena"]
    assert study(images=["lena"]).showcase == "camera"


def test_only_missing_paper_images_are_downloaded(study, tmp_path):
    (tmp_path / "data").mkdir()
    Image.new("L", (512, 512)).save("data/boats.png")
    plan = study()
    assert plan.downloads == ["barbara", "lena"]
    assert plan.sources["boats"].as_params()["unpinned"]


def prepared(study, entry):
    plan = study(images=[entry])
    prepare_image(plan.sources[plan.images[0]].as_params(), "prepared.npz")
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
    assert words in image["about"]["description"]
    assert "rows 22-277, columns 72-327" in image["about"]["description"]


def test_an_entry_chooses_its_crop(study):
    assert prepared(study, {"name": "coffee", "crop": "none"})["crop"].shape == (400, 600)
    with pytest.raises(InputError, match="does not fit"):
        prepared(study, {"name": "coffee", "crop": [300, 0, 200, 200]})


def sources(*modules):
    found = dependencies([PACKAGE / f"{name}.py" for name in modules], PACKAGE.parent, "leafwave")
    return {path.relative_to(PACKAGE).as_posix() for path in found}


def test_a_job_depends_on_indirect_modules_and_data_but_on_no_other_family():
    assert {"svr/active_set.py", "simd.py", "transforms/steerable.py"} <= sources("denoisers/svm")
    assert "transforms/undecimated.py" in sources("denoisers/thresholding")
    assert "denoisers/weights/leafnet.onnx" in sources("denoisers/leafnet")
    assert "leaves/marginals.npz" in sources("denoisers/sdl_posterior")
    assert "report/templates/viewer.js" in sources("report/page")
    families = {f"denoisers/{method.module}.py" for method in CATALOG.values()}
    for family in families:
        found = sources("study/trials", family.removesuffix(".py"))
        assert found & families == {family}
        assert not any(name.startswith("report/") for name in found)
