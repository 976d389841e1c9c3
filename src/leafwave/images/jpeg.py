"""JPEG, through Pillow."""

import io
import re
from contextlib import suppress
from pathlib import Path

from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from leafwave.errors import InputError
from leafwave.images.picture import Picture, warn_of_loss
from leafwave.images.pillow import read_as

DTYPES = ("uint8",)
HOLDS = {"colour", "ICC profile", "resolution", "EXIF"}
LONGEST_SIDE, _MOST_EXIF_BYTES, QUALITY = 65_500, 65_533, 98
_GAIN_MAP = re.compile(rb"hdrgm:|HDRGainMap|urn:iso:std:iso:ts:21496")


def read(path: Path) -> list[Picture]:
    first, rest = JpegImageFile(file := io.BytesIO(path.read_bytes())), file.read()
    # A stereo pair or a burst follows the first image, as do previews and a phone's gain map.
    for start in (found.start() for found in re.finditer(rb"\xff\xd8\xff", rest)):
        with suppress(SyntaxError, OSError):
            other = JpegImageFile(io.BytesIO(head := rest[start : start + 2**20]))
            if (other.size, other.mode) == (first.size, first.mode) and not _GAIN_MAP.search(head):
                raise InputError("it holds several photographs; save them apart")
    return read_as(JpegImageFile, path)


def write(path: Path, pictures: list[Picture]) -> None:
    (picture,) = pictures
    if len(exif := picture.exif or b"") > _MOST_EXIF_BYTES:
        exif = b""
        warn_of_loss("not kept: EXIF, which is too long for JPEG")
    metadata = {"icc_profile": picture.icc_profile, "dpi": picture.dpi, "exif": exif}
    image = Image.fromarray(picture.only_page()).convert("RGB" if "S" in picture.axes else "L")
    image.save(path, "JPEG", quality=QUALITY, subsampling="4:4:4", **metadata)
    warn_of_loss(f"JPEG is lossy (quality {QUALITY}); PNG or TIFF keeps every value")
