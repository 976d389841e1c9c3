"""What each leaf looks like: its grey level, shading, micro-texture and repeating pattern.

Lengths are in the scene's own samples, of which the camera averages 2x2 into a pixel.
"""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from leafwave.kernels import kernel
from leafwave.leaves import textures
from leafwave.leaves.outlines import Outlines, gauge
from leafwave.leaves.synthesis import Scene
from leafwave.leaves.textures import FIELD_SIDE, MOTIF_SIDE, log_uniform

_MICRO_TEXTURES = 4
_MOTIFS = 12
_MATERIALS = 48

# How a tile lies on a leaf: the leaf's (y, x) is sent to the tile's by an affine map, after a
# perspective division and a smooth warp.
_LAYER = np.dtype(
    [
        ("amplitude", "f4"),
        ("tile", "i4"),
        ("matrix", "f4", (2, 2)),
        ("perspective", "f4", 2),
        ("warp", "f4"),
        ("envelope", "f4"),
    ]
)


class _Shading(NamedTuple):
    grey: np.ndarray
    ramp: np.ndarray  # grey levels a sample, along y and x
    rim: np.ndarray  # change of grey level at the edge
    rim_width: np.ndarray  # as a share of the radius


def paint(
    scene: Scene,
    parents: np.ndarray,
    outlines: Outlines | None,
    without: Collection[str],
    rng: np.random.Generator,
) -> np.ndarray:
    """The scene's radiance, mostly within [0, 1]. Each leaf takes after its one of `parents`."""
    count = len(scene.leaves)
    radii = np.maximum(scene.leaves[:, 2], 0.5)
    smooth = np.array([textures.smooth_field(rng) for _ in range(2)])
    micro = np.array([textures.micro_texture(rng) for _ in range(_MICRO_TEXTURES)])
    motifs = np.array([textures.motif(rng) for _ in range(_MOTIFS)])

    grey = rng.random(count) if "contrast" in without else _grey_levels(scene, smooth[0], rng)
    grey += rng.uniform(0, 0.8, count)[parents] * (grey[parents] - grey)
    strength = 0 if "shading" in without else log_uniform(rng, 0.03, 0.2)
    shading = _Shading(
        grey,
        ramp=rng.laplace(0, 0.6 * strength, (count, 2)) / (radii[:, None] + 4),
        rim=rng.laplace(0, 1.5 * strength, count) * (rng.random(count) < rng.random()),
        rim_width=np.minimum(log_uniform(rng, 2, 80, count) / radii, 1),
    )
    # Leaves share a few materials, as the objects in one view do.
    kinds = _folds(rng), _micro_layers(outlines, rng), _pattern_layers(outlines, rng)
    materials = np.stack(kinds, axis=1)
    materials["amplitude"] *= [strength, "texture" not in without, "patterns" not in without]
    material = rng.integers(0, int(log_uniform(rng, 4, _MATERIALS)), count)
    material[radii > 60] = rng.integers(0, _MATERIALS, np.sum(radii > 60))
    material = np.where(rng.random(count) < rng.random(), material[parents], material)
    # The origin of a leaf's shading and textures: its centre, brought into the frame.
    origins = np.clip(scene.leaves[:, :2], 0, scene.labels.shape)
    shifts = rng.uniform(0, FIELD_SIDE, (count, 2))

    image = np.empty(scene.labels.shape, np.float32)
    gauges = outlines.gauges if outlines else None
    _shade(image, scene.labels, scene.leaves.T.copy(), gauges, origins, shading)
    for layers, tiles in zip(materials.T, (smooth, micro, motifs), strict=True):
        _add_layer(image, scene.labels, layers[material], origins, shifts, tiles, smooth)
    return image


def _grey_levels(scene: Scene, field: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Heavy-tailed departures from a level that drifts, so that most edges are faint."""
    y, x, radii = scene.leaves[:, :3].T
    rows, columns = (y // 12).astype(int) % FIELD_SIDE, (x // 12).astype(int) % FIELD_SIDE
    drift, activity = field[rows, columns], field[columns - FIELD_SIDE // 2, rows]
    spread = log_uniform(rng, 0.08, 0.3) * np.exp(rng.uniform(0, 0.9) * activity)
    spread *= np.clip(radii / 100, 0.01, 1) ** rng.uniform(0, 0.35)
    level = rng.uniform(0, 0.15) * drift + spread * rng.laplace(size=len(radii))
    return 0.5 + 0.45 * np.tanh(level / 0.45 + rng.normal(0, 0.3))


def _layers(
    rng: np.random.Generator,
    tiles: int,
    step: np.ndarray,
    stretch: np.ndarray,
    outlines: Outlines | None = None,
) -> np.ndarray:
    """One layer a material, moving `step` along the tile's x and `step / stretch` along its y."""
    layers = np.zeros(_MATERIALS, _LAYER)
    angle = rng.uniform(0, np.pi, _MATERIALS)
    if outlines:
        aligned = outlines.direction + np.pi / 2 * _some(rng, 0.5)
        angle = np.where(_some(rng, 0.7 * outlines.aligned_share), aligned, angle)
    cosine, sine = step * np.cos(angle), step * np.sin(angle)
    matrices = np.array([[cosine / stretch, -sine / stretch], [sine, cosine]])
    layers["matrix"] = matrices.transpose(2, 0, 1)
    layers["tile"] = rng.integers(0, tiles, _MATERIALS)
    return layers


def _some(rng: np.random.Generator, share: float) -> np.ndarray:
    return rng.random(_MATERIALS) < share


def _folds(rng: np.random.Generator) -> np.ndarray:
    step = log_uniform(rng, 0.03, 0.5, _MATERIALS)
    layers = _layers(rng, 2, step, log_uniform(rng, 1, 8, _MATERIALS))
    layers["amplitude"] = log_uniform(rng, 0.05, 1, _MATERIALS) * _some(rng, 0.8)
    layers["warp"] = 20 * rng.random(_MATERIALS) ** 2
    layers["envelope"] = rng.random(_MATERIALS)
    return layers


def _micro_layers(outlines: Outlines | None, rng: np.random.Generator) -> np.ndarray:
    step = log_uniform(rng, 0.2, 1, _MATERIALS)
    fibrous = _some(rng, 0.5)
    stretch = log_uniform(rng, 1, 2, _MATERIALS) * np.where(
        fibrous, log_uniform(rng, 1.5, 150, _MATERIALS), 1
    )
    layers = _layers(rng, _MICRO_TEXTURES, step, stretch, outlines)
    layers["amplitude"] = log_uniform(rng, 0.008, 0.16, _MATERIALS)
    layers["amplitude"] *= _some(rng, rng.uniform(0.3, 1))
    layers["warp"] = 25 * rng.random(_MATERIALS) ** 2 * _some(rng, 0.6)
    layers["envelope"] = rng.random(_MATERIALS)
    return layers


def _pattern_layers(outlines: Outlines | None, rng: np.random.Generator) -> np.ndarray:
    period = 5 * 14 ** (rng.random(_MATERIALS) ** 1.5)
    layers = _layers(
        rng, _MOTIFS, MOTIF_SIDE / period, log_uniform(rng, 1, 2.5, _MATERIALS), outlines
    )
    layers["amplitude"] = log_uniform(rng, 0.015, 0.2, _MATERIALS)
    layers["amplitude"] *= _some(rng, 0.7 * rng.random())
    layers["perspective"] = rng.normal(0, 0.001, (_MATERIALS, 2)) * _some(rng, 0.5)[:, None]
    layers["warp"] = log_uniform(rng, 1, 12, _MATERIALS) * _some(rng, 0.6)
    layers["envelope"] = 0.8 * rng.random(_MATERIALS)
    return layers


@kernel()
def _shade(
    image: np.ndarray,
    labels: np.ndarray,
    leaves: np.ndarray,
    gauges: np.ndarray | None,
    origins: np.ndarray,
    shading: _Shading,
) -> None:
    grey, ramp, rim, rim_width = shading
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            leaf = labels[row, column]
            value = grey[leaf] + ramp[leaf, 0] * (row - origins[leaf, 0])
            value += ramp[leaf, 1] * (column - origins[leaf, 1])
            if rim[leaf]:
                if gauges is None:
                    out = math.hypot(row - leaves[0, leaf], column - leaves[1, leaf])
                    out /= max(leaves[2, leaf], 0.5)
                else:
                    out = gauge(gauges, leaves, leaf, row, column)
                value += rim[leaf] * max(1 - max(1 - out, 0) / rim_width[leaf], 0) ** 2
            image[row, column] = value


@kernel(fastmath=True)
def _add_layer(
    image: np.ndarray,
    labels: np.ndarray,
    layers: np.ndarray,
    origins: np.ndarray,
    shifts: np.ndarray,
    tiles: np.ndarray,
    smooth: np.ndarray,
) -> None:
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            leaf = labels[row, column]
            layer = layers[leaf]
            if not layer.amplitude:
                continue
            y, x = row - origins[leaf, 0], column - origins[leaf, 1]
            slow_y, slow_x = y / 14 + shifts[leaf, 0], x / 14 + shifts[leaf, 1]
            first, second = _sample(smooth, 0, slow_y, slow_x), _sample(smooth, 1, slow_y, slow_x)
            depth = max(1 + layer.perspective[0] * y + layer.perspective[1] * x, 0.7)
            y, x = y / depth + layer.warp * first, x / depth + layer.warp * second
            tile_y = layer.matrix[0, 0] * y + layer.matrix[0, 1] * x + shifts[leaf, 1]
            tile_x = layer.matrix[1, 0] * y + layer.matrix[1, 1] * x + shifts[leaf, 0]
            gain = layer.amplitude * (1 + 0.35 * layer.envelope * (first - second)) ** 2
            image[row, column] += gain * _sample(tiles, layer.tile, tile_y, tile_x)


@kernel(inline="always")
def _sample(tiles: np.ndarray, tile: int, y: float, x: float) -> float:
    """Bilinear interpolation in a tile that wraps around; its side is a power of two."""
    last = tiles.shape[1] - 1
    row, column = math.floor(y), math.floor(x)
    down, right = y - row, x - column
    top, bottom = np.uint32(row & last), np.uint32((row + 1) & last)
    near, far = np.uint32(column & last), np.uint32((column + 1) & last)
    upper = tiles[tile, top, near] + right * (tiles[tile, top, far] - tiles[tile, top, near])
    lower = tiles[tile, bottom, near] + right * (
        tiles[tile, bottom, far] - tiles[tile, bottom, near]
    )
    return upper + down * (lower - upper)
