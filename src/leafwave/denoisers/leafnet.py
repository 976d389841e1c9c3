"""Small convolutional networks that have only ever seen dead leaves, run by ONNX Runtime.

There are four: for grey or colour, and told the level of white noise or blind to the noise.
"""

import json
import os
from pathlib import Path

import numpy as np

from leafwave.denoisers.catalog import Abilities
from leafwave.denoisers.sessions import Session, open_session
from leafwave.denoisers.tempering import tempered
from leafwave.errors import InputError
from leafwave.noise import Noise

RECIPE_KEY = "leafwave_recipe"
_MULTIPLE = 16

Model = str | os.PathLike[str] | None


def network_name(channels: int, blind: bool) -> str:
    return ("grey" if channels == 1 else "colour") + "-blind" * blind


def shipped_model(name: str) -> Path:
    return Path(__file__).parent / f"weights/{name}.onnx"


def leafnet(
    image: np.ndarray,
    noise: Noise,
    limits: tuple[float, float] | None = None,
    *,
    model: Model = None,
) -> np.ndarray:
    """Subtract the noise that a network finds in a plane, or in planes of red, green and blue.

    `limits` are black and white, if the image is a tile of a larger one. `model` is the path of a
    network from the workflow's `train_leafnet` target, to replace the shipped one of its kind.
    """
    planes = image.reshape(-1, *image.shape[-2:])
    session = _network(len(planes), noise.is_unknown, model)
    if _recipe(session).get("format", 1) == 1:
        return image - _format_1_noise(session, image, noise.sigma)
    low, high = limits or (planes.min(), planes.max())
    if low == high:
        return image.copy()
    scaled = planes - low
    scaled /= high - low
    inputs = {"image": _padded(scaled, _MULTIPLE)}
    if not noise.is_unknown:
        inputs["sigma"] = np.full((1, 1, 1, 1), noise.sigma / (high - low), np.float32)
    found = session.run(["noise"], inputs)[0][0, :, : image.shape[-2], : image.shape[-1]]
    if noise.is_unknown:
        if noise.sample is not None:  # the noise is correlated
            found = tempered(found, scaled, leafnet)
        found = found.clip(scaled - 1, scaled)  # no darker than black, nor brighter than white
    found *= float(high - low)
    return image - found.reshape(image.shape)


def whole_limits(
    image: np.ndarray, noise: Noise, **options: Model
) -> dict[str, tuple[float, float]]:
    return {"limits": (image.min(), image.max())}


def abilities(model: Model = None) -> Abilities:
    """A user's grey model serves colour too, plane by plane."""
    if model is None:
        return Abilities(colour=True, blind=True)
    channels, blind = _kind(_open(Path(model)))
    return Abilities(colour=blind or channels == 3, blind=blind)


def examine(planes: np.ndarray) -> list[np.ndarray]:
    """The outputs of the shipped blind network, for planes from 0 to 1: see `Finding`."""
    outputs = _network(len(planes), True, None).run(None, {"image": _padded(planes, _MULTIPLE)})
    return [output[0] for output in outputs]


def _network(channels: int, blind: bool, model: Model) -> Session:
    if model is not None and _kind(own := _open(Path(model))) == (channels, blind):
        return own
    return _open(shipped_model(network_name(channels, blind)))


def _open(path: Path) -> Session:
    session = open_session(path)
    if RECIPE_KEY not in session.get_modelmeta().custom_metadata_map:
        raise InputError(f"{path} is not a leafnet model; make one with `snakemake train_leafnet`")
    return session


def _recipe(session: Session) -> dict[str, object]:
    return json.loads(session.get_modelmeta().custom_metadata_map[RECIPE_KEY])


def _kind(session: Session) -> tuple[int, bool]:
    """A network's number of channels, and whether it is blind."""
    return session.get_inputs()[0].shape[1], len(session.get_outputs()) > 1


def _padded(planes: np.ndarray, multiple: int) -> np.ndarray:
    ends = [(0, 0), *((0, -side % multiple) for side in planes.shape[1:])]
    return np.pad(planes.astype(np.float32, copy=False), ends, "symmetric")[None]


def _format_1_noise(session: Session, plane: np.ndarray, sigma: float) -> np.ndarray:
    """These models read a plane in units of sigma, and again shifted and turned by 180 degrees."""
    # Squares of larger values would overflow single precision.
    scaled = _padded(np.clip((plane[None] - plane.mean()) / sigma, -1e12, 1e12), 8)

    def noise_in(view: np.ndarray) -> np.ndarray:
        return session.run(["noise"], {"image": np.ascontiguousarray(view)})[0]

    found, inset, turn = noise_in(scaled), np.s_[..., 3:-5, 3:-5], np.s_[..., ::-1, ::-1]
    if scaled[inset].size:
        found[inset] = (found[inset] + noise_in(scaled[inset][turn])[turn]) / 2
    return sigma * found[0, 0, : len(plane), : plane.shape[1]].astype(float)
