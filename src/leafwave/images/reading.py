"""Reading any image file."""

from importlib import import_module
from pathlib import Path

import numpy as np

from leafwave.arrays import MOST_CHANNELS
from leafwave.errors import InputError
from leafwave.images.listing import File, codec_of
from leafwave.images.picture import Picture, warn_of_loss


def read_image(path: File) -> np.ndarray:
    """Read an image as a viewer shows it, at full depth and in the file's own units.

    Parameters
    ----------
    path : str or path
        A PNG, JPEG, TIFF, BMP, WebP, PGM, PPM, PFM or NPY file. Its content tells which [1]_.

    Returns
    -------
    ndarray
        (H, W) or (H, W, C), with alpha last, and any pages or over 8 channels in front. It is
        masked where the file declares pixels missing.

    References
    ----------
    .. [1] leafwave's manual, docs/files.md, "Reading".

    Examples
    --------
    >>> import leafwave
    >>> leafwave.write_image("row.png", [[0, 1000, 65535]], dtype="uint16")
    >>> leafwave.read_image("row.png")
    array([[    0,  1000, 65535]], dtype=uint16)
    """
    picture = read_picture(path)
    image = picture.masked(picture.with_alpha())
    has_many = not picture.axes.endswith("X") and image.shape[-1] > MOST_CHANNELS
    return np.moveaxis(image, -1, -3) if has_many else image


def read_picture(path: File) -> Picture:
    """Read an image together with its metadata, which `write_picture` can save again.

    Parameters
    ----------
    path : str or path
        As in `read_image`. If its pages differ in shape, the first like ones are read.

    Returns
    -------
    Picture

    References
    ----------
    .. [1] leafwave's manual, docs/files.md, "What survives".

    Examples
    --------
    >>> import leafwave
    >>> from leafwave.images.reading import read_picture
    >>> leafwave.write_image("red.png", [[[255, 0, 0]]], dtype="uint8")
    >>> picture = read_picture("red.png")
    >>> picture.axes, picture.white
    ('YXS', 255)
    """
    first, *others = read_pictures(path)
    if others:
        skipped = sum(picture.page_count for picture in others)
        warn_of_loss(f"{path}: left out {skipped} unlike page(s); read_pictures returns them all")
    return first


def read_pictures(path: File) -> list[Picture]:
    """Every full-size image in a file."""
    try:
        if not Path(path).stat().st_size:
            raise InputError("the file is empty")
        if not (codec := codec_of(path)):
            raise InputError("not a PNG, JPEG, TIFF, BMP, WebP, PGM, PPM, PFM or NPY image")
        return import_module(f"leafwave.images.{codec}").read(Path(path))
    except (MemoryError, ImportError):
        raise
    except Exception as error:  # each decoder fails in its own ways on bad bytes
        reason = getattr(error, "strerror", None) or " ".join(str(error).split())
        if not isinstance(error, InputError) and not getattr(error, "filename", None):
            reason = f"the file is truncated or damaged ({reason[:120] or type(error).__name__})"
        raise InputError(f"{path}: {reason}") from error
