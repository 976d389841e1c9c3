"""What an image viewer does to stored values before it shows them."""

from dataclasses import replace

import imagecodecs
import numpy as np
from PIL import ExifTags, Image

from leafwave.images.picture import Picture

# EXIF orientation: whether to transpose, then which of the upright axes to flip.
_TURNS = {
    2: (False, "X"),
    3: (False, "YX"),
    4: (False, "Y"),
    5: (True, ""),
    6: (True, "X"),
    7: (True, "YX"),
    8: (True, "Y"),
}


def upright(picture: Picture, orientation: int | None) -> Picture:
    """Apply an EXIF or TIFF orientation."""
    if orientation not in _TURNS:
        return picture
    transposed, flipped = _TURNS[orientation]
    y = picture.axes.index("Y")

    def turn(array: np.ndarray) -> np.ndarray:
        array = array.swapaxes(y, y + 1) if transposed else array
        return np.ascontiguousarray(np.flip(array, tuple(map(picture.axes.index, flipped))))

    resolution = picture.resolution
    if transposed and resolution:
        resolution = resolution._replace(x=resolution.y, y=resolution.x)
    alpha = None if picture.alpha is None else turn(picture.alpha)
    return replace(picture, pixels=turn(picture.pixels), alpha=alpha, resolution=resolution)


def upright_by_exif(picture: Picture) -> Picture:
    """Apply the orientation in the picture's EXIF, and reset it there."""
    if not picture.exif:
        return picture
    exif = Image.Exif()
    try:
        exif.load(picture.exif)
    except SyntaxError:
        return replace(picture, exif=None, left_behind=(*picture.left_behind, "damaged EXIF"))
    orientation = exif.get(ExifTags.Base.Orientation)
    if orientation not in _TURNS:
        return picture  # untouched bytes keep the offsets inside maker notes valid
    exif[ExifTags.Base.Orientation] = 1
    return replace(upright(picture, orientation), exif=exif.tobytes())


def cmyk_to_rgb(inks: np.ndarray, profile: bytes | None) -> tuple[np.ndarray, bytes | None]:
    """RGB at the depth of `inks`, and its profile: sRGB if the inks have a profile."""
    if profile:
        srgb = imagecodecs.cms_profile("srgb")
        rgb = imagecodecs.cms_transform(
            inks.reshape(-1, *inks.shape[-2:]),
            profile,
            srgb,
            colorspace="cmyk",
            outcolorspace="rgb",
        )
        return rgb.reshape(*inks.shape[:-1], 3), srgb
    full = np.iinfo(inks.dtype).max
    light = np.multiply(full - inks[..., :3], full - inks[..., 3:], dtype=f"u{2 * inks.itemsize}")
    return ((light + full // 2) // full).astype(inks.dtype), None
