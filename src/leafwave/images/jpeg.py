"""JPEG, through Pillow."""

from pathlib import Path

import numpy as np
from PIL import Image, JpegImagePlugin

from leafwave.errors import InputError
from leafwave.images.picture import Picture, Resolution, check_size, from_array, warn_of_loss
from leafwave.images.viewing import cmyk_to_rgb, upright_by_exif

SIGNATURES = (b"\xff\xd8\xff",)
DTYPES = ("uint8",)
HOLDS = {"colour", "ICC profile", "resolution", "EXIF"}
QUALITY = 98
MAX_SIDE = 65_500

_UNKEPT = {"xmp": "XMP", "photoshop": "IPTC", "comment": "text comments", "mp": "embedded images"}


def read(path: Path) -> list[Picture]:
    # Not Image.open, whose own size limit would refuse a 200-megapixel phone photograph.
    with JpegImagePlugin.JpegImageFile(path) as image:
        check_size(image.height, image.width)
        pixels = np.array(image)
    profile, dpi = image.info.get("icc_profile"), image.info.get("dpi", (0, 0))
    left_behind = [name for key, name in _UNKEPT.items() if key in image.info]
    if image.mode == "CMYK":
        pixels, profile = cmyk_to_rgb(pixels, profile)
        left_behind.append("CMYK inks (now RGB)")
    picture = from_array(
        pixels,
        icc_profile=profile,
        resolution=Resolution(float(dpi[0]), float(dpi[1])) if all(dpi) else None,
        exif=image.info.get("exif"),
        left_behind=tuple(left_behind),
    )
    return [upright_by_exif(picture)]


def write(path: Path, pictures: list[Picture]) -> None:
    (picture,) = pictures
    if max(picture.pixels.shape) > MAX_SIDE or len(picture.exif or b"") > MAX_SIDE:
        raise InputError(f"JPEG holds at most {MAX_SIDE:,} pixels a side, or bytes of EXIF")
    Image.fromarray(picture.pixels).save(
        path,
        "JPEG",
        quality=QUALITY,
        subsampling="4:4:4",
        icc_profile=picture.icc_profile,
        dpi=(picture.resolution and picture.resolution.dpi) or (0, 0),
        exif=picture.exif or b"",
    )
    warn_of_loss(f"JPEG is lossy (quality {QUALITY}); PNG or TIFF keeps every value")
