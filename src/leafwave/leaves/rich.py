"""Dead leaves that look more like photographs: the images that `leafnet` learns from."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from leafwave.errors import InputError, unknown
from leafwave.leaves.camera import OVERSAMPLING, photograph
from leafwave.leaves.clusters import clustered, frayed
from leafwave.leaves.colouring import coloured
from leafwave.leaves.model import LeafModel
from leafwave.leaves.outlines import draw_outlines
from leafwave.leaves.painting import paint
from leafwave.leaves.synthesis import Seed, checked_shape, lay_leaves
from leafwave.leaves.textures import log_uniform

FEATURES = (
    "shapes",
    "clusters",
    "contrast",
    "shading",
    "shadows",
    "texture",
    "patterns",
    "blur",
    "grain",
)
# A rich image takes hundreds of bytes a pixel to paint.
_LARGEST_SIDE = 4096


class RichImage(NamedTuple):
    """`image` is in [0, 1]. `labels` numbers the leaf seen at each pixel, front first."""

    image: np.ndarray
    labels: np.ndarray


def rich_leaves(
    shape: int | tuple[int, int],
    alpha: float | None = None,
    *,
    r_min: float | None = None,
    r_max: float | None = None,
    seed: Seed = None,
    colour: bool = False,
    without: Collection[str] = (),
) -> RichImage:
    """A dead leaves image with varied shapes, clusters, shading, shadows, textures, blur and grain.

    Parameters
    ----------
    shape : int or (int, int)
        The side, or the height and width; at most 4096x4096 pixels in all.
    alpha, r_min, r_max : float, optional
        Radii, in pixels, have density proportional to r^-alpha from `r_min` to `r_max`, as in [1]_.
        Whichever is not given is drawn at random.
    seed : int or numpy.random.Generator, optional
        The same seed gives the same image.
    colour : bool
        Whether the image has red, green and blue along a last axis.
    without : collection of str
        The `FEATURES` to switch off. With all of them off, the image follows the law of
        `dead_leaves`.

    Returns
    -------
    RichImage
        The `image`, from 0 to 1, and the `labels` of the leaf seen at each pixel.

    References
    ----------
    .. [1] Gousseau and Roueff (2005), "A geometrical a priori for capturing the regularity of
       images", eq. 1.

    Examples
    --------
    >>> from leafwave.leaves.rich import rich_leaves
    >>> image, labels = rich_leaves(64, seed=0, colour=True, without=["grain"])
    >>> image.shape, labels.shape
    ((64, 64, 3), (64, 64))
    """
    without = [without] if isinstance(without, str) else without
    for feature in without:
        if feature not in FEATURES:
            raise unknown("feature", feature, FEATURES)
    height, width = checked_shape(shape)
    if height * width > _LARGEST_SIDE**2:
        raise InputError(
            f"{height}x{width} is past the limit of {_LARGEST_SIDE}^2 pixels for rich leaves"
        )
    # Separate streams, so that switching a feature off leaves the other stages' draws alone.
    layout, surface, lens, tint, grouping = np.random.default_rng(seed).spawn(5)
    model = _draw_model(alpha, r_min, r_max, layout)
    fine_model = LeafModel(model.alpha, OVERSAMPLING * model.r_min, OVERSAMPLING * model.r_max)
    outlines = None if "shapes" in without else draw_outlines(layout)
    scene = lay_leaves((OVERSAMPLING * height, OVERSAMPLING * width), fine_model, layout, outlines)

    parents = np.arange(len(scene.leaves))
    if "clusters" not in without and grouping.random() < 0.75:
        scene, parents = clustered(scene, outlines, grouping)
    if outlines and layout.random() < 0.5:
        scene = frayed(scene, layout)

    radiance = paint(scene, parents, outlines, without, surface)
    radiance = coloured(radiance, scene.labels, parents, tint) if colour else radiance[None]
    depth = scene.labels.astype(np.float32) / len(scene.leaves)
    planes = photograph(radiance, depth, without, lens).astype(float)
    labels = scene.labels[::OVERSAMPLING, ::OVERSAMPLING].copy()
    return RichImage(np.moveaxis(planes, 0, -1) if colour else planes[0], labels)


def _draw_model(
    alpha: float | None, r_min: float | None, r_max: float | None, rng: np.random.Generator
) -> LeafModel:
    drawn_alpha = rng.uniform(1.2, 2.8)
    smallest, largest = float(log_uniform(rng, 1.2, 16)), float(log_uniform(rng, 50, 400))
    if r_min is None:
        r_min = smallest if r_max is None else min(smallest, r_max / 2)
    r_max = max(largest, 2 * r_min) if r_max is None else r_max
    return LeafModel(drawn_alpha if alpha is None else alpha, r_min, r_max)
