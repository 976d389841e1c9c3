"""A small convolutional network that has only ever seen dead leaves, run by ONNX Runtime."""

import os
from pathlib import Path

import numpy as np

from leafwave.denoisers.sessions import Session, open_session
from leafwave.errors import InputError
from leafwave.noise import Noise

MULTIPLE = 8
SHIPPED_MODEL = Path(__file__).parent / "weights/leafnet.onnx"
INPUT, OUTPUT, RECIPE_KEY = "image", "noise", "leafwave_recipe"

# The second pass leaves out this frame, which moves the image off the grid of every level.
_INSET = np.s_[3:-5, 3:-5]
# In units of sigma. Squares of larger values would overflow single precision.
_LARGEST = 1e12


def leafnet(
    image: np.ndarray, noise: Noise, *, model: str | os.PathLike[str] | None = None
) -> np.ndarray:
    """Subtract the noise that the network finds, averaged over two views of the image.

    The shipped model assumes white Gaussian noise. `model` is the path of another, written by the
    workflow's `train_leafnet` target. The second view is shifted and turned by 180 degrees, which
    changes the covariance of no stationary noise.
    """
    session = _open(SHIPPED_MODEL if model is None else Path(model))
    height, width = image.shape
    scaled = np.clip((image - image.mean()) / noise.sigma, -_LARGEST, _LARGEST).astype(np.float32)
    scaled = np.pad(scaled, ((0, -height % MULTIPLE), (0, -width % MULTIPLE)), "symmetric")

    def noise_in(view: np.ndarray) -> np.ndarray:
        return session.run([OUTPUT], {INPUT: np.ascontiguousarray(view)[None, None]})[0][0, 0]

    found = noise_in(scaled)
    if scaled[_INSET].size:
        found[_INSET] = (found[_INSET] + noise_in(scaled[_INSET][::-1, ::-1])[::-1, ::-1]) / 2
    return image - noise.sigma * found[:height, :width].astype(float)


def _open(path: Path) -> Session:
    session = open_session(path)
    if RECIPE_KEY not in session.get_modelmeta().custom_metadata_map:
        raise InputError(f"{path} is not a leafnet model; make one with `snakemake train_leafnet`")
    return session
