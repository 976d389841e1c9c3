"""Which files are images. Importable without numpy, for the Snakefile and the command."""

import os
from pathlib import Path

# The module of this package that writes each suffix.
FORMATS = {
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".tif": "tiff",
    ".tiff": "tiff",
    ".pgm": "netpbm",
    ".ppm": "netpbm",
    ".pnm": "netpbm",
    ".pfm": "pfm",
    ".npy": "npy",
}
IMAGE_SUFFIXES = tuple(FORMATS)


def list_images(folder: str | os.PathLike[str]) -> list[Path]:
    """The image files directly in `folder`, sorted, without the hidden ones."""
    return sorted(
        path
        for path in Path(folder).iterdir()
        if path.suffix.lower() in FORMATS and not path.name.startswith(".") and not path.is_dir()
    )
