"""Grey PFM, through Pillow."""

from pathlib import Path

import numpy as np
from PIL import Image, PpmImagePlugin

from leafwave.images.picture import Picture, check_size, from_array

SIGNATURES = (b"Pf",)
DTYPES = ("float32",)
HOLDS: set[str] = set()


def read(path: Path) -> list[Picture]:
    with PpmImagePlugin.PpmImageFile(path) as image:
        check_size(image.height, image.width)
        return [from_array(np.array(image))]


def write(path: Path, pictures: list[Picture]) -> None:
    (picture,) = pictures
    Image.fromarray(picture.pixels).save(path, "PPM")
