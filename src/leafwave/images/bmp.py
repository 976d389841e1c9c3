"""BMP, through Pillow."""

from functools import partial
from pathlib import Path

import imagecodecs
import numpy as np
from PIL import BmpImagePlugin, Image

from leafwave.images.picture import Picture
from leafwave.images.pillow import read_as

DTYPES = ("uint8",)
HOLDS = {"colour", "alpha", "resolution"}
read = partial(read_as, BmpImagePlugin.BmpImageFile)


def write(path: Path, pictures: list[Picture]) -> None:
    (picture,) = pictures
    image = Image.fromarray(picture.only_page())
    if picture.alpha is None:
        image.save(path, "BMP", dpi=picture.dpi)
    else:  # Pillow would not declare it
        path.write_bytes(imagecodecs.bmp_encode(np.array(image.convert("RGBA"))))
