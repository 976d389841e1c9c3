"""Writing any image file, and saying what its format cannot hold."""

import importlib
import os
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from leafwave.errors import InputError, unknown
from leafwave.images import depth
from leafwave.images.listing import FORMATS
from leafwave.images.picture import Picture, from_array, full_white, warn_of_loss
from leafwave.outputs import atomic


def write_image(
    path: str | os.PathLike[str],
    image: ArrayLike,
    *,
    dtype: DTypeLike | None = None,
    white: float | None = None,
    overwrite: bool = False,
) -> None:
    """Save an array in the format of the path's suffix. The file appears whole or not at all.

    A last axis of 2, 3 or 4 is grey and alpha, RGB or RGBA; other leading axes are pages.

    TIFF and NPY store any type as it is. PNG, PGM, PPM and JPEG store integers, so floats are
    rounded and clipped on the first scale that fits them, with half as much again for overshoot:
    0..1 (stretched to 16 bits), 0..255 (8 bits) or 0..65535 (16 bits).

    `dtype` names the type to store: values keep their units, but floats on 0..1 are stretched over
    an integer type. `white` names the value that becomes full white, so that nothing is inferred.
    Whatever is lost beyond rounding is told in a `LossWarning`.
    """
    picture = from_array(np.asarray(image))
    if white is not None and not 0 < white < np.inf:
        raise InputError(f"white must be a positive number, not {white}")
    if dtype is not None or white is not None:
        holds = _codec(Path(path)).DTYPES
        stored = np.dtype(dtype or (holds[-1] if holds else "uint16"))
        if stored.kind not in "iuf" or (holds and stored.name not in holds):
            raise InputError(f"{Path(path).suffix} cannot store {stored}")
        if white is None:
            on_unit_scale = picture.white is None and picture.pixels.max() <= 1 + depth.OVERSHOOT
            white = 1 if on_unit_scale else full_white(stored) or 1
        picture = depth.rescaled(picture, stored, white)
    write_picture(path, picture, overwrite=overwrite)


def write_picture(
    path: str | os.PathLike[str], picture: Picture, *, overwrite: bool = False
) -> None:
    """Save a picture at its own depth, with all the metadata that the format can hold."""
    write_pictures(path, [picture], overwrite=overwrite)


def write_pictures(
    path: str | os.PathLike[str], pictures: list[Picture], *, overwrite: bool = False
) -> None:
    """Save what `read_pictures` returns."""
    path = Path(path)
    if not overwrite and os.path.lexists(path):
        raise InputError(f"{path} exists; pass overwrite=True to replace it")
    check_layout(path, pictures)
    codec = _codec(path)
    stored = [depth.fitted(_squeezed(picture, codec), codec.DTYPES) for picture in pictures]
    lost = [name for picture in stored for name in _lost(picture, codec)]
    with atomic(path) as draft:
        codec.write(draft, stored)
    if lost:
        warn_of_loss(f"not kept: {', '.join(dict.fromkeys(lost))}")


def check_layout(path: Path, pictures: list[Picture]) -> None:
    """Refuse a format that has no room for some of the pixels."""
    codec, first = _codec(path), pictures[0]
    needs = {
        "unlike pages": len(pictures) > 1,
        "pages": first.page_count > 1,
        "channels": first.axes.endswith("C") and first.pixels.shape[-1] > 1,
        "colour": first.axes.endswith("S"),
    }
    holds = codec.HOLDS - {"colour"} if path.suffix.lower() == ".pgm" else codec.HOLDS
    for name, needed in needs.items():
        if needed and name not in holds:
            raise InputError(f"{path}: {path.suffix} cannot hold this image's {name}; .tif can")


def _codec(path: Path) -> ModuleType:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: {unknown('image suffix', path.suffix, FORMATS)}")
    return importlib.import_module(f"leafwave.images.{FORMATS[path.suffix.lower()]}")


def _squeezed(picture: Picture, codec: ModuleType) -> Picture:
    """Without the axes of length 1 that a format of one page has no place for."""
    if "pages" in codec.HOLDS:
        return picture
    y = picture.axes.index("Y")
    axes = "YXS" if picture.axes.endswith("S") else "YX"
    shape = picture.pixels.shape[y : y + len(axes)]
    alpha = None if picture.alpha is None else picture.alpha.reshape(shape[:2])
    return replace(picture, pixels=picture.pixels.reshape(shape), axes=axes, alpha=alpha)


def _lost(picture: Picture, codec: ModuleType) -> list[str]:
    has = {
        "alpha": picture.alpha is not None,
        "white level": picture.white != full_white(picture.dtype),
        "ICC profile": picture.icc_profile,
        "resolution": picture.resolution,
        "EXIF": picture.exif,
        **picture.native,
    }
    unheld = [name for name, present in has.items() if present and name not in codec.HOLDS]
    return [*unheld, *picture.left_behind]
