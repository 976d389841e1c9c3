"""Running a periodic method on an image of any size: padding, and tiles that fade together."""

import math
from collections.abc import Callable, Iterator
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

# Some rows and columns of an image, and values for them.
Patch = tuple[tuple[slice, slice], np.ndarray]


class Span(NamedTuple):
    """A tile along one axis: it reads `source`, and its part `kept` adds to `target`."""

    source: np.ndarray
    kept: slice
    target: slice
    weights: np.ndarray


def tile_spans(shape: tuple[int, ...], boundary: str | None) -> list[list[Span]]:
    """The spans down and along an image. `boundary` is "reflect", "periodic" or None.

    A stack of channels goes to a network, which needs less margin and no FFT.
    """
    tiled, for_network = math.prod(shape[-2:]) > MOST_PIXELS_UNTILED, len(shape) > 2
    return [
        _spans(side, -(-side // _TILE_SIDE) if tiled else 1, boundary, for_network)
        for side in shape[-2:]
    ]


def map_tiles(
    function: Callable[[np.ndarray], np.ndarray], image: np.ndarray, spans: list[list[Span]]
) -> Iterator[Patch]:
    """Apply `function`, which may overwrite it, to each tile. The results fade, to add up."""
    if all(len(axis) == 1 and axis[0].kept == slice(None) for axis in spans):  # nothing to pad
        yield np.s_[:, :], function(image)
        return

    def run(down: Span, along: Span) -> np.ndarray:
        columns = image[..., along.source.min() : along.source.max() + 1]
        tile = columns.take(down.source, axis=-2).take(along.source - along.source.min(), axis=-1)
        return function(tile)[..., down.kept, along.kept]

    # A tile of several channels is large enough by itself.
    most = _MOST_TILES_AT_ONCE if image.ndim == 2 else 1
    for down in spans[0]:
        row = parallel_map(partial(run, down), spans[1], most=most)
        for along, tile in zip(spans[1], row, strict=True):
            tile *= down.weights[:, None]
            tile *= along.weights
            yield (down.target, along.target), tile


def _spans(side: int, count: int, boundary: str | None, for_network: bool) -> list[Span]:
    if count == 1 and boundary != "reflect":
        return [Span(np.arange(side), slice(None), slice(None), np.ones(side))]
    cuts = [side * i // count for i in range(count + 1)]
    # One length for all tiles, so that they share their filters.
    margin = MARGIN // 2 if for_network else MARGIN
    needed = -(-side // count) + 2 * margin + (2 * _FADE if count > 1 else 0)
    length = needed if for_network else next(good for good in _GOOD_SIDES if good >= needed)
    spans = []
    for first, last in pairwise(cuts):
        start, stop = max(first - _FADE, 0), min(last + _FADE, side)
        centres = np.arange(start, stop) + 0.5
        rising = np.clip((centres - first + _FADE) / (2 * _FADE), 0, 1) if first else 1
        falling = np.clip((last + _FADE - centres) / (2 * _FADE), 0, 1) if last < side else 1
        source = np.arange(start - margin, start - margin + length)
        if boundary == "periodic":
            source %= side
        else:
            source = np.minimum(source % (2 * side), -(source + 1) % (2 * side))
        kept = slice(margin, margin + stop - start)
        spans.append(
            Span(source, kept, slice(start, stop), np.ones(stop - start) * rising * falling)
        )
    return spans
