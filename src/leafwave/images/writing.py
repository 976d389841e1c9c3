"""Writing any image file, and saying what its format cannot hold."""

import os
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from leafwave.arrays import as_floats, full_white, real_array, without_mask
from leafwave.errors import InputError, checked_number, unknown
from leafwave.images import depth
from leafwave.images.listing import FORMATS, File
from leafwave.images.picture import Picture, from_array, from_samples, warn_of_loss
from leafwave.outputs import atomic


def write_image(
    path: File,
    image: ArrayLike,
    *,
    dtype: DTypeLike | None = None,
    white: float | None = None,
    overwrite: bool = False,
) -> None:
    """Save an array as an image file, which appears whole or not at all.

    TIFF and NPY store any type as it is, and PFM as float32. The other formats store integers, so
    floats are rounded and clipped on the first scale that fits them: 0..1 (stretched to 16 bits),
    0..255 (8 bits) or 0..65535 (16 bits) [1]_. A `LossWarning` tells of any loss.

    Parameters
    ----------
    path : str or path
        Its suffix chooses the format.
    image : array_like
        Its axes mean what they do to `denoise`.
    dtype : data type, optional
        The type to store. Values keep their units, but floats on 0..1 are stretched over an
        integer type.
    white : float, optional
        The value that becomes full white, so that no scale is inferred.
    overwrite : bool
        Whether an existing file may be replaced.

    References
    ----------
    .. [1] leafwave's manual, docs/files.md, "Writing".

    Examples
    --------
    >>> import leafwave
    >>> leafwave.write_image("estimate.png", [[0.2, 99.6, 255.0]])
    >>> leafwave.read_image("estimate.png").tolist()
    [[0, 100, 255]]
    """
    path, (array, nodata) = Path(path), without_mask(real_array(image))
    holds = codec_for(path).HOLDS
    must_be_alpha = array.shape[2:] in ((2,), (4,)) and "alpha" in holds and "channels" not in holds
    picture = (from_samples if must_be_alpha else from_array)(array, nodata=nodata)
    if dtype is not None or white is not None:
        white = None if white is None else checked_number("white", white, positive=True)
        picture = depth.converted(picture, depth.chosen(picture, storable(path, dtype), white))
    write_picture(path, picture, overwrite=overwrite)


def write_picture(path: File, picture: Picture, *, overwrite: bool = False) -> None:
    """Save a picture at its own depth, with all the metadata that the format can hold.

    Parameters
    ----------
    path, overwrite
        As in `write_image`.
    picture : Picture
        From `read_picture`, perhaps with new pixels from `dataclasses.replace`.

    References
    ----------
    .. [1] leafwave's manual, docs/files.md, "What survives".

    Examples
    --------
    >>> import leafwave
    >>> from leafwave.images.reading import read_picture
    >>> from leafwave.images.writing import write_picture
    >>> leafwave.write_image("dim.png", [[3, 200]], dtype="uint16")
    >>> write_picture("dim.tif", read_picture("dim.png"))
    >>> leafwave.read_image("dim.tif")
    array([[  3, 200]], dtype=uint16)
    """
    write_pictures(path, [picture], overwrite=overwrite)


def write_pictures(path: File, pictures: list[Picture], *, overwrite: bool = False) -> None:
    """Save what `read_pictures` returns."""
    path = Path(path)
    if not overwrite and os.path.lexists(path):
        raise InputError(f"{path} exists; pass overwrite=True to replace it")
    check_layout(path, pictures)
    codec = codec_for(path)
    stored = [_fitted(picture, codec) for picture in pictures]
    with atomic(path) as draft:
        codec.write(draft, stored)
    if lost := [name for p in stored for name in _metadata(p) if name not in codec.HOLDS]:
        warn_of_loss(f"not kept: {', '.join(dict.fromkeys(lost))}")


def check_layout(path: Path, pictures: list[Picture]) -> None:
    """Refuse a format that has no room for some of the pixels."""
    holds = codec_for(path).HOLDS - ({"colour"} if path.suffix.lower() == ".pgm" else set())
    longest = getattr(codec_for(path), "LONGEST_SIDE", np.inf)
    for picture in pictures:
        needs = {
            "unlike pages": len(pictures) > 1,
            "pages": picture.page_count > 1,
            "channels": picture.channel_count > (3 if picture.axes.endswith("S") else 1),
            "colour": picture.axes.endswith("S"),
            "NaN or no-data": np.isnan(picture.pixels.min()) or np.ma.is_masked(picture.frames()),
            f"side of over {longest:,} pixels": max(picture.pixels.shape) > longest,
        }
        for name in (name for name, needed in needs.items() if needed and name not in holds):
            raise InputError(f"{path}: {path.suffix} cannot hold this image's {name}; .tif can")


def codec_for(path: Path) -> ModuleType:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: {unknown('image suffix', path.suffix, FORMATS)}")
    return import_module(f"leafwave.images.{FORMATS[path.suffix.lower()]}")


def storable(path: Path, dtype: DTypeLike | None) -> np.dtype:
    """`dtype`, if the path's format holds it. By default, the deepest that the format has."""
    holds = codec_for(path).DTYPES
    stored = np.dtype(dtype or (holds[-1] if holds else "uint16"))
    if stored.kind not in "iuf" or (holds and stored.name not in holds):
        raise InputError(f"{path.suffix} cannot store {stored}")
    return stored


def _fitted(picture: Picture, codec: ModuleType) -> Picture:
    """The picture in a type that the format has."""
    if picture.nodata is not None and "no-data value" not in codec.HOLDS:
        pixels, picture = picture.masked(picture.pixels), replace(picture, nodata=None)
        if np.ma.is_masked(pixels):
            dtype = np.result_type(picture.dtype, np.float32)
            picture = replace(picture, pixels=as_floats(pixels), dtype=dtype, white=None)
    nearest = depth.nearest(picture, codec.DTYPES)
    if nearest.gain < 1 or not (nearest.white or np.can_cast(picture.dtype, nearest.dtype)):
        warn_of_loss(f"{picture.dtype} is cut to {nearest.dtype}")
    return depth.converted(picture, nearest)


def _metadata(picture: Picture) -> list[str]:
    has = {
        "alpha": picture.alpha is not None,
        "white level": picture.white != full_white(picture.dtype),
        "ICC profile": picture.icc_profile,
        "resolution": picture.resolution,
        "EXIF": picture.exif,
        **picture.native,
        "other metadata": picture.has_other_metadata,
    }
    return [name for name, present in has.items() if present]
