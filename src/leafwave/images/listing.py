"""Which files are images. Importable without numpy, for the Snakefile and the command."""

import os
import re
from pathlib import Path

# Each format's module in this package, how its files start, and their suffixes.
_CODECS = {
    "png": (rb"\x89PNG\r\n\x1a\n", ".png"),
    "jpeg": (rb"\xff\xd8\xff", ".jpg .jpeg .jpe .jfif"),
    "tiff": (rb"II[*+]\0|MM\0[*+]", ".tif .tiff"),
    "bmp": (rb"BM", ".bmp"),
    "webp": (rb"(?s)RIFF....WEBP", ".webp"),
    "netpbm": (rb"P[2356]", ".pgm .ppm .pnm"),
    "pfm": (rb"P[fF]", ".pfm"),
    "npy": (rb"\x93NUMPY", ".npy"),
}
FORMATS = {suffix: name for name, (_, suffixes) in _CODECS.items() for suffix in suffixes.split()}
IMAGE_SUFFIXES = tuple(FORMATS)
File = str | os.PathLike[str]


def codec_of(path: File) -> str | None:
    """The module that reads a file: by its content, or by its suffix if it is not there yet."""
    if not Path(path).exists():
        return FORMATS.get(Path(path).suffix.lower())
    with Path(path).open("rb") as file:
        start = file.read(12)
    return next((name for name, (pattern, _) in _CODECS.items() if re.match(pattern, start)), None)


def list_images(folder: File) -> list[Path]:
    """The image files directly in `folder`, sorted, without the hidden ones."""
    shown = (path for path in Path(folder).iterdir() if not path.name.startswith("."))
    return sorted(path for path in shown if path.suffix.lower() in FORMATS and not path.is_dir())
