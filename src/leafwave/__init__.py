"""Wavelet denoising with dead leaves priors and support vector regression."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from leafwave import svr
    from leafwave.api import denoise, restore
    from leafwave.errors import InputError
    from leafwave.images.reading import read_image
    from leafwave.images.writing import write_image
    from leafwave.leaves.synthesis import dead_leaves
    from leafwave.measure import estimate_scaling, estimate_sigma

# Names load on first use, so that `import leafwave` and `--help` start at once.
_HOMES = {
    "InputError": "errors",
    "dead_leaves": "leaves.synthesis",
    "denoise": "api",
    "estimate_scaling": "measure",
    "estimate_sigma": "measure",
    "read_image": "images.reading",
    "restore": "api",
    "write_image": "images.writing",
}

__all__ = [
    "InputError",
    "dead_leaves",
    "denoise",
    "estimate_scaling",
    "estimate_sigma",
    "read_image",
    "restore",
    "svr",
    "write_image",
]


def __getattr__(name: str) -> Any:
    if name == "svr":
        return import_module("leafwave.svr")
    if name in _HOMES:
        return getattr(import_module(f"leafwave.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'leafwave' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
