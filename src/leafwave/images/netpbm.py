"""PGM, PPM and PFM. A file is any number of images, each a short header and then its values."""

import math
import re
from pathlib import Path

import numpy as np

from leafwave.errors import InputError
from leafwave.images.picture import Picture, check_size, from_samples, stacked

DTYPES = ("uint8", "uint16")
HOLDS = {"colour", "pages", "unlike pages", "white level"}

_FIELD = rb"(?:\s|#[^\r\n]*+)++([-+.\deE]+)"
_HEADER = re.compile(rb"\s*P([2356fF])" + 3 * _FIELD + rb"\s")
_TEXT = re.compile(rb"(?:[^P#]++|#[^\r\n]*+)*+")


def read(path: Path) -> list[Picture]:
    encoded, start = path.read_bytes(), 0
    pictures: list[Picture] = []
    while not pictures or re.match(rb"\s*P[1-7fF]", encoded[start : start + 16]):
        if not (header := _HEADER.match(encoded, start)):
            raise EOFError("a header is incomplete")
        kind, width, height, limit = header[1], int(header[2]), int(header[3]), float(header[4])
        check_size(height, width)
        shape = (height, width, 3)[: 3 if kind in b"36F" else 2]
        # The last field is the largest value, or in PFM has the sign of the byte order.
        stored = "<f4" if limit < 0 else ">f4" if kind in b"fF" else ">u2" if limit > 255 else "u1"
        if kind in b"23" and (text := _TEXT.match(encoded, header.end())):
            values = np.fromstring(re.sub(rb"#[^\r\n]*", b"", text[0]), np.int32, sep=" ")
            values, start = values[: math.prod(shape)].reshape(shape), text.end()
        else:
            values = np.frombuffer(encoded, stored, math.prod(shape), header.end()).reshape(shape)
            start = header.end() + values.nbytes
        if kind in b"fF":
            pictures.append(from_samples(values[::-1].astype(np.float32)))
        elif 0 <= values.min() <= values.max() <= limit < 2**16:
            pictures.append(from_samples(values.astype(stored), white=int(limit)))
        else:
            raise InputError(f"it has values outside its own range of 0..{limit:g}")
    return stacked(pictures)


def write(path: Path, pictures: list[Picture]) -> None:
    with path.open("wb") as file:
        for picture in pictures:
            for frame in picture.frames():
                height, width, samples = frame.shape
                kind = ("56" if picture.white else "fF")[samples > 1]
                file.write(f"P{kind}\n{width} {height}\n{picture.white or -1.0}\n".encode())
                stored = frame.dtype.newbyteorder(">" if picture.white else "<")
                (frame if picture.white else frame[::-1]).astype(stored, "C").tofile(file)
