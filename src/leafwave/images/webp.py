"""WebP, through Pillow. It is always written without loss."""

from functools import partial
from pathlib import Path

from PIL import Image, WebPImagePlugin

from leafwave.images.picture import Picture
from leafwave.images.pillow import read_as

DTYPES = ("uint8",)
HOLDS = {"colour", "alpha", "ICC profile", "EXIF"}
LONGEST_SIDE = 16_383
read = partial(read_as, WebPImagePlugin.WebPImageFile)


def write(path: Path, pictures: list[Picture]) -> None:
    (picture,) = pictures
    metadata = {"icc_profile": picture.icc_profile, "exif": picture.exif or b""}
    image = Image.fromarray(picture.only_page())
    image.save(path, "WEBP", lossless=True, exact=True, quality=25, method=1, **metadata)
