"""The jobs behind the opt-in targets `train_leafnet` and `ablate_leafnet`."""

import json
import time
from dataclasses import asdict
from pathlib import Path

import torch

from leafwave import threads
from leafwave.denoisers.leafnet import SHIPPED_MODEL
from leafwave.images.reading import read_image
from leafwave.learning import export
from leafwave.learning.training import Recipe, train
from leafwave.outputs import atomic
from leafwave.study.training_config import Training

_BATCH_SIZE = 8


def train_model(settings: Training, model: Path, record: Path, checkpoint: Path) -> None:
    """Train from scratch, or fine-tune the shipped model if there is a noise sample."""
    began = time.monotonic()
    if settings.noise_sample is None:
        steps, images, start, sample = settings.steps, settings.images, None, None
    else:
        steps = settings.fine_tune_steps
        images = min(settings.images, steps // 4 + 1)
        start, sample = export.load(SHIPPED_MODEL), read_image(settings.noise_sample)
    recipe = Recipe(settings.seed, steps, _BATCH_SIZE, images, settings.learning_rate)
    network = train(recipe, start=start, noise_sample=sample, checkpoint=checkpoint)
    described = asdict(recipe) | {"noise_sample": settings.noise_sample}
    export.save(network, model, described)
    run = {
        "torch": torch.__version__,
        "threads": threads.available(),
        "seconds_since_last_start": round(time.monotonic() - began),
    }
    with atomic(record) as draft:
        draft.write_text(json.dumps(described | run, indent=2) + "\n")
    checkpoint.unlink(missing_ok=True)
