"""Reading any image file."""

from importlib import import_module
from pathlib import Path

import numpy as np

from leafwave.arrays import MOST_CHANNELS
from leafwave.errors import InputError
from leafwave.images.listing import File, codec_of
from leafwave.images.picture import Picture, warn_of_loss


def read_image(path: File) -> np.ndarray:
    """The image as a viewer shows it, at full depth and in the file's own units.

    The shape is (H, W) or (H, W, C), with alpha last, and any pages or over 8 channels in front.
    The array is masked where the file declares pixels missing.
    """
    picture = read_picture(path)
    image = picture.masked(picture.with_alpha())
    has_many = not picture.axes.endswith("X") and image.shape[-1] > MOST_CHANNELS
    return np.moveaxis(image, -1, -3) if has_many else image


def read_picture(path: File) -> Picture:
    """The image with its metadata. Of a file whose pages differ in shape, the first like ones."""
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
