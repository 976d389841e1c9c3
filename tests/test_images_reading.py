"""Files made by other programs (pypng, Pillow, raw bytes) read as a viewer shows them."""

import io
import struct
import zlib

import numpy as np
import png
import pytest
import tifffile
from PIL import Image, ImageOps

from leafwave.errors import InputError
from leafwave.images.listing import list_images
from leafwave.images.picture import LossWarning
from leafwave.images.reading import read_image, read_picture, read_pictures


def values(shape, white=255):
    return np.random.default_rng(0).integers(0, white + 1, shape).astype(np.min_scalar_type(white))


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def save_png(path, array, **options):
    with path.open("wb") as file:
        writer = png.Writer(array.shape[1], array.shape[0], **options)
        writer.write(file, array.reshape(len(array), -1).tolist())
    return path


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("channels", [(), (2,), (3,), (4,)])
def test_png_at_full_depth(tmp_path, caplog, channels, bits, interlace):
    image = values((9, 7, *channels), 2**bits - 1)
    options = {"greyscale": channels in ((), (2,)), "alpha": channels in ((2,), (4,))}
    path = save_png(tmp_path / "a.png", image, bitdepth=bits, interlace=interlace, **options)
    assert_same(read_image(path), image)
    picture = read_picture(path)
    assert picture.white == 2**bits - 1
    assert picture.axes == ("YX" if options["greyscale"] else "YXS")
    assert (picture.alpha is not None) == options["alpha"]
    assert not caplog.records


@pytest.mark.parametrize("bits", [1, 2, 4])
def test_shallow_depths_are_stretched_alike_in_every_format(tmp_path, bits):
    white = 2**bits - 1
    image = values((5, 8), white)
    save_png(tmp_path / "a.png", image, greyscale=True, bitdepth=bits)
    tifffile.imwrite(tmp_path / "a.tif", image, bitspersample=bits, photometric="minisblack")
    (tmp_path / "a.pgm").write_bytes(b"P5 8 5 %d\n" % white + image.tobytes())
    for name in ("a.png", "a.tif", "a.pgm"):
        assert_same(read_image(tmp_path / name), image * (255 // white))


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_palettes_are_expanded(tmp_path, name):
    image = Image.fromarray(values((12, 10, 3))).quantize(40)
    image.save(tmp_path / name)
    assert_same(read_image(tmp_path / name), np.array(image.convert("RGB")))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
def test_orientation_is_applied(tmp_path, name, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(values((16, 24, 3))).save(tmp_path / name, exif=exif, dpi=(254, 127))
    with (tmp_path / name).open("rb") as file:
        expected = np.array(ImageOps.exif_transpose(Image.open(file)))
    picture = read_picture(tmp_path / name)
    assert_same(picture.pixels, expected)
    assert picture.dpi == pytest.approx((127, 254) if orientation > 4 else (254, 127))


@pytest.mark.parametrize("name", ["a.jpg", "a.tif"])
def test_cmyk_becomes_rgb(tmp_path, name):
    Image.frombytes("CMYK", (8, 6), values((6, 8, 4)).tobytes()).save(tmp_path / name)
    with Image.open(tmp_path / name) as image:
        expected = np.array(image.convert("RGB"))
    with pytest.warns(LossWarning, match="CMYK"):
        np.testing.assert_allclose(read_image(tmp_path / name).astype(int), expected, atol=1)


@pytest.mark.parametrize("maxval", [255, 1023, 65535])
@pytest.mark.parametrize("kind", ["P2", "P3", "P5", "P6"])
def test_netpbm_keeps_its_counts(tmp_path, kind, maxval):
    image = values((3, 5, 3) if kind in ("P3", "P6") else (3, 5), maxval)
    if kind in ("P2", "P3"):
        raster = " ".join(map(str, image.ravel())).encode()
    else:
        raster = image.astype(">u2" if maxval > 255 else "u1").tobytes()
    (tmp_path / "a.pnm").write_bytes(f"{kind}\n# a comment\n5 3\n{maxval}\n".encode() + raster)
    picture = read_picture(tmp_path / "a.pnm")
    assert_same(picture.pixels, image)
    assert picture.white == maxval


def test_pfm_rows_run_upwards(tmp_path):
    (tmp_path / "a.pfm").write_bytes(b"Pf\n2 2\n-1.0\n" + struct.pack("<4f", 1, 2, 3, -4.5))
    assert_same(read_image(tmp_path / "a.pfm"), np.float32([[3, -4.5], [1, 2]]))


@pytest.mark.parametrize(
    "options",
    [
        {"compression": "lzw", "predictor": True},
        {"compression": "zlib", "tile": (16, 16)},
        {"byteorder": ">"},
        {"bigtiff": True},
    ],
    ids=str,
)
def test_tiff_encodings(tmp_path, options):
    image = values((20, 18, 3), 65535)
    planes = np.moveaxis(image, -1, 0)
    tifffile.imwrite(tmp_path / "a.tif", image, photometric="rgb", **options)
    tifffile.imwrite(tmp_path / "b.tif", planes, photometric="rgb", planarconfig=2, **options)
    assert_same(read_image(tmp_path / "a.tif"), image)
    assert_same(read_image(tmp_path / "b.tif"), image)


@pytest.mark.parametrize("white", [1, 255, 4095, 65535])
def test_white_is_zero_is_inverted(tmp_path, white):
    image = values((4, 8), white)
    bits = white.bit_length()
    tifffile.imwrite(tmp_path / "a.tif", image, photometric="miniswhite", bitspersample=bits)
    picture = read_picture(tmp_path / "a.tif")
    np.testing.assert_array_equal(picture.pixels / picture.white, (white - image) / white)


def test_tiff_that_does_not_say_what_zero_is_is_not_inverted(tmp_path):
    image = values((4, 5))
    tifffile.imwrite(tmp_path / "a.tif", image)
    encoded = (tmp_path / "a.tif").read_bytes()
    renamed = encoded.replace(struct.pack("<HH", 262, 3), struct.pack("<HH", 263, 3))
    assert renamed != encoded
    (tmp_path / "a.tif").write_bytes(renamed)
    assert_same(read_image(tmp_path / "a.tif"), image)


def test_premultiplied_alpha_is_divided_out(tmp_path):
    stored = np.uint8([[[10, 20, 40, 51], [0, 0, 0, 0]]])
    tifffile.imwrite(tmp_path / "a.tif", stored, photometric="rgb", extrasamples=["assocalpha"])
    assert read_image(tmp_path / "a.tif").tolist() == [[[50, 100, 200, 51], [0, 0, 0, 0]]]


def test_pages_come_first_and_unlike_ones_are_not_dropped_silently(tmp_path):
    pages = [values((6, 3)), 255 - values((6, 3)), values((9, 9)), values((6, 3))]
    first, *others = map(Image.fromarray, pages)
    first.save(tmp_path / "a.tif", save_all=True, append_images=others)
    pictures = read_pictures(tmp_path / "a.tif")
    assert [p.pixels.shape for p in pictures] == [(2, 6, 3), (9, 9), (6, 3)]
    assert pictures[0].axes == "IYX"
    with pytest.warns(LossWarning, match="left out 2"):
        assert_same(read_image(tmp_path / "a.tif"), np.stack(pages[:2]))


def test_imagej_tint_keeps_counts_but_a_true_palette_is_expanded(tmp_path):
    image = values((6, 7))
    green = np.outer([0, 257, 0], np.arange(256)).astype(np.uint16)
    jumbled = values((3, 256)) * np.uint16(257)
    tifffile.imwrite(tmp_path / "tint.tif", image, imagej=True, colormap=green)
    tifffile.imwrite(tmp_path / "palette.tif", image, imagej=True, colormap=jumbled)
    assert_same(read_image(tmp_path / "tint.tif"), image)
    assert_same(read_image(tmp_path / "palette.tif"), values((3, 256)).T[image])


def test_planes_saved_on_the_last_axis_are_found(tmp_path):
    volume = values((8, 9, 6))
    tifffile.imwrite(tmp_path / "a.tif", volume, metadata={"axes": "YXZ"})
    assert_same(read_picture(tmp_path / "a.tif").frames()[2, ..., 0], volume[..., 2])


def test_content_decides_the_format(tmp_path):
    Image.fromarray(values((4, 5))).save(tmp_path / "a.jpg", "PNG")
    assert_same(read_image(tmp_path / "a.jpg"), values((4, 5)))


def encode(kind):
    file, stack = io.BytesIO(), values((5, 40, 50))
    first, *others = map(Image.fromarray, stack)
    if kind == "npy":
        np.save(file, stack)
    elif kind in ("imagej", "ome"):
        tifffile.imwrite(file, stack, **{kind: True})
    elif kind in ("shaped", "imagej-one-page"):
        tifffile.imwrite(file, stack, imagej=kind != "shaped", truncate=True)
    elif kind == "pages":
        first.save(file, "TIFF", save_all=True, append_images=others)
    elif kind == "pfm":
        first.convert("F").save(file, "PPM")
    else:
        first.save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize("share", [0.01, 0.1, 0.4, 0.6, 0.8, 0.95])
@pytest.mark.parametrize(
    "kind",
    [
        "png",
        "jpeg",
        "tiff",
        "bmp",
        "webp",
        "ppm",
        "pfm",
        "npy",
        "pages",
        "imagej",
        "ome",
        "shaped",
        "imagej-one-page",
    ],
)
def test_truncated_files_are_refused_in_one_line(tmp_path, kind, share):
    encoded = encode(kind)
    (tmp_path / "cut").write_bytes(encoded[: int(share * len(encoded))])
    with pytest.raises(InputError, match=r"\A.*cut: .*truncated.*\Z"):
        read_pictures(tmp_path / "cut")


def huge_png():
    encoded = bytearray(encode("png"))
    encoded[16:24] = struct.pack(">II", 60_000, 60_000)
    encoded[29:33] = struct.pack(">I", zlib.crc32(encoded[12:29]))
    return encoded


def huge_jpeg():
    return encode("jpeg").replace(struct.pack(">HH", 40, 50), struct.pack(">HH", 60_000, 60_000), 1)


def huge_tiff():
    encoded = encode("tiff")
    for tag, side in ((256, 50), (257, 40)):
        entry = struct.pack("<HHI", tag, 4, 1)
        encoded = encoded.replace(
            entry + struct.pack("<I", side), entry + struct.pack("<I", 60_000)
        )
    return encoded


def saved(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"<html>404</html>", "not a PNG"),
        (huge_png(), "past the limit"),
        (huge_jpeg(), "past the limit"),
        (huge_tiff(), "past the limit"),
        (b"P5 60000 60000 255\n", "past the limit"),
        (b"P2 2 1 9 3 10", "outside its own range"),
        (saved(np.ones((3, 3), complex)), "real numbers"),
        (saved(np.ones((0, 3))), "not an image"),
        (saved(np.ones(9)), "not an image"),
        (saved(np.array([[{}]])), "objects"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_the_reason(tmp_path, content, message):
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.png: .*{message}"):
        read_image(tmp_path / "a.png")


def test_listing_takes_any_case_and_skips_hidden_files_and_folders(tmp_path):
    for name in ("b.TIF", "a.png", "._a.png", "notes.txt"):
        (tmp_path / name).touch()
    (tmp_path / "c.png").mkdir()
    assert [path.name for path in list_images(tmp_path)] == ["a.png", "b.TIF"]
