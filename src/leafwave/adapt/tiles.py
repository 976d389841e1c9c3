"""Running a periodic method on an image of any size: padding, and tiles that fade together."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from leafwave.threads import parallel_map

MARGIN = 32
MOST_PIXELS_UNTILED = 1_250_000
_TILE_SIDE = 864
_FADE = 16
# Each running tile holds up to 200 MB. Methods use further cores within a tile.
_MOST_TILES_AT_ONCE = 2
# Multiples of 16 whose FFT is fast.
_GOOD_SIDES = sorted(16 * 2**a * b for a in range(24) for b in (1, 3, 5, 7, 9, 15, 21, 25, 27, 35))


class Span(NamedTuple):
    """A tile along one axis: it reads `source`, and its part `kept` adds to `target`."""

    source: np.ndarray
    kept: slice
    target: slice
    weights: np.ndarray


def tile_spans(shape: tuple[int, ...], boundary: str | None) -> list[list[Span]]:
    """The spans down and along an image. `boundary` is "reflect", "periodic" or None."""
    tiled = math.prod(shape) > MOST_PIXELS_UNTILED
    return [_spans(side, -(-side // _TILE_SIDE) if tiled else 1, boundary) for side in shape]


def map_tiles(
    function: Callable[[np.ndarray], np.ndarray], image: np.ndarray, spans: list[list[Span]]
) -> np.ndarray:
    """Apply `function` to each tile, and blend the results in single precision."""

    def run(down: Span, along: Span) -> np.ndarray:
        columns = image[:, along.source.min() : along.source.max() + 1]
        tile = columns[down.source].take(along.source - along.source.min(), axis=1)
        return function(tile)[down.kept, along.kept]

    if len(spans[0]) == len(spans[1]) == 1:
        return run(spans[0][0], spans[1][0])
    blended = np.zeros(image.shape, np.float32)
    for down in spans[0]:
        row = parallel_map(partial(run, down), spans[1], most=_MOST_TILES_AT_ONCE)
        for along, tile in zip(spans[1], row, strict=True):
            faded = tile.astype(np.float32)
            faded *= down.weights.astype(np.float32)[:, None]
            faded *= along.weights.astype(np.float32)
            blended[down.target, along.target] += faded
    return blended


def _spans(side: int, count: int, boundary: str | None) -> list[Span]:
    if count == 1 and boundary != "reflect":
        return [Span(np.arange(side), slice(None), slice(None), np.ones(side))]
    cuts = [side * i // count for i in range(count + 1)]
    # One length for all tiles, so that they share their filters.
    needed = -(-side // count) + 2 * MARGIN + (2 * _FADE if count > 1 else 0)
    length = next(good for good in _GOOD_SIDES if good >= needed)
    spans = []
    for first, last in pairwise(cuts):
        start, stop = max(first - _FADE, 0), min(last + _FADE, side)
        centres = np.arange(start, stop) + 0.5
        rising = np.clip((centres - first + _FADE) / (2 * _FADE), 0, 1) if first else 1
        falling = np.clip((last + _FADE - centres) / (2 * _FADE), 0, 1) if last < side else 1
        source = np.arange(start - MARGIN, start - MARGIN + length)
        if boundary == "periodic":
            source %= side
        else:
            source = np.minimum(source % (2 * side), -(source + 1) % (2 * side))
        kept = slice(MARGIN, MARGIN + stop - start)
        spans.append(
            Span(source, kept, slice(start, stop), np.ones(stop - start) * rising * falling)
        )
    return spans
