"""PNG. libpng codes the pixels, because Pillow cuts 16-bit colour to 8; Pillow does the rest."""

import io
import logging
from pathlib import Path

import imagecodecs
import numpy as np
from PIL import Image, PngImagePlugin

from leafwave.errors import InputError
from leafwave.images.picture import Picture, Resolution, check_size, from_array
from leafwave.images.viewing import upright_by_exif

SIGNATURES = (b"\x89PNG\r\n\x1a\n",)
DTYPES = ("uint8", "uint16")
COLOUR_CHUNKS = "PNG colour space"
HOLDS = {"colour", "alpha", "ICC profile", "resolution", "EXIF", COLOUR_CHUNKS}

_SIGNATURE_END, _HEADER_END = 8, 33

# libpng remarks on every interlaced file, and decodes it correctly.
logging.getLogger("imagecodecs").addFilter(lambda record: "PNG warning" not in record.getMessage())


def read(path: Path) -> list[Picture]:
    with PngImagePlugin.PngImageFile(path) as header:
        check_size(header.height, header.width)
        if header.n_frames > 1:
            raise InputError("an animated PNG is not read; save its frames as a TIFF stack")
    encoded = path.read_bytes()
    chunks = _chunks(encoded)
    colour = {name: chunks[name] for name in (b"cHRM", b"cICP", b"gAMA", b"sRGB") if name in chunks}
    dpi = header.info.get("dpi", (0, 0))
    pixels = imagecodecs.png_decode(encoded)
    picture = from_array(
        pixels,
        icc_profile=header.info.get("icc_profile"),
        resolution=Resolution(*dpi) if all(dpi) else None,
        exif=b"Exif\0\0" + chunks[b"eXIf"] if b"eXIf" in chunks else None,
        native={COLOUR_CHUNKS: colour} if colour else {},
        left_behind=("text comments",) if chunks.keys() & {b"tEXt", b"iTXt", b"zTXt"} else (),
    )
    return [upright_by_exif(picture)]


def _chunks(encoded: bytes) -> dict[bytes, bytes]:
    """The last chunk of each name. Walking to the end also shows that the file is whole."""
    file = io.BytesIO(encoded)
    file.seek(_SIGNATURE_END)
    stream, chunks = PngImagePlugin.ChunkStream(file), {}
    while b"IEND" not in chunks:
        name, start, length = stream.read()
        chunks[name] = encoded[start : start + length]
        file.seek(start + length + 4)
    return chunks


def write(path: Path, pictures: list[Picture]) -> None:
    (picture,) = pictures
    colour = PngImagePlugin.PngInfo()
    for name, content in picture.native.get(COLOUR_CHUNKS, {}).items():
        colour.add(name, content)
    _, *metadata, _, _ = PngImagePlugin.getchunks(
        Image.new("L", (1, 1)),
        icc_profile=picture.icc_profile,
        dpi=picture.resolution and picture.resolution.dpi,
        exif=picture.exif,
        pnginfo=colour,
    )
    encoded = memoryview(
        imagecodecs.png_encode(np.ascontiguousarray(picture.with_alpha()), level=3)
    )
    with path.open("wb") as file:
        file.write(encoded[:_HEADER_END])
        for name, content, _ in metadata:
            PngImagePlugin.putchunk(file, name, content)
        file.write(encoded[_HEADER_END:])
