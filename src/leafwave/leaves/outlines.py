"""Leaf outlines other than discs and squares: ellipses, polygons, wobbly leaves and thin lines.

An outline is a gauge: a function of position that is 0 at the leaf's centre and 1 on its edge. It
is tabulated around the diamond |u| + |v| = 1, where linear interpolation keeps straight edges
straight and needs no arctangent. Each leaf then turns, narrows and bends one outline.
"""

from typing import NamedTuple

import numpy as np

from leafwave.kernels import kernel

_STEPS_PER_QUADRANT = 64
_HARMONICS = np.arange(2, 40)


class Outlines(NamedTuple):
    """The outlines of one scene, and how its leaves are posed."""

    gauges: np.ndarray  # one row an outline
    thin_share: float  # of leaves that are lines
    aligned_share: float  # of leaves that lie along or across `direction`
    direction: float
    across_share: float = 0.5  # of the aligned leaves
    scatter: float = 0  # of their angles

    def draw_poses(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Rows of cosine, sine, length / width, bend and outline, with one column a leaf."""
        thin, aligned, turn, narrow, bent, outline = rng.random((6, count))
        angle = np.where(
            aligned < self.aligned_share,
            rng.normal(self.direction + (turn < self.across_share) * np.pi / 2, self.scatter),
            2 * np.pi * turn,
        )
        elongation = np.where(thin < self.thin_share, 6 * 16**narrow, 4 ** (narrow**2))
        bend = np.where(aligned < self.aligned_share, 0, (2 * bent - 1) ** 3)
        outline = np.floor(outline * len(self.gauges))
        return np.stack([np.cos(angle), np.sin(angle), elongation, bend, outline])


def draw_outlines(rng: np.random.Generator, count: int = 24) -> Outlines:
    """A random mix of outlines, from all rounded to all straight-edged."""
    quadrant = np.arange(_STEPS_PER_QUADRANT) / _STEPS_PER_QUADRANT
    corner = 1 - quadrant + 1j * quadrant
    diamond = np.concatenate([corner, 1j * corner, -corner, -1j * corner, [1, 1]])
    kinds = (_round, _rectangle, _polygon, _wobbly)
    shares = rng.dirichlet([0.5, 1.0, 0.5, 1.0])
    gauges = np.array([kinds[k](diamond, rng) for k in rng.choice(4, count, p=shares)])
    gauges /= (gauges / abs(diamond)).min(axis=1, keepdims=True)  # touch the unit disc from inside
    upright = rng.random() < 0.7
    return Outlines(
        gauges,
        thin_share=0.7 * rng.random() ** 2,
        aligned_share=min(1.2 * shares[1] + 0.3 * rng.random(), 0.95),
        direction=rng.laplace(0, 0.03) if upright else rng.uniform(0, np.pi),
        across_share=np.clip(rng.uniform(-0.3, 1.3), 0, 1),
        scatter=max(rng.uniform(-0.4, 0.3), 0),
    )


def _round(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return abs(points)


def _rectangle(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.maximum(abs(points.real), abs(points.imag))


def _polygon(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    sides = rng.integers(3, 7)
    normals = np.exp(2j * np.pi * (np.arange(sides) + rng.uniform(-0.15, 0.15, sides)) / sides)
    return (points[:, None] / normals * rng.uniform(0.7, 1, sides)).real.max(axis=1)


def _wobbly(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The log radius is a random Fourier series, smooth or ragged."""
    amplitudes = rng.normal(0, 0.2, len(_HARMONICS)) * (2 / _HARMONICS) ** rng.uniform(1, 2.6)
    phases = np.angle(points)[:, None] * _HARMONICS + rng.uniform(0, 2 * np.pi, len(_HARMONICS))
    return abs(points) * np.exp(np.cos(phases) @ amplitudes)


@kernel(inline="always")
def gauge(gauges: np.ndarray, leaves: np.ndarray, leaf: int, row: float, column: float) -> float:
    """At most 1 inside the leaf. A column of `leaves` holds y, x and radius, then the pose."""
    scale = 1 / max(leaves[2, leaf], 0.5)
    dy, dx = (row - leaves[0, leaf]) * scale, (column - leaves[1, leaf]) * scale
    cosine, sine = leaves[3, leaf], leaves[4, leaf]
    u = cosine * dx + sine * dy
    v = (cosine * dy - sine * dx + leaves[6, leaf] * u * u) * leaves[5, leaf]
    if abs(v) > 1:
        return abs(v)
    norm = abs(u) + abs(v)
    height = v / (norm + 1e-12)
    position = _STEPS_PER_QUADRANT * (2 - height if u < 0 else height if v >= 0 else 4 + height)
    outline, step = int(leaves[7, leaf]), int(position)
    before, after = gauges[outline, step], gauges[outline, step + 1]
    return norm * (before + (position - step) * (after - before))
