"""The command on files from microscopes, maps and cameras."""

import io
import stat
import struct
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps, ImageSequence, PngImagePlugin

from leafwave import denoise, read_image, write_image

ROWS, COLUMNS = np.mgrid[:40, :48]
CLEAN = 60.0 + 100 * (np.hypot(ROWS - 20, COLUMNS - 22) < 12) + COLUMNS / 2
QUICK = "--method sure"


def frames(count, dtype=np.uint8):
    noise = np.random.default_rng(0).normal(0, 12, (count, *CLEAN.shape))
    return np.rint(CLEAN + noise).astype(dtype)


def expected(image):
    return denoise(image, "sure").round()


def pages_of(path):
    """By Pillow, which follows the chain of pages and heeds no metadata."""
    with Image.open(path) as file:
        return np.array([np.array(page) for page in ImageSequence.Iterator(file)])


def save_pages(path, stack, description=None, **options):
    with tifffile.TiffWriter(path) as file:
        for page in stack:
            file.write(page, description=description, metadata=None, **options)


def channels(count):
    return np.dstack(list(frames(count)))


def with_alpha(count):
    return np.dstack([channels(count), (CLEAN > 100) * np.uint8(255)])


LAYOUTS = {
    "grey and alpha.png": lambda path: Image.fromarray(with_alpha(1)).save(path),
    "rgba.webp": lambda path: Image.fromarray(with_alpha(3)).save(path, lossless=True, exact=True),
    "grey.bmp": lambda path: Image.fromarray(frames(1)[0]).save(path),
    "palette.bmp": lambda path: Image.fromarray(channels(3)).quantize().save(path),
    "rgba.bmp": lambda path: write_image(path, with_alpha(3)),
    "rgba.npy": lambda path: np.save(path, with_alpha(3)),
    "four stains.npy": lambda path: np.save(path, channels(4)),
    "five stains.npy": lambda path: np.save(path, channels(5)),
    "four stains.tif": lambda path: write_image(path, channels(4)),
    "five, saved bare.tif": lambda path: tifffile.imwrite(path, channels(5)),
    "twelve bands.tif": lambda path: tifffile.imwrite(path, channels(12), planarconfig="contig"),
    "colour.pfm": lambda path: write_image(path, channels(3)),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_command_and_the_api_see_one_layout(run, name):
    LAYOUTS[name](name)
    run(f"denoise '{name}' -o out {QUICK}")
    before, after = read_image(name), read_image(f"out/{name}")
    np.testing.assert_allclose(after, denoise(before, "sure"), atol=0.5)
    if "alpha" in name or "rgba" in name:
        np.testing.assert_array_equal(after[..., -1], with_alpha(1)[..., -1])
        before, after = before[..., :-1], after[..., :-1]
    changes = np.std(1.0 * before - after, axis=(1, 2) if "twelve" in name else (0, 1))
    assert changes.min() > 6


def test_rgb_with_an_extra_band_stays_so(run):
    tifffile.imwrite("a.tif", channels(4), photometric="rgb", extrasamples=["unspecified"])
    run(f"denoise a.tif -o b.tif {QUICK}")
    with tifffile.TiffFile("b.tif") as file:
        (page,) = file.pages
        assert (page.photometric, page.extrasamples) == (tifffile.PHOTOMETRIC.RGB, (0,))
        np.testing.assert_array_equal(page.asarray(), expected(channels(4)))


def test_alpha_before_further_bands_is_copied_in_its_place(run):
    image = np.dstack([with_alpha(3), frames(4)[3]])
    tifffile.imwrite("a.tif", image, photometric="rgb", extrasamples=["unassalpha", "unspecified"])
    run(f"denoise a.tif -o b.tif --sigma 12 {QUICK}")
    with tifffile.TiffFile("b.tif") as file:
        assert file.pages.first.extrasamples == (2, 0)
        changes = np.std(1.0 * file.asarray() - image, axis=(0, 1))
    assert changes[3] == 0 and np.delete(changes, 3).min() > 6


def ome(*files, size=2):
    planes = "".join(
        f'<TiffData FirstZ="{z}" IFD="{z % 2}" PlaneCount="1">'
        f'<UUID FileName="{name}">urn:uuid:{name}</UUID></TiffData>'
        for z, name in enumerate(files)
    )
    return (
        '<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" '
        'UUID="urn:uuid:cell.ome.tif"><Image ID="Image:0"><Pixels ID="Pixels:0" '
        f'DimensionOrder="XYZCT" Type="uint8" SizeX="48" SizeY="40" SizeZ="{size}" SizeC="1" '
        f'SizeT="1" PhysicalSizeX="0.25"><Channel ID="Channel:0:0"/>{planes}</Pixels></Image></OME>'
    )


@pytest.mark.parametrize(
    ("xml", "is_kept"),
    [
        (ome("cell.ome.tif", "cell.ome.tif"), True),
        (ome(*["cell.ome.tif"] * 2, *["next.ome.tif"] * 2, size=4), False),
        ('<OME><BinaryOnly MetadataFile="cell.companion.ome" UUID="urn:uuid:1"/></OME>', False),
    ],
    ids=["alone", "one of a set", "with a companion"],
)
def test_an_ome_result_names_no_other_file(run, xml, is_kept):
    for name in ("cell.ome.tif", "next.ome.tif"):
        tifffile.imwrite(name, frames(2), description=xml, metadata=None, ome=False)
    printed = run(f"denoise cell.ome.tif -o clean.ome.tif {QUICK}")
    written = Path("clean.ome.tif").read_bytes()
    assert b"cell." not in written and b"next." not in written
    assert (b'PhysicalSizeX="0.25"' in written) == is_kept != ("not kept" in printed.err)
    np.testing.assert_array_equal(tifffile.imread("clean.ome.tif"), expected(frames(2)))


@pytest.mark.parametrize(
    ("count", "description", "options"),
    [
        (12, "state.acq.frameRate=8", {}),
        (6, "ImageJ=1.53t\nimages=3\nslices=3\nunit=mm", {}),
        (1, "ImageJ=1.53t\nimages=5\nchannels=5\nunit=mm", {"compression": "lzw"}),
        (1, "ImageJ=1.53t\nimages=5\nchannels=5\nunit=mm", {}),
        (3, "ImageJ=1.53t\nimages=8\nchannels=2\nframes=4\nunit=mm", {}),
        (3, '{"shape": [2, 40, 48]}', {}),
        (1, '{"shape": [7, 40, 48]}', {}),
        (3, '{"shape": [', {}),
        (3, ome("cell.ome.tif", "cell.ome.tif"), {}),
        (3, None, {"subfiletype": 1}),
    ],
    ids=lambda value: str(value)[:24],
)
def test_like_pages_are_all_denoised_whatever_the_metadata_says(run, count, description, options):
    save_pages("a.tif", frames(count), description, **options)
    run(f"denoise a.tif -o b.tif {QUICK}")
    np.testing.assert_array_equal(pages_of("b.tif"), expected(frames(count)))
    np.testing.assert_array_equal(read_image("b.tif"), expected(frames(count)).squeeze())
    assert (b"unit=mm" in Path("b.tif").read_bytes()) == ("unit=mm" in str(description))


def test_a_full_size_image_behind_a_thumbnail_is_found(run):
    with tifffile.TiffWriter("a.tif") as file:
        file.write(frames(1)[0, ::4, ::4], subifds=1, subfiletype=1, metadata=None)
        file.write(frames(1)[0], metadata=None)
    run(f"denoise a.tif -o b.tif {QUICK}")
    np.testing.assert_array_equal(pages_of("b.tif"), expected(frames(1)))


@pytest.mark.parametrize("magic", ["P5", "P2"])
def test_every_image_of_a_pgm_is_denoised(run, magic):
    raster = np.ndarray.tobytes if magic == "P5" else lambda f: " ".join(map(str, f.flat)).encode()
    header = f"{magic}\n48 40\n255\n".encode()
    Path("a.pgm").write_bytes(b"\n".join(header + raster(frame) for frame in frames(3)))
    run(f"denoise a.pgm -o b.pgm {QUICK}")
    wanted = [b"P5\n48 40\n255\n" + frame.astype("u1").tobytes() for frame in expected(frames(3))]
    assert Path("b.pgm").read_bytes() == b"".join(wanted)


def several(kind):
    file, (first, second) = io.BytesIO(), map(Image.fromarray, frames(2))
    if kind == "raw":
        with tifffile.TiffWriter(file) as raw:
            raw.write(channels(3)[::4, ::4], subifds=1, subfiletype=1, metadata=None)
            raw.write(frames(1)[0], photometric="cfa", metadata=None)
    elif kind == "npy":
        np.save(file, first)
        np.save(file, second)
    else:
        first.save(file, kind, save_all=True, append_images=[second])
    return file.getvalue()


@pytest.mark.parametrize("kind", ["raw", "npy", "MPO", "PNG", "WEBP"])
def test_a_file_is_refused_rather_than_denoised_in_part(run, kind):
    Path("a").write_bytes(several(kind))
    assert "damaged" not in run("denoise a -o b.tif", status=1).err
    assert not Path("b.tif").exists()


@pytest.mark.parametrize("unit", [rb"\u00B5m", "µm".encode(), "µm".encode("cp1252")])
def test_imagej_keeps_its_micro_sign(run, unit):
    save_pages("a.tif", frames(1), b"ImageJ=1.53t\nunit=" + unit + b"\n")
    run(f"denoise a.tif -o b.tif {QUICK}")
    assert b"\nunit=\\u00B5m\n" in Path("b.tif").read_bytes()


def test_a_png_with_much_text_is_denoised(run):
    text = PngImagePlugin.PngInfo()
    text.add_text("workflow", "x" * 2_000_000, zip=True)
    Image.fromarray(frames(1)[0]).save("a.png", pnginfo=text)
    assert "not kept: other metadata" in run(f"denoise a.png -o b.png {QUICK}").err
    np.testing.assert_array_equal(pages_of("b.png"), expected(frames(1)))


@pytest.mark.parametrize("orientation", [1, 6])
def test_the_longest_exif_is_kept_but_its_thumbnail_is_not(run, orientation):
    entry = struct.pack(">IHHHIHH", 8, 1, 274, 3, 1, orientation, 0)
    exif = (b"Exif\0\0MM\0*" + entry + struct.pack(">I", 26)).ljust(65_532, b"\0")
    Image.fromarray(channels(3)).save("a.jfif", exif=exif)
    run(f"denoise a.jfif -o out {QUICK}")
    with Image.open("a.jfif") as before, Image.open("out/a.jfif") as after:
        assert after.size == ImageOps.exif_transpose(before).size
        assert after.info["exif"] == exif[:25] + b"\1" + bytes(65_532 - 26)


def test_exif_too_long_for_jpeg_is_left_out_with_a_note(run):
    Image.fromarray(channels(3)).save("a.png", exif=b"Exif\0\0MM\0*\0\0\0\x08" + bytes(70_000))
    assert "not kept: EXIF" in run(f"denoise a.png -o b.jpg {QUICK}").err


GEO_TAGS = [(33550, "d", 3, (30.0, 30.0, 0.0)), (34735, "H", 8, (1, 1, 0, 1, 1024, 0, 1, 1))]


@pytest.mark.parametrize(
    ("dtype", "value", "text"),
    [
        (np.int16, -9999, "-9999"),
        (np.uint8, 70, "70"),
        (np.float32, np.finfo("f4").min, "-3.40282e+38"),
        (np.float32, np.nan, "nan"),
    ],
)
def test_no_data_stays_no_data_and_the_map_stays_in_place(run, dtype, value, text):
    image = frames(1, dtype)[0]
    image[:9, :14] = value
    missing = np.isnan(image) | (image == value)
    tifffile.imwrite("a.tif", image, byteorder=">", extratags=[*GEO_TAGS, (42113, "s", 0, text)])
    assert not run("denoise a.tif -o b.tif --compare").err
    run("denoise a.tif -o b.npy")
    write_image("c.tif", denoise(read_image("a.tif")))
    with tifffile.TiffFile("b.tif") as file:
        result, tags = file.asarray(), file.pages.first.tags
        assert [tags[code].value for code, *_ in GEO_TAGS] == [tag[3] for tag in GEO_TAGS]
        np.testing.assert_equal(dtype(float(tags[42113].value)), dtype(value))
    assert result.dtype == dtype
    np.testing.assert_array_equal(np.isnan(result) | (result == value), missing)
    np.testing.assert_array_equal(np.isnan(np.load("b.npy")), missing)
    np.testing.assert_array_equal(np.ma.masked_invalid(read_image("c.tif")).mask, missing)
    assert np.std((result - CLEAN)[~missing]) < 4
    assert "no-data" in run("denoise a.tif -o b.png", status=1).err


@pytest.fixture
def photons(camera):
    return np.random.default_rng(0).poisson(camera[:128, 64:192] / 128).astype(np.uint16)


@pytest.mark.parametrize("name", ["a.tif", "a.ome.tif", "a.npy"])
def test_few_photons_are_saved_as_floats(run, photons, name):
    stack = np.stack([photons * 90, photons])  # the first frame alone would keep its depth
    if "tif" in name:
        tifffile.imwrite(name, stack, metadata={"axes": "TYX"})
    else:
        np.save(name, stack)
    assert "float32" in run(f"denoise {name} -o out --gain 1 --compare").err
    result = read_image(f"out/{name}")
    np.testing.assert_array_equal(result, denoise(stack, gain=1).astype("f4"), strict=True)
    assert result[1].sum() == pytest.approx(photons.sum(), rel=0.03)
    assert (b'Type="float"' in Path("out", name).read_bytes()) == ("ome" in name)


def test_dim_photons_are_kept_beside_bright_ones(run, rng):
    tifffile.imwrite("a.tif", 100 + rng.poisson(0.3 + 300 * (CLEAN > 100)).astype(np.uint16))
    run("denoise a.tif -o b.tif --gain 1 --offset 100")
    assert tifffile.imread("b.tif")[:5].mean() == pytest.approx(100.3, abs=0.1)


def test_a_format_that_would_round_the_gain_away_is_refused_unless_told(run, photons):
    Image.fromarray(photons).save("a.png")
    assert "--format tif" in run("denoise a.png -o b.png --gain 1", status=1).err
    assert not Path("b.png").exists()
    run("denoise a.png -o b.png --gain 1 --dtype uint16")
    np.testing.assert_array_equal(read_image("b.png"), denoise(photons, gain=1).round())
    tifffile.imwrite("deep.tif", frames(1, np.uint16)[0])
    assert "--format tif" in run("denoise deep.tif -o c.bmp", status=1).err


@pytest.mark.parametrize("sigma", [0, 0.5, 1, 3, 25])
def test_an_ordinary_photograph_keeps_its_depth(run, camera, sigma, rng):
    noisy = np.rint(camera[:128] + rng.normal(0, sigma, (128, 256))).clip(0, 255)
    Image.fromarray(noisy.astype(np.uint8)).save("a.png")
    assert not run("denoise a.png -o b.png").err


def test_dtype_chooses_the_depth(run):
    Image.fromarray(with_alpha(1)).save("a.png")
    run(f"denoise a.png -o b.tif --dtype float32 {QUICK}")
    np.testing.assert_array_equal(read_image("b.tif"), denoise(with_alpha(1), "sure").astype("f4"))
    run(f"denoise a.png -o b.png --dtype uint16 {QUICK}")
    np.testing.assert_array_equal(read_image("b.png"), expected(with_alpha(1)) * [1, 257])
    np.save("unit.npy", frames(1)[0] / 255)
    run(f"denoise unit.npy -o c.png --dtype uint8 {QUICK}")
    np.testing.assert_array_equal(read_image("c.png"), expected(frames(1)[0]))
    np.save("deep.npy", 20 * frames(1, np.uint16))
    assert "do not fit uint8" in run("denoise deep.npy -o d.tif --dtype uint8", status=1).err


def test_a_folder_yields_every_image_and_counts_the_rest_in_one_line(run):
    names = ["in/a.bmp", "in/b.WEBP", "in/c.jfif", "elsewhere/d.png", "in/.e.png"]
    for name in names:
        Path(name).parent.mkdir(exist_ok=True)
        Image.fromarray(channels(3)).save(name)
    for name in ("in/notes.txt", "in/shot.cr2"):
        Path(name).touch()
    Path("in/linked").symlink_to("../elsewhere")
    Path("elsewhere/back").symlink_to("..")
    printed = run(f"denoise in -o out --format png {QUICK}")
    written = {str(path) for path in Path("out").rglob("*.png")}
    assert written == {"out/a.png", "out/b.png", "out/c.png", "out/linked/d.png"}
    (line,) = printed.err.splitlines()
    assert all(part in line for part in ("2 file(s) of other", ".cr2", "1 hidden", "1 link"))


def test_overwriting_keeps_the_mode_and_the_link(run):
    Image.fromarray(frames(1)[0]).save("a.png")
    Path("private").touch(0o600)
    Path("b.png").symlink_to("private")
    run(f"denoise a.png -o b.png --overwrite {QUICK}")
    assert Path("b.png").readlink() == Path("private")
    assert stat.S_IMODE(Path("private").stat().st_mode) == 0o600
    np.testing.assert_array_equal(pages_of("private"), expected(frames(1)))
