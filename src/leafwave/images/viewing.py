"""What an image viewer does to stored values before it shows them."""

import struct
from dataclasses import replace

import imagecodecs
import numpy as np
from PIL.ExifTags import Base

from leafwave.images.picture import Picture, warn_of_loss

EXIF_PREFIX = b"Exif\0\0"
# Which of the upright axes each orientation flips. From 5 on, it first transposes them.
_FLIPS = {2: "X", 3: "YX", 4: "Y", 5: "", 6: "X", 7: "YX", 8: "Y"}


def upright(picture: Picture, orientation: int) -> Picture:
    """Apply an EXIF or TIFF orientation."""
    if orientation not in _FLIPS:
        return picture
    y, resolution = picture.axes.index("Y"), picture.resolution

    def turn(array: np.ndarray) -> np.ndarray:
        array = array.swapaxes(y, y + 1) if orientation >= 5 else array
        return np.flip(array, tuple(map(picture.axes.index, _FLIPS[orientation]))).copy()

    if orientation >= 5 and resolution:
        resolution = resolution[1], resolution[0], resolution[2]
    alpha = None if picture.alpha is None else turn(picture.alpha)
    return replace(picture, pixels=turn(picture.pixels), alpha=alpha, resolution=resolution)


def upright_by_exif(picture: Picture, stored: bytes | None) -> Picture:
    """Apply the orientation in `stored`, and keep the rest, less its thumbnail of the input.

    It is edited in place, so that its length and the offsets inside maker notes stay valid.
    """
    if not stored:
        return picture
    exif, orientation = bytearray(stored.removeprefix(EXIF_PREFIX)), 1
    try:
        order = {b"II": "<", b"MM": ">"}[bytes(exif[:2])]
        (start,) = struct.unpack_from(f"{order}I", exif, 4)
        end = start + 2 + 12 * struct.unpack_from(f"{order}H", exif, start)[0]
        for entry in range(start + 2, end, 12):
            code, kind = struct.unpack_from(f"{order}HH", exif, entry)
            if code == Base.Orientation:
                form = order + ("I" if kind == 4 else "H")
                (orientation,) = struct.unpack_from(form, exif, entry + 8)
                struct.pack_into(form, exif, entry + 8, 1)
        exif[end : end + 4] = bytes(4)  # the link to the thumbnail
        picture = replace(picture, exif=EXIF_PREFIX + exif)
    except (KeyError, struct.error):
        picture = replace(picture, has_other_metadata=True)
    return upright(picture, orientation)


def cmyk_to_rgb(inks: np.ndarray, profile: bytes | None) -> tuple[np.ndarray, bytes | None]:
    """RGB at the depth of `inks`, and its profile: sRGB if the inks have a profile."""
    warn_of_loss("CMYK inks are converted to RGB")
    if profile:
        srgb = imagecodecs.cms_profile("srgb")
        rows = inks.reshape(-1, *inks.shape[-2:])
        rgb = imagecodecs.cms_transform(rows, profile, srgb, colorspace="cmyk", outcolorspace="rgb")
        return rgb.reshape(*inks.shape[:-1], 3), srgb
    light = 1 - inks / np.float32(full := np.iinfo(inks.dtype).max)
    return np.rint(full * light[..., :3] * light[..., 3:]).astype(inks.dtype), None
