"""Clean grey images on the 0..255 scale, and their noisy copies."""

from typing import Any

import numpy as np

from leafwave.arrays import checked_array, grey_weights, mix
from leafwave.errors import InputError
from leafwave.study.seeds import generator
from leafwave.study.store import load_arrays, save_arrays

CROP_SIDE = 256
LARGEST_CURVE_SIDE = 1024
_DEPTHS = (8, 10, 12, 14, 16)


def prepare_image(source: dict[str, Any], prepared: str) -> None:
    """`crop` serves Table 2, and `whole` the first paper's figures."""
    grey, steps = read_grey(source["path"])
    height, width = grey.shape
    if source["crop"] == "none":
        window = [0, 0, height, width]
    elif source["crop"] == "centre":
        window = centre_window(grey.shape, CROP_SIDE)
    else:
        window = source["crop"]
    top, left, rows, columns = window
    if top + rows > height or left + columns > width:
        raise InputError(
            f"config images: the crop {window} does not fit {source['path']}, which is {height} "
            f"high and {width} wide; write [top, left, height, width]"
        )
    crop = cut(grey, window)
    whole = cut(grey, centre_window(grey.shape, LARGEST_CURVE_SIDE))
    place = f"rows {top}-{top + rows - 1}, columns {left}-{left + columns - 1}"
    steps.append("no crop" if crop.shape == grey.shape else f"Table 2 uses {place}")
    if whole.shape != grey.shape:
        steps.append(f"Figure 4 uses the central {whole.shape[1]}x{whole.shape[0]}")
    if source["unpinned"]:
        steps.append("not the pinned copy")
    about = source | {"description": f"{width}x{height}, {'; '.join(steps)}"}
    save_arrays(prepared, about, crop=crop, whole=whole)


def draw_noise(prepared: str, noise: str, repeats: int, seed: int) -> None:
    image = load_arrays(prepared)
    name, clean = image["about"]["name"], image["crop"]
    fields = [unit_noise(clean.shape, seed, name, repeat) for repeat in range(repeats)]
    save_arrays(noise, {"image": name}, clean=clean, fields=fields)


def unit_noise(shape: tuple[int, ...], seed: int, name: str, repeat: int) -> np.ndarray:
    return generator(seed, "noise", name, repeat).standard_normal(shape)


def noisy_copy(clean: np.ndarray, sigma: float, seed: int, name: str, repeat: int) -> np.ndarray:
    """Noise is added in floating point, and not clipped."""
    return clean + sigma * unit_noise(clean.shape, seed, name, repeat)


def read_grey(path: str) -> tuple[np.ndarray, list[str]]:
    """A file as one grey image on 0..255, and what was done to it, in words."""
    from leafwave.images.reading import read_picture

    picture = read_picture(path)
    frames = picture.frames()
    channels = np.moveaxis(checked_array(frames[0], path), -1, 0)
    steps = [f"first of {len(frames)} frames"] * (len(frames) > 1)
    steps.append("Rec. 709 luminance of RGB" if len(channels) == 3 else "grey")
    low, high = float(channels.min()), float(channels.max())
    # The smallest usual scale that holds the data: 12-bit cameras write 16-bit files.
    whites = [1, 255] if channels.dtype.kind == "f" else [2**depth - 1 for depth in _DEPTHS]
    white = next((white for white in whites if low >= 0 and high <= white), None)
    black, white = (0, white) if white else (low, high if high > low else low + 1)
    steps.append(
        "0..255 as stored"
        if (black, white) == (0, 255)
        else f"{black:g}..{white:g} scaled to 0..255"
    )
    return (mix(channels, grey_weights(len(channels))) - black) * 255 / (white - black), steps


def centre_window(shape: tuple[int, ...], side: int, multiple: int = 1) -> list[int]:
    rows, columns = (min(side, length) // multiple * multiple for length in shape)
    return [(shape[0] - rows) // 2, (shape[1] - columns) // 2, rows, columns]


def cut(image: np.ndarray, window: list[int]) -> np.ndarray:
    top, left, rows, columns = window
    return image[top : top + rows, left : left + columns]


def fit_to_levels(image: np.ndarray, levels: int, side: int = LARGEST_CURVE_SIDE) -> np.ndarray:
    """The centre, with sides that 2^levels divides. A tiny image is first extended."""
    smallest = max(2**levels, 16)
    image = np.pad(image, [(0, max(smallest - length, 0)) for length in image.shape], "symmetric")
    return cut(image, centre_window(image.shape, side, 2**levels))
