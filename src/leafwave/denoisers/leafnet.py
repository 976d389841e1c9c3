"""A small convolutional network that has only ever seen dead leaves, run by ONNX Runtime."""

import os
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime

from leafwave import threads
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


def _open(path: Path) -> onnxruntime.InferenceSession:
    if not path.is_file():
        raise InputError(f"the leafnet model {path} is not a file")
    status = path.stat()
    return _session(path.absolute(), (status.st_mtime_ns, status.st_size), threads.available())


@lru_cache(maxsize=4)
def _session(path: Path, version: tuple[int, int], cores: int) -> onnxruntime.InferenceSession:
    """`version` is part of the cache's key, so that a rewritten file is read again."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
    except OSError as error:
        raise InputError(f"cannot read the leafnet model {path}: {error.strerror}") from error
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise InputError(f"{path} is not an ONNX model") from error
    if RECIPE_KEY not in session.get_modelmeta().custom_metadata_map:
        raise InputError(f"{path} is not a leafnet model; make one with `snakemake train_leafnet`")
    return session
