"""Leaves that gather on larger ones, as foliage does against the sky, and edges that fray."""

import numpy as np

from leafwave.arrays import tiled
from leafwave.leaves.model import LeafModel
from leafwave.leaves.outlines import Outlines
from leafwave.leaves.synthesis import Scene, lay_leaves
from leafwave.leaves.textures import FIELD_SIDE, log_uniform, rough_field, smooth_field


def clustered(
    scene: Scene, outlines: Outlines | None, rng: np.random.Generator
) -> tuple[Scene, np.ndarray]:
    """Some of the scene's leaves in front of large new ones, and the large leaf under each."""
    model = LeafModel(rng.uniform(1.5, 2.5), float(log_uniform(rng, 25, 150)), 600)
    ground = lay_leaves(scene.labels.shape, model, rng, outlines)
    centres = np.clip(scene.leaves[:, :2], 0, np.subtract(scene.labels.shape, 1)).astype(int)
    under = ground.labels[*centres.T]
    # Each large leaf is bare, sprinkled or covered.
    cover = np.clip(rng.normal(rng.uniform(-0.3, 1.3), 1.5, len(ground.leaves)), 0, 1) ** 2
    kept = rng.random(len(under)) < cover[under]
    labels = np.where(kept[scene.labels], scene.labels, ground.labels + len(under))
    parents = len(under) + np.concatenate([under, np.arange(len(ground.leaves))])
    return Scene(labels, np.concatenate([scene.leaves, ground.leaves])), parents


def frayed(scene: Scene, rng: np.random.Generator) -> Scene:
    """The scene with edges that waver, here and there, by up to a few samples."""
    height, width = scene.labels.shape
    rows, columns = np.ogrid[:height, :width]
    envelope = smooth_field(rng)[np.ix_(rows[:, 0] // 8 % FIELD_SIDE, columns[0] // 8 % FIELD_SIDE)]
    reach = np.float32(log_uniform(rng, 0.4, 3)) * np.clip(
        envelope + np.float32(rng.uniform(-0.5, 1.5)), 0, 2
    )
    down, along = (
        np.rint(reach * tiled(rough_field(rng), (height, width))).astype(np.int32) for _ in range(2)
    )
    return scene._replace(
        labels=scene.labels[(rows + down).clip(0, height - 1), (columns + along).clip(0, width - 1)]
    )
