"""The jobs behind the opt-in targets `train_leafnet` and `ablate_leafnet`."""

import json
import tempfile
import time
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from leafwave import threads
from leafwave.denoisers.leafnet import SHIPPED_MODEL, leafnet
from leafwave.errors import InputError
from leafwave.leaves.rich import FEATURES
from leafwave.metrics import psnr
from leafwave.noise import Noise
from leafwave.study.preparation import centre_window, cut, noisy_copy, read_grey
from leafwave.study.store import Row, save_table, save_text

try:
    from leafwave.learning import export
    from leafwave.learning.training import Recipe, train
except ModuleNotFoundError as error:
    raise InputError(f"training needs {error.name}: pip install -e '.[train]'") from error

_BATCH_SIZE = 8
# Runs of a minute learn most from small batches and long strides.
_short_recipe = partial(Recipe, batch_size=3, images=100, learning_rate=0.014)
_ABLATION_SIGMA = 25
_ABLATION_SIDE = 384


def train_leafnet(
    model: str,
    record: str,
    checkpoint: str,
    seed: int,
    steps: int,
    images: int,
    learning_rate: float,
    noise_sample: str | None = None,
) -> None:
    """Train from scratch, or fine-tune the shipped model if there is a noise sample."""
    began = time.process_time()
    start, sample = None, None
    if noise_sample is not None:
        start, (sample, _) = export.load(SHIPPED_MODEL), read_grey(noise_sample)
    # A short run would not get through more images than this.
    recipe = Recipe(seed, steps, _BATCH_SIZE, min(images, steps // 4 + 1), learning_rate)
    network = train(recipe, start=start, noise_sample=sample, checkpoint=Path(checkpoint))
    described = asdict(recipe) | {"noise_sample": noise_sample}
    export.save(network, model, described)
    run = {
        "torch": version("torch"),
        "threads": threads.available(),
        "cpu_seconds_since_last_start": round(time.process_time() - began),
    }
    save_text(record, json.dumps(described | run, indent=2) + "\n")
    Path(checkpoint).unlink(missing_ok=True)


def ablate_leafnet(photographs: list[str], table: str, seed: int, steps: int) -> None:
    """Short runs that take each feature out of the rich leaves, or add it to the plain ones."""
    # The gains over plain leaves are large enough to show in half the steps.
    runs = [("rich", name, seed, steps) for name in ("nothing", *FEATURES, "everything")]
    runs += [("rich", "nothing", seed + 1, steps)]
    runs += [("plain", name, seed, -(-steps // 2)) for name in ("nothing", *FEATURES)]
    save_table(table, pd.DataFrame([row for run in runs for row in _ablate(photographs, *run)]))


def _ablate(photographs: list[str], leaves: str, switched: str, seed: int, steps: int) -> list[Row]:
    """Train on "rich" or "plain" leaves with the feature `switched`, and score each photograph."""
    without = tuple(f for f in FEATURES if (switched in (f, "everything")) == (leaves == "rich"))
    network = train(_short_recipe(seed, steps, without=without))
    about = {"leaves": leaves, "switched": switched, "seed": seed, "steps": steps}
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.onnx")
        export.save(network, model, about)
        return [about | _score(model, path) for path in photographs]


def _score(model: Path, photograph: str) -> Row:
    name, (grey, _) = Path(photograph).stem, read_grey(photograph)
    clean = cut(grey, centre_window(grey.shape, _ABLATION_SIDE))
    noisy = noisy_copy(clean, _ABLATION_SIGMA, seed=0, name=name, repeat=0)
    estimate = leafnet(noisy, Noise(_ABLATION_SIGMA), model=model)
    return {"image": name, "sigma": _ABLATION_SIGMA, "psnr": round(psnr(clean, estimate), 3)}
