"""TIFF, through tifffile: ordinary pages, maps, and ImageJ and OME stacks."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from leafwave.arrays import full_white, has_channels
from leafwave.errors import InputError
from leafwave.images import tiff_pages, viewing
from leafwave.images.picture import Picture, check_size, from_array, stacked

DTYPES = None
IMAGEJ, OME, TAGS, LOOKUP = "ImageJ metadata", "OME metadata", "TIFF tags", "lookup table"
ALPHA_AT = "order of bands"
HOLDS = {"colour", "channels", "pages", "unlike pages", "alpha", "NaN or no-data", "no-data value"}
HOLDS |= {"white level", "ICC profile", "resolution", IMAGEJ, OME, TAGS, LOOKUP, ALPHA_AT}

_UNITS = {1: "none", 2: "inch", 3: "centimeter"}
_GEO = {33550, 33922, 34264, 34735, 34736}
_UNCOPIED = {42113, 51123}  # the no-data value, and Micro-Manager's record of the input's name
_LAST_STRUCTURAL, _REWRITTEN = 532, {34675, 42113, 50838, 50839}  # ICC, no-data and ImageJ
_OME_TYPE = re.compile(r"""\sType=["'](u?int\d+|float|double|bit)["']""")
_LARGEST = float(np.finfo(np.float32).max)  # a common no-data value, often printed short
_CLASSIC_BYTES = 2**32 - 2**25


def read(path: Path) -> list[Picture]:
    """One picture for each series, or for each run of pages that have the same shape and type."""
    with tiff_pages.opened(path) as file:
        pages, first = tiff_pages.full_size_pages(file), file.pages.first
        series = tiff_pages.arranged(file, pages)
        values = sum(part.size for part in series or pages)
        for page in pages:
            check_size(page.keyframe.imagelength, page.keyframe.imagewidth, values)
        stack: dict[str, Any] = {}
        if file.is_ome and len(pages) == len(file.pages):  # the XML points at pages by number
            stack[OME] = file.ome_metadata
        elif file.is_imagej and len({page.shape for page in pages}) == 1:
            labels = tifffile.imagej_metadata_tag(first.tags.valueof("IJMetadata", {}), "<")
            stack[IMAGEJ] = first.imagej_description, list(labels if series else ())
        pictures = stacked([_decode(part, stack) for part in series or pages])
        copied = {tag[0] for tag in _kept_tags(first)} | _REWRITTEN
        lost = [tag for tag in first.tags if tag.code > _LAST_STRUCTURAL and tag.code not in copied]
        unused = not stack and (first.is_ome or first.is_imagej)
        has_more = bool(lost or unused or first.subifds or len(pages) < len(file.pages))
    return [replace(picture, has_other_metadata=has_more) for picture in pictures]


def _decode(part: Any, stack: dict[str, Any]) -> Picture:
    """A page or a series as a viewer shows it, except that measured values stay as they are."""
    page, axes, pixels = part.keyframe, part.axes, part.asarray()
    if "S" in axes:
        pixels, axes = np.moveaxis(pixels, axes.index("S"), -1), axes.replace("S", "") + "S"
    elif axes[:-1].endswith("YX"):  # an array saved with its planes last, as in "YXZ"
        axes = axes[:-1] + "C"
    if not re.search("YX[SC]?$", axes) or (axes.endswith("QYX") and has_channels(pixels)):
        axes = None  # a bare array, saved with no names for its axes
    native, profile, nodata, extras = dict(stack), page.iccprofile, _nodata(page), page.extrasamples
    alpha_at = next((place - len(extras) for place, kind in enumerate(extras) if kind), 0)
    if alpha_at < -1:  # further bands follow it
        pixels[..., alpha_at:], native[ALPHA_AT] = np.roll(pixels[..., alpha_at:], -1, -1), alpha_at
    white = 2**page.bitspersample - 1 if pixels.dtype.kind == "u" else None
    is_measured = stack or nodata is not None or pixels.dtype.kind in "if"

    unstated = PHOTOMETRIC.RGB if page.samplesperpixel == 3 else PHOTOMETRIC.MINISBLACK
    match page.tags.valueof("PhotometricInterpretation", unstated):
        case PHOTOMETRIC.PALETTE if OME in stack or (is_measured and _is_ramp(page.colormap)):
            native[LOOKUP] = {"photometric": "palette", "colormap": page.colormap}
        case PHOTOMETRIC.PALETTE if nodata is None and not extras:
            pixels, axes, white = _palette(page.colormap).take(pixels, 0), part.axes + "S", None
        case PHOTOMETRIC.MINISWHITE if is_measured:
            native[LOOKUP] = {"photometric": "miniswhite"}
        case PHOTOMETRIC.MINISWHITE:
            grey = pixels[..., 0] if extras else pixels
            grey[...] = white - grey if white else ~grey
        case PHOTOMETRIC.SEPARATED:
            rgb, profile = viewing.cmyk_to_rgb(pixels[..., :4], profile)
            pixels = np.concatenate([rgb, pixels[..., 4:]], axis=-1)
        case PHOTOMETRIC.YCBCR if page.compression == COMPRESSION.JPEG:
            pass  # the JPEG decoder returns RGB
        case other if other not in (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.RGB):
            raise InputError(f"this {PHOTOMETRIC(other).name} TIFF is not read; use grey or RGB")
    if axes and (page.photometric == PHOTOMETRIC.MINISBLACK or pixels.shape[-1] - any(extras) < 3):
        axes = axes.replace("S", "C")
    if EXTRASAMPLE.ASSOCALPHA in extras:
        straight = pixels[..., :-1] / np.where(pixels[..., -1:], pixels[..., -1:] / (white or 1), 1)
        pixels[..., :-1] = straight.round().clip(0, white) if white else straight

    native[TAGS] = _kept_tags(page)
    (x, y), unit = page.resolution, _UNITS.get(page.resolutionunit, "none")
    is_stated = "XResolution" in page.tags and x > 0 and y > 0 and (x, y, unit) != (1, 1, "none")
    picture = from_array(pixels, axes, any(extras), white=white, nodata=nodata, icc_profile=profile)
    resolution = (x, y, unit) if is_stated else None
    picture = replace(picture, resolution=resolution, planar="SYX" in part.axes, native=native)
    return picture if stack else viewing.upright(picture, page.tags.valueof("Orientation"))


def _kept_tags(page: Any) -> list[Any]:
    """A map's place, and any text that is no layout: authorship, or a microscope's settings."""
    layouts = (page.shaped_description, page.imagej_description, page.is_ome and page.description)
    texts = [tag for tag in page.tags if tag.dtype == tifffile.DATATYPE.ASCII]
    kept = [t.astuple() for t in texts if t.code not in _UNCOPIED and t.value not in layouts]
    return kept + [(t.code, t.dtype, t.count, t.value, True) for t in page.tags if t.code in _GEO]


def _nodata(page: tifffile.TiffPage) -> float | None:
    with suppress(ValueError):
        value = float(page.tags.valueof("GDAL_NODATA", "").replace(",", "."))
        return np.sign(value) * _LARGEST if np.isclose(abs(value), _LARGEST) else value
    return None


def _is_ramp(colormap: np.ndarray) -> bool:
    """A smooth table tints intensities; a jumbled one is a palette, whose indices mean nothing."""
    return bool(np.abs(np.diff(colormap.astype(float))).mean() < colormap.max() / 32)


def _palette(colormap: np.ndarray) -> np.ndarray:
    # Entries have 16 bits, but most writers fill them from 8: as v, 256 v or 257 v.
    high, low = np.divmod(colormap.T, 256)
    has_8_bits = not high.any() or np.all((low == 0) | (low == high))
    return (high | low).astype(np.uint8) if has_8_bits else colormap.T


def write(path: Path, pictures: list[Picture]) -> None:
    size = sum(p.pixels.nbytes + (0 if p.alpha is None else p.alpha.nbytes) for p in pictures)
    description = _stack_description(pictures).encode() or None
    # Anything else needs tifffile's own record of its axes.
    plain = description or all(re.fullmatch("I?YXS?", picture.axes) for picture in pictures)
    with tifffile.TiffWriter(path, bigtiff=size > _CLASSIC_BYTES, byteorder="<", ome=False) as file:
        for picture in pictures:
            values = picture.with_alpha()
            if alpha_at := picture.native.get(ALPHA_AT):
                values[..., alpha_at:] = np.roll(values[..., alpha_at:], 1, -1)
            axes = picture.axes.ljust(values.ndim, "S")
            if picture.planar:
                values, axes = np.moveaxis(values, -1, -3), axes[:-3] + "SYX"
            metadata = None if plain else {"axes": axes}
            file.write(values, description=description, metadata=metadata, **_page_options(picture))
            description = None


def _stack_description(pictures: list[Picture]) -> str:
    """OME's or ImageJ's own text, with its type or its counts made true of the pictures."""
    first = pictures[0]
    if xml := first.native.get(OME):
        kind = {"float32": "float", "float64": "double"}.get(first.dtype.name, first.dtype.name)
        if {p.dtype for p in pictures} != {first.dtype} or set(_OME_TYPE.findall(xml)) == {kind}:
            return xml
        return re.sub(r"\sSignificantBits=.\d+.", "", _OME_TYPE.sub(f' Type="{kind}"', xml))
    if IMAGEJ not in first.native or len(pictures) > 1:
        return ""
    version, *lines = first.native[IMAGEJ][0].splitlines()
    names = [{"C": "channels", "T": "frames"}.get(a, "slices") for a in first.axes.split("Y")[0]]
    counts = [f"{name}={size}" for name, size in zip(names, first.pixels.shape, strict=False)]
    others = [line for line in lines if not re.match("(images|channels|slices|frames)=", line)]
    text = "\n".join([version, f"images={first.page_count}", *counts, *others, ""])
    # ImageJ reads ASCII, and itself spells a micro sign as an escape.
    return "".join(c if c.isascii() else f"\\u{ord(c):04X}" for c in text)


def _page_options(picture: Picture) -> dict[str, Any]:
    colours = 3 if picture.axes.endswith("S") else 1
    extras = ["unspecified"] * (picture.channel_count - colours + (picture.alpha is not None))
    if picture.alpha is not None:
        extras[picture.native.get(ALPHA_AT, -1)] = "unassalpha"
    tags = picture.native.get(TAGS, []) + picture.native.get(IMAGEJ, ("", []))[1]
    if picture.nodata is not None:
        tags.append(("GDAL_NODATA", "s", 0, f"{picture.nodata:.17g}", False))
    options: dict[str, Any] = {"extratags": tags, "iccprofile": picture.icc_profile}
    options |= {"photometric": "rgb" if colours == 3 else "minisblack", "software": False}
    if colours + len(extras) > 1:
        options.update(planarconfig="separate" if picture.planar else "contig", extrasamples=extras)
    lookup = picture.native.get(LOOKUP, {})
    if "colormap" not in lookup or lookup["colormap"].shape[1] - 1 == picture.white:
        options |= lookup
    if picture.resolution:
        options.update(resolution=picture.resolution[:2], resolutionunit=picture.resolution[2])
    if picture.white and picture.white != full_white(picture.dtype):
        options["bitspersample"] = picture.white.bit_length()
    return options
