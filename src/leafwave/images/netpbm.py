"""PGM and PPM. Pillow parses the header, and numpy the values: Pillow cuts colour to 8 bits."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import PpmImagePlugin

from leafwave.errors import InputError
from leafwave.images.picture import Picture, check_size, from_array

SIGNATURES = (b"P2", b"P3", b"P5", b"P6")
DTYPES = ("uint8", "uint16")
HOLDS = {"colour", "white level"}


def read(path: Path) -> list[Picture]:
    with PpmImagePlugin.PpmImageFile(path) as header:
        check_size(header.height, header.width)
    arguments: Any
    decoder, _, offset, arguments = header.tile[0]
    maxval = {"L": 255, "RGB": 255, "I;16B": 65535}[arguments] if decoder == "raw" else arguments[1]
    shape = (header.height, header.width, 3)[: 3 if header.mode == "RGB" else 2]
    dtype, count = np.min_scalar_type(maxval), np.prod(shape)
    with path.open("rb") as file:
        file.seek(offset)
        if decoder == "ppm_plain":
            values = np.fromfile(file, np.int32, count, sep=" ")
        else:
            values = np.fromfile(file, dtype.newbyteorder(">"), count)
    if values.size < count:
        raise EOFError(f"{values.size:,} of {count:,} values")
    if values.min() < 0 or values.max() > maxval:
        raise InputError(f"it has values outside its own range of 0..{maxval}")
    return [from_array(values.astype(dtype).reshape(shape), white=maxval)]


def write(path: Path, pictures: list[Picture]) -> None:
    (picture,) = pictures
    height, width = picture.pixels.shape[:2]
    kind = "P5" if picture.channel_axis is None else "P6"
    with path.open("wb") as file:
        file.write(f"{kind}\n{width} {height}\n{picture.white}\n".encode())
        picture.pixels.astype(picture.dtype.newbyteorder(">")).tofile(file)
