"""TIFF, through tifffile: ordinary pages, and ImageJ and OME stacks."""

import itertools
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from leafwave.errors import InputError
from leafwave.images.picture import (
    Picture,
    Resolution,
    check_size,
    from_array,
    full_white,
    warn_of_loss,
)
from leafwave.images.viewing import cmyk_to_rgb, upright

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
DTYPES = None
IMAGEJ, OME, LOOKUP, TEXT = "ImageJ metadata", "OME metadata", "lookup table", "TIFF text tags"
HOLDS = {
    *("colour", "channels", "pages", "unlike pages", "alpha", "white level"),
    *("ICC profile", "resolution", IMAGEJ, OME, LOOKUP, TEXT),
}

_UNITS = {1: "none", 2: "inch", 3: "centimeter"}
_UNKEPT = {
    34665: "EXIF",
    700: "XMP",
    33723: "IPTC",
    330: "reduced copies",
    51123: "Micro-Manager's frame records",
    34412: "LSM metadata",
    33628: "MetaMorph metadata",
    34377: "Photoshop settings",
    37724: "Photoshop layers",
    33550: "GeoTIFF scale",
    34735: "GeoTIFF keys",
}
_DESCRIPTION, _ORIENTATION = 270, 274
# tifffile works these out from the array.
_IMAGEJ_LAYOUT = {"ImageJ", "images", "channels", "slices", "frames", "hyperstack"}
_CLASSIC_TIFF_BYTES = 2**32 - 2**25


def read(path: Path) -> list[Picture]:
    """One picture for each series, or for each run of pages that have the same shape and type."""
    # Each file stands alone, even if it is one of a set that names the others.
    alone: dict[str, Any] = {"_multifile": False, "is_mmstack": False, "is_ndtiff": False}
    with _logged_damage_raised(), tifffile.TiffFile(path, **alone) as file:
        by_series = _series_cover_file(file)
        parts: list[Any] = list(file.series) if by_series else _pages(file)
        for part in parts:
            check_size(part.keyframe.imagelength, part.keyframe.imagewidth)
        check_size(0, 0, sum(part.size for part in parts))
        stack_metadata = _stack_metadata(file)
        pictures = [_decode(part, stack_metadata) for part in parts]
    if by_series:
        return pictures
    runs = itertools.groupby(pictures, lambda p: (p.pixels.shape, p.dtype, p.alpha is None))
    return [_stack(list(run)) for _, run in runs]


@contextmanager
def _logged_damage_raised() -> Iterator[None]:
    """tifffile only logs a broken chain of pages, and would return the ones before the break."""
    reader, damage = threading.get_ident(), []

    def collect(record: logging.LogRecord) -> bool:
        ours = record.thread == reader
        if ours and record.levelno >= logging.ERROR and "invalid data type" not in record.msg:
            damage.append(record.getMessage().rpartition("> ")[2])
        return not ours

    tifffile.logger().addFilter(collect)
    try:
        yield
    finally:
        tifffile.logger().removeFilter(collect)
    if damage:
        raise EOFError(damage[0])


def _pages(file: tifffile.TiffFile) -> list[Any]:
    """Every page but the thumbnails."""
    pages = [page.aspage() for page in file.pages]
    full_size = [page for page in pages if not page.is_reduced] or pages
    if len(full_size) < len(pages):
        warn_of_loss("thumbnail pages are left out")
    return full_size


def _series_cover_file(file: tifffile.TiffFile) -> bool:
    """Whether the file's metadata arranges its pages, in a way that writing them back keeps."""
    kind = file.series[0].kind
    if kind == "ome":
        order = [page and page.index for series in file.series for page in series]
        return order == list(range(len(file.pages)))
    if kind == "shaped":
        return len(file.series) == 1 or len(file.series) < len(file.pages)
    return kind not in ("generic", "uniform")


def _stack_metadata(file: tifffile.TiffFile) -> dict[str, Any]:
    if file.is_ome:
        return {OME: file.ome_metadata}
    if not file.imagej_metadata:
        return {}
    kept = {key: value for key, value in file.imagej_metadata.items() if key not in _IMAGEJ_LAYOUT}
    for key, value in kept.items():
        if isinstance(value, str) and key not in ("Info", "Labels"):
            # These go in an ASCII tag, where ImageJ itself spells a micro sign as an escape.
            kept[key] = "".join(c if c.isascii() else f"\\u{ord(c):04X}" for c in value)
    return {IMAGEJ: kept}


def _decode(part: Any, stack_metadata: dict[str, Any]) -> Picture:
    """A page or a series as a viewer shows it, except that a microscope's counts stay counts."""
    page, axes = part.keyframe, part.axes
    if np.add(page.dataoffsets, page.databytecounts).max() > page.parent.filehandle.size:
        raise EOFError("its pixels end early")
    pixels = part.asarray()
    if "S" in axes:
        pixels, axes = np.moveaxis(pixels, axes.index("S"), -1), axes.replace("S", "") + "S"
    if not axes.endswith(("YX", "YXS")):  # an array saved with its planes last, as in "YXZ"
        axes = axes[:-1] + "C" if axes[:-1].endswith("YX") else None
    profile, native = page.iccprofile, stack_metadata | _text_tags(page)
    left_behind = [name for code, name in _UNKEPT.items() if code in page.tags]
    white = 2**page.bitspersample - 1 if pixels.dtype.kind == "u" else None
    has_alpha = page.extrasamples[-1:] in ((EXTRASAMPLE.ASSOCALPHA,), (EXTRASAMPLE.UNASSALPHA,))

    unstated = PHOTOMETRIC.RGB if page.samplesperpixel == 3 else PHOTOMETRIC.MINISBLACK
    match page.tags.valueof("PhotometricInterpretation", unstated):
        case PHOTOMETRIC.PALETTE if stack_metadata and _is_ramp(page.colormap):
            native[LOOKUP] = {"photometric": "palette", "colormap": page.colormap}
        case PHOTOMETRIC.MINISWHITE if stack_metadata or pixels.dtype.kind in "if":
            native[LOOKUP] = {"photometric": "miniswhite"}
        case PHOTOMETRIC.PALETTE:
            pixels, white = _expand_palette(pixels, page.colormap, has_alpha), None
            axes = axes and axes.removesuffix("S") + "S"
        case PHOTOMETRIC.MINISWHITE:
            grey = pixels[..., 0] if has_alpha else pixels
            grey[...] = white - grey if white else ~grey
        case PHOTOMETRIC.SEPARATED:
            rgb, profile = cmyk_to_rgb(pixels[..., :4], profile)
            pixels = np.concatenate([rgb, pixels[..., 4:]], axis=-1)
            left_behind.append("CMYK inks (now RGB)")
        case PHOTOMETRIC.MINISBLACK:
            axes = axes and axes.replace("S", "C")
        case PHOTOMETRIC.RGB:
            pass
        case PHOTOMETRIC.YCBCR if page.compression == COMPRESSION.JPEG:
            pass  # the JPEG decoder returns RGB
        case other:
            raise InputError(f"{PHOTOMETRIC(other).name} TIFF is not read; save it as grey or RGB")

    (x, y), unit = page.resolution, _UNITS.get(page.resolutionunit, "none")
    has_resolution = (
        "XResolution" in page.tags and x > 0 and y > 0 and (x, y, unit) != (1, 1, "none")
    )
    picture = from_array(
        pixels,
        axes,
        has_alpha=has_alpha,
        white=white,
        icc_profile=profile,
        resolution=Resolution(x, y, unit) if has_resolution else None,
        planar="SYX" in part.axes and IMAGEJ not in native,
        native=native,
        left_behind=tuple(left_behind),
    )
    if page.extrasamples[-1:] == (EXTRASAMPLE.ASSOCALPHA,):
        picture = _unmultiplied(picture)
    return picture if stack_metadata else upright(picture, page.tags.valueof(_ORIENTATION))


def _is_ramp(colormap: np.ndarray) -> bool:
    """A smooth table tints intensities; a jumbled one is a palette, whose indices mean nothing."""
    return bool(np.abs(np.diff(colormap.astype(float))).mean() < colormap.max() / 32)


def _expand_palette(pixels: np.ndarray, colormap: np.ndarray, has_alpha: bool) -> np.ndarray:
    # Entries have 16 bits, but most writers fill them from 8: as v, 256 v or 257 v.
    high, low = np.divmod(colormap.T, 256)
    if not high.any():
        colours = low.astype(np.uint8)
    else:
        colours = high.astype(np.uint8) if np.all((low == 0) | (low == high)) else colormap.T
    if not has_alpha:
        return colours.take(pixels, axis=0)
    alpha = pixels[..., 1:].astype(colours.dtype) * (
        257 if colours.itemsize > pixels.itemsize else 1
    )
    return np.concatenate([colours.take(pixels[..., 0], axis=0), alpha], axis=-1)


def _unmultiplied(picture: Picture) -> Picture:
    assert picture.alpha is not None
    alpha = picture.alpha if picture.channel_axis is None else picture.alpha[..., None]
    pixels = picture.pixels / np.where(alpha > 0, alpha / np.float32(picture.white or 1), 1)
    if picture.white:
        pixels = np.rint(pixels, out=pixels).clip(0, picture.white, out=pixels)
    return replace(picture, pixels=pixels.astype(picture.dtype))


def _text_tags(page: tifffile.TiffPage) -> dict[str, Any]:
    """Authorship, and the acquisition settings that microscopes put in private text tags."""
    describes_layout = page.is_shaped or page.is_imagej or page.is_ome
    skipped = {*_UNKEPT, _DESCRIPTION} if describes_layout else set(_UNKEPT)
    tags = [
        tag.astuple()
        for tag in page.tags
        if tag.dtype == tifffile.DATATYPE.ASCII and tag.code not in skipped
    ]
    return {TEXT: tags} if tags else {}


def _stack(pages: list[Picture]) -> Picture:
    first = pages[0]
    if len(pages) == 1:
        return first
    own_tags = any(
        page.native.get(TEXT) != first.native.get(TEXT) for page in pages if TEXT in page.native
    )
    alphas = [page.alpha for page in pages if page.alpha is not None]
    return replace(
        first,
        pixels=np.stack([page.pixels for page in pages]),
        axes="I" + first.axes,
        alpha=np.stack(alphas) if alphas else None,
        left_behind=first.left_behind + ("later pages' text tags",) * own_tags,
    )


def write(path: Path, pictures: list[Picture]) -> None:
    first = pictures[0]
    imagej_types = ("uint8",) if first.channel_axis else ("uint8", "uint16", "int16", "float32")
    imagej = IMAGEJ in first.native and len(pictures) == 1 and first.dtype.name in imagej_types
    if IMAGEJ in first.native and not imagej:
        warn_of_loss(f"not kept: {IMAGEJ}, as ImageJ's own format cannot hold this image")
    size = sum(p.pixels.nbytes + (0 if p.alpha is None else p.alpha.nbytes) for p in pictures)
    big = size > _CLASSIC_TIFF_BYTES and not imagej
    with tifffile.TiffWriter(path, bigtiff=big, imagej=imagej, ome=False) as file:
        for picture in pictures:
            options = _page_options(picture)
            if imagej:
                axes = picture.axes.replace("I", "Z")
                options["metadata"] = {**picture.native[IMAGEJ], "axes": axes}
            elif OME in picture.native:
                # The XML points at pages by number, and they are written in the order read.
                options["metadata"] = None
                if picture is first:
                    options["description"] = picture.native[OME].encode()
            elif picture.axes in ("YX", "YXS", "IYX", "IYXS"):
                options["metadata"] = None
            elif picture.alpha is None and not picture.planar:
                options["metadata"] = {"axes": picture.axes}
            values = picture.with_alpha()
            file.write(np.moveaxis(values, -1, -3) if picture.planar else values, **options)


def _page_options(picture: Picture) -> dict[str, Any]:
    colours = 3 if picture.axes.endswith("S") else 1
    channels = 1 if picture.channel_axis is None else picture.pixels.shape[-1]
    extras = ["unspecified"] * (channels - colours) + ["unassalpha"] * (picture.alpha is not None)
    arrangement = "separate" if picture.planar else "contig"
    options: dict[str, Any] = {
        "photometric": "rgb" if colours == 3 else "minisblack",
        "planarconfig": arrangement if colours + len(extras) > 1 else None,
        "extrasamples": extras or None,
        "iccprofile": picture.icc_profile,
        "software": False,
        "extratags": picture.native.get(TEXT),
        **picture.native.get(LOOKUP, {}),
    }
    if picture.resolution:
        options.update(resolution=picture.resolution[:2], resolutionunit=picture.resolution.unit)
    if picture.white and picture.white != full_white(picture.dtype):
        options["bitspersample"] = picture.white.bit_length()
    return options
