"""What the formats that Pillow decodes have in common."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from leafwave.arrays import real_array
from leafwave.errors import InputError
from leafwave.images.picture import Picture, check_size, from_samples
from leafwave.images.viewing import cmyk_to_rgb, upright_by_exif


def read_as(kind: Any, path: Path) -> list[Picture]:
    """By the format's own class, since `Image.open` refuses a 200-megapixel phone photograph."""
    image = kind(io.BytesIO(path.read_bytes()))
    check_size(image.height, image.width)
    if getattr(image, "n_frames", 1) > 1:
        raise InputError("an animation is not read; save its frames as a TIFF stack")
    profile, dpi = image.info.get("icc_profile"), image.info.get("dpi", (0, 0))
    pixels = np.array(image if image.mode == "CMYK" else real_array(image))
    if image.mode == "CMYK":
        pixels, profile = cmyk_to_rgb(pixels, profile)
    resolution = (float(dpi[0]), float(dpi[1]), "inch") if all(dpi) else None
    picture = from_samples(pixels, icc_profile=profile, resolution=resolution)
    if image.info.keys() & {"xmp", "photoshop", "comment", "mp"}:
        picture = replace(picture, has_other_metadata=True)
    return [upright_by_exif(picture, image.info.get("exif"))]
