"""Files as clean images on the 0..255 scale, and their crops."""

from typing import NamedTuple

import numpy as np

from leafwave.arrays import MOST_CHANNELS, checked_array, grey_weights, mix
from leafwave.errors import InputError
from leafwave.images.reading import read_picture
from leafwave.levels import check_comparable, usual_range
from leafwave.study.benchmark.entries import Crop, Source, Window

CROP_SIDE = 256
LARGEST_CURVE_SIDE = 1024


class Scene(NamedTuple):
    """What a benchmark scores, as (H, W) or (H, W, C), and in words how it was made."""

    clean: np.ndarray
    noisy: np.ndarray | None
    region: str
    channels: str
    scale: str


def read_grey(path: str) -> tuple[np.ndarray, list[str]]:
    """A file as one grey image on 0..255, and what was done to it, in words."""
    frames = read_picture(path).frames()
    frame = checked_array(frames[0], path)
    limits = usual_range(frame)
    steps = [f"first of {len(frames)} frames"] * (len(frames) > 1)
    steps += ["Rec. 709 luminance of RGB" if frame.shape[-1] == 3 else "grey", _scale_words(limits)]
    return _scaled(_grey(frame), limits), steps


def read_scene(source: Source, colour: bool) -> Scene:
    """The files of a real pair share one scale."""
    paths = [file.path for file in (source.clean, source.noisy) if file]
    pages, kinds, counts = zip(*map(_first_page, paths), strict=True)
    if source.noisy:
        check_comparable(pages[0], pages[1], f"{paths[1]} and {paths[0]}")
    limits, kind = usual_range(*pages), kinds[0]
    window = crop_window(source.crop, pages[0].shape, paths[0])
    images = [cut(page, window) for page in pages]
    if not colour or kind == "grey":
        images = [_grey(image) for image in images]
        kind = {"grey": "grey", "RGB": "grey by Rec. 709 luminance"}.get(kind, f"mean of {kind}")
    clean, *noisy = (_scaled(image, limits) for image in images)
    region = "whole" if clean.shape[:2] == pages[0].shape[:2] else window_words(window)
    region += f", first of {counts[0]} pages" * (counts[0] > 1)
    return Scene(clean, noisy[0] if noisy else None, region, kind, _scale_words(limits))


def _first_page(path: str) -> tuple[np.ndarray, str, int]:
    """(H, W, C) without alpha, what its channels are, and the number of pages."""
    picture = read_picture(path)
    pages, axis = picture.pages(), picture.axes.find("C")
    if picture.axes.endswith("X") and axis >= 0 and pages.shape[axis] <= MOST_CHANNELS:
        pages = np.moveaxis(pages[..., 0], axis, -1)  # a microscope's channels, stored as pages
    pages = pages.reshape(-1, *pages.shape[-3:])
    count = pages.shape[-1]
    is_rgb = count == 3 and picture.axes.endswith("S")
    kind = "grey" if count == 1 else "RGB" if is_rgb else f"{count} channels"
    return checked_array(picture.masked(pages[0]), path), kind, len(pages)


def _grey(image: np.ndarray) -> np.ndarray:
    return mix(np.moveaxis(image, -1, 0), grey_weights(image.shape[-1]))


def _scaled(image: np.ndarray, limits: tuple[float, float]) -> np.ndarray:
    black, white = limits
    return np.subtract(image, black, dtype=float) * 255 / (white - black)


def _scale_words(limits: tuple[float, float]) -> str:
    if limits == (0, 255):
        return "0..255 as stored"
    return f"{limits[0]:g}..{limits[1]:g} scaled to 0..255"


def crop_window(crop: Crop, shape: tuple[int, ...], path: str) -> Window:
    height, width = shape[:2]
    if isinstance(crop, str):
        return (0, 0, height, width) if crop == "none" else centre_window(shape, CROP_SIDE)
    top, left, rows, columns = crop
    if top + rows > height or left + columns > width:
        raise InputError(
            f"config images: the crop {list(crop)} does not fit {path}, which is {height} "
            f"high and {width} wide; write [top, left, height, width]"
        )
    return crop


def window_words(window: Window) -> str:
    top, left, rows, columns = window
    return f"rows {top}-{top + rows - 1}, columns {left}-{left + columns - 1}"


def centre_window(shape: tuple[int, ...], side: int, multiple: int = 1) -> Window:
    rows, columns = (min(side, length) // multiple * multiple for length in shape[:2])
    return (shape[0] - rows) // 2, (shape[1] - columns) // 2, rows, columns


def cut(image: np.ndarray, window: Window) -> np.ndarray:
    top, left, rows, columns = window
    return image[top : top + rows, left : left + columns]


def fit_to_levels(image: np.ndarray, levels: int, side: int = LARGEST_CURVE_SIDE) -> np.ndarray:
    """The centre, with sides that 2^levels divides. A tiny image is first extended."""
    smallest = max(2**levels, 16)
    image = np.pad(image, [(0, max(smallest - length, 0)) for length in image.shape], "symmetric")
    return cut(image, centre_window(image.shape, side, 2**levels))
