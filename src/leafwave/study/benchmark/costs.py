"""Rough needs of jobs, for the scheduler and for the estimate before a long run.

Times are CPU seconds on one recent x86 core. A "value" is one channel of one pixel.
"""

import math
import warnings
from functools import cache

from leafwave.images.listing import codec_of
from leafwave.study.benchmark.entries import Method, Source

_UNKNOWN_SHAPE = 512 * 512, 3  # of a file that is still to be downloaded
_SECONDS_A_MEGAVALUE = {"gsm": 1.5, "leafnet": 0.4, "nlm": 1, "tv": 0.5, "bm3d": 35}
_SECONDS_A_MEGAVALUE |= {"svm": 5, "svm-wiener": 2}
_WAVELET_SECONDS, _OWN_FUNCTION_SECONDS, _SCORING_SECONDS = 0.1, 1, 0.15
# These also search a grid, on a sample of at most a quarter of a megapixel.
_SEARCH_SECONDS_A_MEGAVALUE = {"svm": 30, "svm-wiener": 20}
_EXHAUSTIVE_SECONDS_A_POINT = 0.4
_MOST_SEARCHED = 0.26


@cache
def file_size(path: str) -> tuple[int, int]:
    """The number of pixels and of values a pixel, from the header alone."""
    try:
        if (codec := codec_of(path)) == "npy":
            import numpy as np

            shape = np.load(path, mmap_mode="r").shape
        elif codec == "tiff":
            import tifffile

            with tifffile.TiffFile(path) as tiff:
                shape = tiff.series[0].shape
        else:
            from PIL import Image

            Image.MAX_IMAGE_PIXELS = None  # nothing is decoded
            with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
                shape = (*image.size, 3 if image.mode == "P" else len(image.getbands()))
    except Exception:  # the job that reads the file says what is wrong with it
        return _UNKNOWN_SHAPE
    pixels = math.prod(sorted(shape)[-2:])
    return pixels, math.prod(shape) // max(pixels, 1)


def reading_megabytes(source: Source) -> float:
    """The decoded file, and a few grey copies of one page."""
    pixels, values = file_size(source.clean.path)
    return pixels * (32 + 8 * values) / 1e6


def trial_megabytes(pixels: float, channels: int = 1, kept: int = 0) -> float:
    """A method's tiles, the images and SSIM's filtered planes, and `kept` more bytes a pixel."""
    return max(500, 400 + pixels * (130 + 56 * channels + kept) / 1e6)


def crop_pixels(source: Source) -> int:
    if isinstance(source.crop, str):
        return file_size(source.clean.path)[0] if source.crop == "none" else 256**2
    return source.crop[2] * source.crop[3]


def is_slow(method: Method) -> bool:
    """Whether one trial takes far longer than starting a job."""
    return method.builtin in (*_SEARCH_SECONDS_A_MEGAVALUE, "bm3d")


def trial_seconds(method: Method, pixels: float, channels: int = 1) -> float:
    rate = _OWN_FUNCTION_SECONDS if method.function else _WAVELET_SECONDS
    rate = _SECONDS_A_MEGAVALUE.get(method.builtin or "", rate) + _SCORING_SECONDS
    search: float = _SEARCH_SECONDS_A_MEGAVALUE.get(method.builtin or "", 0)
    if method.options.get("exhaustive"):
        grid = (method.options.get(key, range(6)) for key in ("taus", "widths", "penalties"))
        points = math.prod(len(axis) if hasattr(axis, "__len__") else 1 for axis in grid)
        search = _EXHAUSTIVE_SECONDS_A_POINT * points
    return channels * (rate * pixels / 1e6 + search * min(pixels / 1e6, _MOST_SEARCHED))


def forecast(seconds: float, jobs: int) -> str | None:
    """One line about a run that is long enough to warn of."""
    if seconds < 60:
        return None
    time = f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
    return f"leafwave: about {time} of CPU time in {jobs} jobs, to be shared among the cores."
