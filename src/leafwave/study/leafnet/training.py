"""The job behind the opt-in target `train_leafnet`."""

import json
import time
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from leafwave import threads
from leafwave.denoisers.leafnet import SHIPPED_MODEL
from leafwave.errors import InputError
from leafwave.study.benchmark.entries import File
from leafwave.study.benchmark.images import read_grey
from leafwave.study.engine.store import save_text

try:
    from leafwave.learning import export
    from leafwave.learning.training import Recipe, train
except ModuleNotFoundError as error:
    raise InputError(f"training needs {error.name}: pip install -e '.[train]'") from error

_BATCH_SIZE = 8


def train_leafnet(
    model: str,
    record: str,
    checkpoint: str,
    seed: int,
    steps: int,
    images: int,
    learning_rate: float,
    noise_sample: File | None = None,
) -> None:
    """Train from scratch, or fine-tune the shipped model if there is a noise sample."""
    began = time.process_time()
    start, sample = None, None
    if noise_sample is not None:
        start, (sample, _) = export.load(SHIPPED_MODEL), read_grey(noise_sample.path)
    # A short run would not get through more images than this.
    recipe = Recipe(seed, steps, _BATCH_SIZE, min(images, steps // 4 + 1), learning_rate)
    network = train(recipe, start=start, noise_sample=sample, checkpoint=Path(checkpoint))
    described = asdict(recipe) | {"noise_sample": noise_sample and noise_sample.path}
    export.save(network, model, described)
    run = {
        "torch": version("torch"),
        "threads": threads.available(),
        "cpu_seconds_since_last_start": round(time.process_time() - began),
    }
    save_text(record, json.dumps(described | run, indent=2) + "\n")
    Path(checkpoint).unlink(missing_ok=True)
