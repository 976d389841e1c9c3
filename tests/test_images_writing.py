"""Written files, as other programs (pypng, Pillow, tifffile) read them."""

import tracemalloc
import warnings
from dataclasses import replace

import numpy as np
import png
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageCms, PngImagePlugin

from leafwave.errors import InputError
from leafwave.images import png as png_codec
from leafwave.images.picture import LossWarning
from leafwave.images.reading import read_image, read_picture, read_pictures
from leafwave.images.writing import write_image, write_picture, write_pictures

pytestmark = pytest.mark.filterwarnings("error::leafwave.images.picture.LossWarning")
quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def values(shape, dtype=np.uint8):
    return np.random.default_rng(1).integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def decode_png(path):
    _, _, rows, info = png.Reader(bytes=path.read_bytes()).read()
    return [list(row) for row in rows], info["bitdepth"]


@quick
@given(
    arrays(st.sampled_from(["u1", "u2"]), array_shapes(min_dims=2, max_dims=2, max_side=7)),
    st.integers(1, 4),
)
def test_png_holds_every_value(tmp_path_factory, plane, channels):
    image = np.stack([np.roll(plane, shift) for shift in range(channels)], axis=-1)
    path = tmp_path_factory.mktemp("png") / "a.png"
    write_image(path, image)
    assert decode_png(path) == (image.reshape(len(image), -1).tolist(), 8 * image.itemsize)


@quick
@given(
    arrays(
        st.sampled_from(["u1", ">u2", "i2", "i4", "u8", "f2", "f4", "f8"]),
        array_shapes(min_dims=2, max_dims=5, max_side=6),
    ),
    st.sampled_from(["a.tif", "a.NPY"]),
)
def test_tiff_and_npy_give_back_any_array(tmp_path_factory, image, name):
    path = tmp_path_factory.mktemp("any") / name
    write_image(path, image)
    expected = image.astype(image.dtype.newbyteorder("="))
    np.testing.assert_array_equal(read_image(path), expected, strict=True)


def test_pfm_tells_when_it_rounds(tmp_path):
    with pytest.warns(LossWarning, match="float32"):
        write_image(tmp_path / "a.pfm", [[0.1], [-300.0]])
    assert (tmp_path / "a.pfm").read_bytes().endswith(np.array([-300, 0.1], "<f4").tobytes())


def test_netpbm_bytes(tmp_path):
    write_image(tmp_path / "a.ppm", np.uint16([[[1, 256, 65535]]]))
    assert (tmp_path / "a.ppm").read_bytes() == b"P6\n1 1\n65535\n\x00\x01\x01\x00\xff\xff"


@pytest.mark.parametrize(
    ("image", "options", "stored", "bits"),
    [
        ([0.0, 0.25, 1.0], {}, [0, 16384, 65535], 16),
        ([0.0, 0.25, 1.0], {"dtype": "uint8"}, [0, 64, 255], 8),
        ([-0.4, 99.6, 255.4], {}, [0, 100, 255], 8),
        ([0.2, 99.6, 200.0], {"dtype": "uint16"}, [0, 100, 200], 16),
        ([0.2, 999.6, 4000.0], {}, [0, 1000, 4000], 16),
        ([0.0, 1.0, 1.2], {"dtype": "uint8", "white": 255}, [0, 1, 1], 8),
        ([0, 1000, 4000], {"dtype": "uint8", "white": 4000}, [0, 64, 255], 8),
        ([0, 1, 250], {}, [0, 1, 250], 8),
        ([0, 1, 300], {}, [0, 1, 300], 16),
        ([False, True], {}, [0, 255], 8),
    ],
)
def test_scale_of_an_array_in_an_integer_format(tmp_path, image, options, stored, bits):
    write_image(tmp_path / "a.png", [image], **options)
    assert decode_png(tmp_path / "a.png") == ([stored], bits)


def test_overshoot_is_clipped_and_told(tmp_path):
    with pytest.warns(LossWarning, match="clipped"):
        write_image(tmp_path / "a.png", [[-30.0, 127.4, 290.0]])
    assert decode_png(tmp_path / "a.png") == ([[0, 127, 255]], 8)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"])
def test_no_integer_type_wraps(tmp_path, dtype):
    with pytest.warns(LossWarning, match="clipped"):
        write_image(tmp_path / "a.npy", [[-1e30, 7.3, 1e30]], dtype=dtype)
    limits = np.iinfo(dtype)
    assert np.load(tmp_path / "a.npy")[0] == pytest.approx([limits.min, 7, limits.max], rel=1e-12)


@pytest.mark.parametrize(
    ("name", "image", "message"),
    [
        ("a.png", [[0.0, 1e6]], "fit none"),
        ("a.png", [[-1.0, 1.0]], "fit none"),
        ("a.png", [[0.0, 1e-9]], "fit none"),
        ("a.png", [[-5, 100]], "fit none"),
        ("a.png", [[0.0, np.nan]], "NaN"),
        ("a.tif", [[1j]], "real numbers"),
        ("a.png", np.ones((2, 9, 9)), "pages"),
        ("a.png", np.ones((9, 9, 5)), "channels"),
        ("a.png", [[0.0, 0.4, 2.3]], "16 grey levels"),
        ("a.png", np.ma.masked_equal([[1, 2]], 1), "no-data"),
        ("a.pgm", np.ones((8, 8, 3)), "colour"),
        ("a.gif", np.ones((8, 8)), "suffix"),
        ("a.jpg", np.ones((1, 70_000), np.uint8), "65,500"),
    ],
)
def test_what_would_be_destroyed_is_refused(tmp_path, name, image, message):
    with pytest.raises(InputError, match=message):
        write_image(tmp_path / name, image)
    assert not list(tmp_path.iterdir())


def test_jpeg_tells_each_loss(tmp_path):
    with pytest.warns(LossWarning) as caught:
        write_image(tmp_path / "a.jpg", np.full((8, 8, 4), 257 * 100, np.uint16))
    told = " ".join(str(warning.message) for warning in caught)
    assert all(word in told for word in ("cut to uint8", "lossy", "alpha"))
    assert Image.open(tmp_path / "a.jpg").getpixel((3, 3)) == (100, 100, 100)


def test_existing_file_survives_a_refusal_and_a_failed_write(tmp_path, monkeypatch):
    path = tmp_path / "a.png"
    path.write_bytes(b"mine")
    with pytest.raises(InputError, match="exists"):
        write_image(path, values((4, 4)))

    def fill_disk(draft, pictures):
        draft.write_bytes(b"half")
        raise OSError("full")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="full"):
        patch.setattr(png_codec, "write", fill_disk)
        write_image(path, values((4, 4)), overwrite=True)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"mine"]
    write_image(path, values((4, 4)), overwrite=True)
    assert decode_png(path) == (values((4, 4)).tolist(), 8)


@pytest.mark.parametrize("target", ["b.png", "b.jpg", "b.tif"])
@pytest.mark.parametrize("source", ["a.png", "a.jpg", "a.tif"])
def test_profile_and_resolution_cross_formats_and_nothing_turns_twice(tmp_path, source, target):
    exif = Image.Exif()
    exif[274] = 6
    image = Image.fromarray(values((8, 16, 3)))
    image.save(tmp_path / source, icc_profile=PROFILE, dpi=(254, 127), exif=exif)
    with warnings.catch_warnings(action="ignore", category=LossWarning):
        write_picture(tmp_path / target, read_picture(tmp_path / source))
    with Image.open(tmp_path / target) as written:
        assert written.size == (8, 16)
        assert written.getexif().get(274, 1) == 1
        assert written.info["icc_profile"] == PROFILE
        assert tuple(map(float, written.info["dpi"])) == pytest.approx((127, 254))


@pytest.mark.parametrize("orientation", [1, 8])
def test_camera_settings_survive_or_their_loss_is_told(tmp_path, orientation):
    exif = Image.Exif()
    exif.update({274: orientation, 271: "Maker"})
    exif.get_ifd(34665)[34855] = 6400
    Image.fromarray(values((8, 16, 3))).save(tmp_path / "a.jpg", exif=exif, icc_profile=PROFILE)
    picture = read_picture(tmp_path / "a.jpg")
    write_picture(tmp_path / "b.png", picture)
    kept = Image.open(tmp_path / "b.png").getexif()
    assert (kept[271], kept.get_ifd(34665)[34855]) == ("Maker", 6400)
    with pytest.warns(LossWarning, match="not kept: ICC profile, .*EXIF"):
        write_picture(tmp_path / "b.ppm", picture)


def test_png_gamma_survives(tmp_path):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", (250_000).to_bytes(4))
    Image.fromarray(values((4, 4))).save(tmp_path / "a.png", pnginfo=chunks)
    write_picture(tmp_path / "b.png", read_picture(tmp_path / "a.png"))
    assert Image.open(tmp_path / "b.png").info["gamma"] == 2.5


def test_twelve_bits_stay_twelve_bits(tmp_path):
    (tmp_path / "a.pgm").write_bytes(b"P2 2 1 4095 0 0")
    picture = replace(read_picture(tmp_path / "a.pgm"), pixels=np.array([[99.6, 5000.0]]))
    write_picture(tmp_path / "b.pgm", picture)
    write_picture(tmp_path / "b.tif", picture)
    assert (tmp_path / "b.pgm").read_bytes() == b"P5\n2 1\n4095\n\x00\x64\x0f\xff"
    with Image.open(tmp_path / "b.tif") as written:
        assert (np.array(written).tolist(), written.tag_v2[258]) == ([[100, 4095]], (12,))
    with pytest.warns(LossWarning, match="white level"):
        write_picture(tmp_path / "b.png", picture)


@pytest.mark.parametrize(("axes", "shape"), [("TZCYX", (2, 4, 3, 9, 3)), ("ZYXS", (2, 9, 8, 3))])
def test_imagej_stack_keeps_its_axes_and_calibration(tmp_path, axes, shape):
    stack = values(shape)
    metadata = {"axes": axes, "unit": "um", "spacing": 0.4, "finterval": 2.5, "Info": "NA = 1.4"}
    if "C" in axes:
        metadata |= {"LUTs": list(values((3, 3, 256))), "Ranges": (0.0, 9.0) * 3}
    tifffile.imwrite(tmp_path / "a.tif", stack, imagej=True, resolution=(9.5, 4), metadata=metadata)
    write_picture(tmp_path / "b.tif", read_picture(tmp_path / "a.tif"))
    with tifffile.TiffFile(tmp_path / "a.tif") as a, tifffile.TiffFile(tmp_path / "b.tif") as b:
        np.testing.assert_equal(b.imagej_metadata, a.imagej_metadata)
        np.testing.assert_array_equal(b.asarray(), stack)
        assert (b.series[0].axes, b.pages[0].resolution) == (axes, (9.5, 4))


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((8, 9, 1), {}),
        ((3, 8, 9), {"photometric": "rgb", "planarconfig": "separate"}),
        ((2, 4, 8, 9), {"photometric": "rgb", "planarconfig": "separate"}),
        ((5, 8, 9), {"photometric": "minisblack", "planarconfig": "separate"}),
        ((8, 9, 5), {"photometric": "minisblack", "planarconfig": "contig"}),
    ],
)
def test_tiff_channels_stay_on_their_axis(tmp_path, shape, options):
    tifffile.imwrite(tmp_path / "a.tif", values(shape), **options)
    write_picture(tmp_path / "b.tif", read_picture(tmp_path / "a.tif"))
    with tifffile.TiffFile(tmp_path / "b.tif") as file:
        np.testing.assert_array_equal(file.asarray(), values(shape), strict=True)
        assert (file.pages[0].imagelength, file.pages[0].imagewidth) == (8, 9)


def test_imagej_unit_outside_ascii_is_escaped(tmp_path):
    description = b"ImageJ=1.53\nunit=\xb5m\n"
    tifffile.imwrite(tmp_path / "a.tif", values((4, 5)), description=description, metadata=None)
    write_picture(tmp_path / "b.tif", read_picture(tmp_path / "a.tif"))
    assert rb"unit=\u00B5m" in (tmp_path / "b.tif").read_bytes()


def test_ome_file_keeps_its_xml_and_every_series(tmp_path):
    stacks = [values((2, 3, 8, 9), np.uint16), values((5, 6, 7))]
    with tifffile.TiffWriter(tmp_path / "a.ome.tif") as file:
        for stack, axes in zip(stacks, ["CZYX", "TYX"], strict=True):
            metadata = {"axes": axes, "PhysicalSizeX": 0.1, "PhysicalSizeXUnit": "µm"}
            file.write(stack, photometric="minisblack", metadata=metadata)
    pictures = read_pictures(tmp_path / "a.ome.tif")
    assert [picture.axes for picture in pictures] == ["CZYX", "TYX"]
    write_pictures(tmp_path / "b.tif", pictures)
    with tifffile.TiffFile(tmp_path / "a.ome.tif") as a, tifffile.TiffFile(tmp_path / "b.tif") as b:
        assert b.ome_metadata == a.ome_metadata
        np.testing.assert_equal([series.asarray() for series in b.series], stacks)


def test_instrument_text_tags_survive(tmp_path):
    tags = [(34682, "s", 0, "[Scan]\r\nPixelWidth=2e-9", True), (315, "s", 0, "Ada", True)]
    tifffile.imwrite(
        tmp_path / "a.tif", values((4, 5)), description="slide 7", metadata=None, extratags=tags
    )
    write_picture(tmp_path / "b.tif", read_picture(tmp_path / "a.tif"))
    with Image.open(tmp_path / "b.tif") as written:
        kept = [written.tag_v2[code] for code in (270, 315, 34682)]
    assert kept == ["slide 7", "Ada", "[Scan]\r\nPixelWidth=2e-9"]


def test_writing_floats_makes_no_whole_float_copy(tmp_path):
    image = np.broadcast_to(np.linspace(0, 255, 3000)[:, None], (1000, 3000, 3))
    tracemalloc.start()
    write_image(tmp_path / "a.tif", image, dtype="uint8")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < image.size * 4
