"""PNG. libpng codes the pixels, because Pillow cuts 16-bit colour to 8 and limits text."""

import logging
import struct
import zlib
from pathlib import Path

import imagecodecs

from leafwave.errors import InputError
from leafwave.images.picture import Picture, check_size, from_samples
from leafwave.images.viewing import EXIF_PREFIX, upright_by_exif

DTYPES = ("uint8", "uint16")
COLOUR_CHUNKS = "PNG colour space"
HOLDS = {"colour", "alpha", "ICC profile", "resolution", "EXIF", COLOUR_CHUNKS}
_SIGNATURE_END, _HEADER_END, _MOST_PROFILE_BYTES = 8, 33, 2**26

# libpng remarks on every interlaced file, and decodes it correctly.
logging.getLogger("imagecodecs").addFilter(lambda record: "PNG warning" not in record.getMessage())


def read(path: Path) -> list[Picture]:
    encoded, start = path.read_bytes(), _SIGNATURE_END
    chunks: dict[bytes, bytes] = {}
    while b"IEND" not in chunks:  # walking to the end also shows that the file is whole
        length, name = struct.unpack_from(">I4s", encoded, start)
        chunks[name], start = encoded[start + 8 : start + 8 + length], start + length + 12
    check_size(*struct.unpack_from(">II", chunks[b"IHDR"])[::-1])
    if b"fdAT" in chunks or encoded.startswith(encoded[:_SIGNATURE_END], start):
        raise InputError("an animated PNG is not read; save its frames as a TIFF stack")
    colour = {name: chunks[name] for name in (b"cHRM", b"cICP", b"gAMA", b"sRGB") if name in chunks}
    x, y, in_metres = struct.unpack(">IIB", chunks.get(b"pHYs", bytes(9)))
    packed_profile = chunks.get(b"iCCP", b"").partition(b"\0")[2][1:]
    picture = from_samples(
        imagecodecs.png_decode(encoded),
        icc_profile=zlib.decompressobj().decompress(packed_profile, _MOST_PROFILE_BYTES) or None,
        resolution=(x * 0.0254, y * 0.0254, "inch") if x and y and in_metres else None,
        native={COLOUR_CHUNKS: colour} if colour else {},
        has_other_metadata=bool(chunks.keys() & {b"tEXt", b"iTXt", b"zTXt"}),
    )
    return [upright_by_exif(picture, chunks.get(b"eXIf"))]


def write(path: Path, pictures: list[Picture]) -> None:
    (picture,) = pictures
    chunks = dict(picture.native.get(COLOUR_CHUNKS, {}))
    if picture.icc_profile:
        chunks[b"iCCP"] = b"ICC profile\0\0" + zlib.compress(picture.icc_profile)
    if all(dpi := picture.dpi):
        chunks[b"pHYs"] = struct.pack(">IIB", *(min(round(d / 0.0254), 2**31 - 1) for d in dpi), 1)
    if picture.exif:
        chunks[b"eXIf"] = picture.exif.removeprefix(EXIF_PREFIX)
    encoded = imagecodecs.png_encode(picture.only_page(), level=3)
    with path.open("wb") as file:
        file.write(encoded[:_HEADER_END])
        for name, content in chunks.items():
            file.write(len(content).to_bytes(4) + name + content)
            file.write(zlib.crc32(name + content).to_bytes(4))
        file.write(memoryview(encoded)[_HEADER_END:])
