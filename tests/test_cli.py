"""The command, used as a person would use it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

import leafwave
from leafwave.cli import init
from leafwave.denoisers.catalog import CATALOG, DEFAULT_METHOD
from leafwave.noise import KINDS

ROOT = Path(__file__).parents[1]
_rows, _columns = np.mgrid[:64, :80]
CLEAN = 60.0 + 120 * (np.hypot(_rows - 30, _columns - 35) < 20) + _columns / 4


def noisy(sigma=15, seed=0):
    return CLEAN + np.random.default_rng(seed).normal(0, sigma, CLEAN.shape)


def error(image, truth=CLEAN):
    return np.sqrt(np.mean((np.asarray(image, float) - truth) ** 2))


def save(name, seed=0):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(noisy(seed=seed).round().clip(0, 255).astype(np.uint8)).save(name)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_folder_of_16_bit_tiffs_needs_no_options(run):
    Path("photos").mkdir()
    tifffile.imwrite("photos/a.tif", (500 + 10 * noisy()).astype(np.uint16), resolution=(50, 50))
    printed = run("denoise photos/ -o clean/")
    with Image.open("clean/a.tif") as result:
        assert (result.mode, result.info["dpi"]) == ("I;16", (50, 50))
        assert error(result, 500 + 10 * CLEAN) < 150 / 2
    shown = re.search(rf"{DEFAULT_METHOD}, sigma (\S+) \(estimated\)", printed.out)
    assert float(shown[1]) == pytest.approx(150, rel=0.1)
    assert not printed.err


@pytest.mark.parametrize("layout", ["imagej", "ome", "interleaved"])
def test_microscope_channels_each_get_their_own_sigma(run, layout):
    stack = np.array([[noisy(sigma, seed) for sigma in (2, 10, 40)] for seed in (1, 2)])
    stack = (stack + 200).round().astype(np.uint16)
    if layout == "interleaved":
        tifffile.imwrite("a.tif", np.moveaxis(stack, 1, -1), photometric=1, planarconfig=1)
    else:
        tifffile.imwrite("a.tif", stack, photometric=1, metadata={"axes": "ZCYX"}, **{layout: True})
    printed = run("denoise a.tif -o b.tif --method hard --translation-invariant")
    result = tifffile.imread("b.tif")
    result = np.moveaxis(result, -1, 1) if layout == "interleaved" else result
    for index in np.ndindex(2, 3):
        alone = leafwave.denoise(stack[index], "hard", translation_invariant=True)
        np.testing.assert_array_equal(result[index], alone.round())
    low, high = map(float, re.search(r"sigma (\S+) to (\S+)", printed.out).groups())
    assert (low, high) == pytest.approx((2, 40), rel=0.25)


def test_colour_is_denoised_rounded_and_clipped_and_alpha_is_copied(run):
    rgba = np.stack([2 * noisy(seed=seed) - 120 for seed in range(4)], -1).clip(0, 255).astype("u1")
    Image.fromarray(rgba).save("a.png")
    run("denoise a.png -o b.png --method hard --sigma 30 --wavelet haar --levels 2")
    expected = leafwave.denoise(rgba[..., :3], "hard", 30, wavelet="haar", levels=2)
    assert expected.max() > 256
    result = np.array(Image.open("b.png"))
    np.testing.assert_array_equal(result[..., :3], expected.round().clip(0, 255))
    np.testing.assert_array_equal(result[..., 3], rgba[..., 3])


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--noise-sample dark.npy", {"noise_sample": noisy(seed=5) - CLEAN}),
        ("--noise striped --sigma 9", {"noise_sample": "striped", "sigma": 9}),
        ("--gain 2 --offset 10 --sigma 3", {"gain": 2, "offset": 10, "sigma": 3}),
        (
            "--data-range 4000 --method bayes-laplace",
            {"data_range": 4000, "method": "bayes-laplace"},
        ),
    ],
)
def test_options_mean_what_they_do_in_python(run, flags, options):
    np.save("a.npy", noisy())
    np.save("dark.npy", noisy(seed=5) - CLEAN)
    run(f"denoise a.npy -o b.npy --method gsm {flags}")
    expected = leafwave.denoise(noisy(), **{"method": "gsm", **options})
    np.testing.assert_allclose(np.load("b.npy"), expected)


def test_unlike_pages_are_all_denoised(run):
    pages = [noisy().astype(np.float32), noisy()[:40].astype(np.float32)]
    Image.fromarray(pages[0]).save(
        "a.tif", save_all=True, append_images=[Image.fromarray(pages[1])]
    )
    run("denoise a.tif -o b.tif --method sure")
    for index, truth in enumerate([CLEAN, CLEAN[:40]]):
        assert error(tifffile.imread("b.tif", key=index), truth) < 11


def test_subfolders_and_odd_names_are_mirrored_and_results_are_not_inputs(run):
    names = ["[red]a b.PNG", "day 2/$x^$ é.Tif", "day 2/deep/-n\new.pgm"]
    for name in [*names, ".hidden/a.png", "clean/earlier.png"]:
        save(f"in/{name}")
    printed = run("denoise in -o in/clean --method hard")
    written = {str(path.relative_to("in/clean")) for path in Path("in/clean").rglob("*.*")}
    assert written == {*names, "earlier.png"}
    assert len(printed.out.splitlines()) == 3
    assert names[0] in printed.out


def test_bad_files_do_not_stop_a_batch(run):
    save("in/z.png")
    Path("in/cut.png").write_bytes(Path("in/z.png").read_bytes()[:500])
    Path("in/empty.tif").touch()
    np.save("in/nan.npy", np.full((8, 8), np.nan))
    printed = run("denoise missing.png in -o out --method hard", status=1)
    expected = [
        "missing.png: No such",
        "cut.png: .*truncated",
        "tif: .*empty",
        "npy: .*NaN",
        "4 of 5",
    ]
    for line, pattern in zip(printed.err.splitlines(), expected, strict=True):
        assert re.search(pattern, line)
    assert list(Path("out").iterdir()) == [Path("out/z.png")]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("denoise in -o out --method gms", 1, "did you mean 'gsm'"),
        ("denoise in -o out --method gsm --wavelet haar", 1, "no option 'wavelet'"),
        ("denoise in -o out --noise pink --sigma 2", 1, "unknown noise"),
        ("denoise in -o out --sigma nan", 1, "sigma"),
        ("denoise in -o out --sigma x", 2, "--sigma"),
        ("denoise in -o out --sigma 2 --noise-sample old.png", 1, "--noise-sample"),
        ("denoise in", 2, "--output"),
        ("denoise in -o out.png", 1, "name a folder"),
        ("denoise in/a.png -o out.gif", 1, "end it in"),
        ("denoise in -o old.png/out", 1, "not a folder"),
        ("denoise nothing -o out", 1, "no .png"),
        ("denoise in/a.png -o old.png", 1, "exists"),
        ("denoise in -o in", 1, "the input itself"),
        ("denoise in -o linked", 1, "the input itself"),
        ("denoise in/a.png -o hard.png", 1, "the input itself"),
        ("denoise in -o out --format tif --overwrite", 1, "would both be written"),
        ("denoise in/a.png -o old.png --noise-sample old.png --overwrite", 1, "replace the input"),
        ("estimate in --plot in/a.png --overwrite", 1, "replace the input"),
        ("estimate in --plot old.png", 1, "exists"),
        ("estimate in --method best", 1, "unknown estimator"),
        ("synth -o old.png", 1, "exists"),
        ("synth -o out --size big", 1, "--size"),
        ("synth -o out --size 0 --count 2", 1, "positive"),
        ("synth -o out --size 8000 --colour", 1, "past the limit"),
        ("synth -o out --r-min 0 --r-max 1e-200", 1, "too small"),
        ("synth -o out --r-max 1e-200 --rich", 1, "too small"),
        ("denoise in -o out --dtype flaot32", 1, "did you mean 'float32'"),
        ("denoise in/a.png -o out.png --dtype float32", 1, "cannot store"),
        ("synth -o out --leaf star --count 2", 1, "unknown leaf"),
        ("synth -o out --leaf square --rich", 1, "--leaf"),
        ("init old.png", 1, "not a folder"),
        ("denoize", 2, "denoize"),
    ],
)
def test_refusals_are_one_line_and_change_nothing(run, line, status, message):
    for name in ("in/a.png", "in/a.pgm", "old.png"):
        save(name)
    Path("nothing").mkdir()
    Path("linked").symlink_to("in")
    Path("hard.png").hardlink_to("in/a.png")
    before = files()
    printed = run(line, status)
    (complaint,) = printed.err.splitlines()
    assert message in complaint
    assert files() == before
    assert not Path("out").exists()


def test_a_second_run_finishes_a_batch_and_overwrite_works_in_place(run):
    save("in/a.png")
    save("in/b.png")
    save("out/a.png", seed=7)
    before = files()
    run("denoise in -o out --method sure")
    assert before.items() <= files().items()
    again = run("denoise in -o out --method sure")
    assert (again.out, again.err.count("\n")) == ("", 1)
    assert "skipped 2 file(s) whose result exists" in again.err
    run("denoise in -o in --method sure --overwrite")
    assert Path("in/b.png").read_bytes() == Path("out/b.png").read_bytes()
    assert error(Image.open("in/b.png")) < 11


def test_lossy_output_is_told_for_each_file_and_can_be_avoided(run):
    save("in/a.jpg")
    save("in/b.jpg")
    assert run("denoise in -o out --method hard").err.count("JPEG is lossy") == 2
    assert "lossy" not in run("denoise in -o exact --method hard --format png").err
    assert Image.open("exact/a.png").format == "PNG"


def test_compare_shows_before_after_and_residual_pixel_for_pixel(run):
    before = np.tile(noisy(), (4, 4))[:, :256].clip(0, 255).astype(np.uint8)
    Image.fromarray(before).save("a.png")
    run("denoise a.png -o b.png --method sure --compare")
    after = np.array(Image.open("b.png"))
    sheet = np.array(Image.open("b.png.compare.png").convert("L"))[-264:-8]
    panels = [sheet[:, left : left + 256] for left in (8, 272, 536)]
    np.testing.assert_array_equal(panels[:2], [before, after])
    assert np.corrcoef(panels[2].ravel(), (before - after.astype(int)).ravel())[0, 1] > 0.99


def test_ctrl_c_leaves_no_partial_file(run, monkeypatch):
    def interrupt(draft, pictures):
        draft.write_bytes(b"half")
        raise KeyboardInterrupt

    save("a.png")
    monkeypatch.setattr("leafwave.images.png.write", interrupt)
    run("denoise a.png -o b.png --method hard", status=130)
    assert list(files()) == [Path("a.png")]


def test_estimate_gives_json_for_each_page_despite_a_bad_file(run):
    stack = np.stack([leafwave.dead_leaves(128, alpha, seed=1) for alpha in (2.4, 2.9)])
    np.save("$a^$.npy", stack)
    printed = run("estimate missing.png $a^$.npy --sigma 0.01 --json --plot fit.png", status=1)
    records = json.loads(printed.out)
    assert [(record["file"], record["page"]) for record in records] == [
        ("$a^$.npy", p) for p in (1, 2)
    ]
    for record, page in zip(records, stack, strict=True):
        expected = leafwave.estimate_scaling(page, 0.01)
        assert (record["alpha"], record["C"]) == (expected.alpha, expected.C)
    assert Image.open("fit.png").format == "PNG"
    assert f"page 2: alpha {expected.alpha:.3f}" in run("estimate $a^$.npy --sigma 0.01").out


def test_synth_is_dead_leaves_with_exact_labels(run):
    run(
        "synth -o a.png --size 400x300 --alpha 3.5 --r-min 0.3 --r-max 9 "
        "--leaf square --seed 4 --labels"
    )
    expected = leafwave.dead_leaves((300, 400), 3.5, r_min=0.3, r_max=9, leaf="square", seed=4)
    np.testing.assert_allclose(np.array(Image.open("a.png")) / 65535, expected, atol=0.51 / 65535)
    labels = np.array(Image.open("a.labels.tif"))
    pairs = np.unique(labels + 1j * expected)
    assert len(pairs) == len(np.unique(labels)) == len(np.unique(expected)) > 2**16


def test_synth_batch_takes_consecutive_seeds(run):
    run("synth -o set/a.npy --size 32 --seed 9 --count 2")
    for seed in (9, 10):
        expected = leafwave.dead_leaves(32, 2.8, seed=seed)
        np.testing.assert_array_equal(np.load(f"set/a-{seed:04d}.npy"), expected)


def test_listings_follow_the_code(run):
    lines = {line.split()[0]: line for line in run("methods").out.splitlines()}
    assert list(lines) == list(CATALOG)
    assert [name for name, line in lines.items() if "(default)" in line] == [DEFAULT_METHOD]
    help_text = run("denoise --help").out
    assert all(kind in help_text for kind in KINDS if kind != "gaussian")


def test_init_copies_the_workflow_and_keeps_the_users_files(run):
    Path("study").mkdir()
    Path("study/config.yaml").write_text("mine")
    assert "config.yaml" in run("init study").err
    copied = {path.relative_to("study"): content for path, content in files().items()}
    assert copied.pop(Path("config.yaml")) == b"mine"
    assert copied == {path: (ROOT / path).read_bytes() for path in copied}
    for part in set(init.PROJECT_PARTS) - {"config.yaml"}:
        assert any(path.is_relative_to(part) for path in copied)


def test_version_is_the_projects(run):
    version = re.search(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)[1]
    assert run("--version").out == f"leafwave {version}\n"


def test_help_loads_no_numerics():
    command = [sys.executable, "-X", "importtime", "-m", "leafwave", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "denoise" in finished.stdout
    assert "numpy" not in finished.stderr


def examples(page, language):
    text = (ROOT / "docs" / page).read_text()
    blocks = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    assert blocks
    return "".join(blocks)


def test_examples_in_the_docs(run):
    for line in examples("command.md", "sh").splitlines():
        run(line.removeprefix("leafwave ").partition("#")[0])
    assert Image.open("set/leaves-0012.png").mode == "RGB"
    exec(examples("files.md", "python"), {})
    assert tifffile.imread("doubled.tif").tolist() == [[0, 200, 600]]
