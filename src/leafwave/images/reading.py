"""Reading any image file."""

import os
from pathlib import Path

import numpy as np

from leafwave.errors import InputError
from leafwave.images import jpeg, netpbm, npy, pfm, png, tiff
from leafwave.images.picture import Picture, warn_of_loss


def read_image(path: str | os.PathLike[str]) -> np.ndarray:
    """The image as a viewer shows it, at full depth and in the file's own units.

    The shape is (H, W) or (H, W, C), with alpha as the last channel and any pages in front.
    """
    return read_picture(path).with_alpha()


def read_picture(path: str | os.PathLike[str]) -> Picture:
    """The image with its metadata. Of a TIFF whose pages differ in shape, the first like ones."""
    first, *others = read_pictures(path)
    if others:
        skipped = sum(picture.page_count for picture in others)
        warn_of_loss(f"{path}: left out {skipped} unlike page(s); read_pictures returns them all")
    return first


def read_pictures(path: str | os.PathLike[str]) -> list[Picture]:
    """Everything in a file. Only a TIFF can hold more than one picture."""
    try:
        return _decode(Path(path))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _decode(path: Path) -> list[Picture]:
    try:
        with path.open("rb") as file:
            start = file.read(8)
    except OSError as error:
        raise InputError(error.strerror) from error
    # By content, since a wrong suffix is common.
    codecs = [c for c in (png, jpeg, tiff, netpbm, pfm, npy) if start.startswith(c.SIGNATURES)]
    if not codecs:
        raise InputError(
            "not a PNG, JPEG, TIFF, PGM, PPM, grey PFM or NPY image"
            if start
            else "the file is empty"
        )
    try:
        return codecs[0].read(path)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each decoder fails in its own ways on bad bytes
        reason = " ".join(str(error).split())[:120] or type(error).__name__
        raise InputError(f"the file is truncated or damaged ({reason})") from error
