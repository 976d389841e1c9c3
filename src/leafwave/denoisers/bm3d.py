"""The optional `bm3d` package, for comparison. Its licence allows non-commercial use only."""

import bm3d as package
import numpy as np

from leafwave import threads
from leafwave.denoisers import GREY_RANGE
from leafwave.noise import Noise

_SMALLEST_SIDE = 32


def bm3d(image: np.ndarray, noise: Noise) -> np.ndarray:
    profile = package.BM3DProfile()
    profile.num_threads = threads.available()
    padded = np.pad(image, [(0, max(_SMALLEST_SIDE - n, 0)) for n in image.shape], "symmetric")
    estimate = GREY_RANGE * package.bm3d(padded / GREY_RANGE, noise.sigma / GREY_RANGE, profile)
    return estimate[: image.shape[0], : image.shape[1]]
