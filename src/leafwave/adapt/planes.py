"""One method on a plane of any range and size, or on a stack of them if it takes colour."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from leafwave.adapt.outliers import level_outliers
from leafwave.adapt.tiles import Patch, map_tiles, tile_spans
from leafwave.denoisers import GREY_RANGE
from leafwave.denoisers.catalog import Abilities, find_method
from leafwave.errors import InputError, unknown
from leafwave.noise import Noise

BOUNDARIES = ("reflect", "periodic")
# Noise below this share of the range is rounding error.
_NEGLIGIBLE = 1e-9

Advance = Callable[[float], None]


class PlaneDenoiser:
    """A method with checked options. `parameters` holds its first choices, once it has run."""

    def __init__(self, name: str, boundary: str, options: dict[str, Any]) -> None:
        self.method = find_method(name)
        self.function = self.method.load(self.method.function)
        arguments = inspect.signature(self.function).parameters
        accepted = [key for key, a in arguments.items() if a.kind is a.KEYWORD_ONLY]
        for key in options.keys() - accepted:
            takes = ", ".join(accepted) or "none"
            raise InputError(f"method {name!r} has no option {key!r}; it takes {takes}")
        if boundary not in BOUNDARIES:
            raise unknown("boundary", boundary, BOUNDARIES)
        self.boundary = {"boundary": boundary, "always": "reflect"}.get(self.method.padding)
        self.options = options
        ask = self.method.abilities
        self.abilities = self.method.load(ask)(**options) if ask else Abilities()
        self.reports_progress = "advance" in arguments
        self.parameters: dict[str, Any] = {}

    def find_noise(
        self, plane: np.ndarray, noise: Noise, data_range: float | None, advance: Advance
    ) -> Iterator[Patch]:
        """The noise in `plane`, which is overwritten, as patches that are all to be subtracted.

        The calls to `advance` add up to the number of pixels.
        """
        for channel in plane.reshape(-1, *plane.shape[-2:]):
            level_outliers(channel, noise.sigma)
        low, high = plane.min(), plane.max()
        if low == high or (noise.sigma <= _NEGLIGIBLE * (high - low) and not noise.is_unknown):
            advance(plane.size)
            return
        scale = GREY_RANGE / (data_range or high - low)
        plane -= low
        plane *= scale
        noise = noise.scaled(scale)
        options = self.options
        if self.method.prepare:
            options = options | self.method.load(self.method.prepare)(plane, noise, **options)
        spans = tile_spans(plane.shape, self.boundary)
        share = plane.size / (len(spans[0]) * len(spans[1]))

        def noise_in(tile: np.ndarray) -> np.ndarray:
            if self.reports_progress:
                outcome = self.function(tile, noise, lambda part: advance(part * share), **options)
            else:
                outcome = self.function(tile, noise, **options)
                advance(share)
            estimate, parameters = outcome if isinstance(outcome, tuple) else (outcome, {})
            self.parameters = self.parameters or parameters
            tile -= estimate
            tile /= scale
            return tile

        yield from map_tiles(noise_in, plane, spans)
