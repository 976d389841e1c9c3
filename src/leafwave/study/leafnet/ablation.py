"""The job behind the opt-in target `ablate_leafnet`."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from leafwave.denoisers.leafnet import leafnet
from leafwave.errors import InputError
from leafwave.leaves.rich import FEATURES
from leafwave.metrics import psnr
from leafwave.noise import Noise
from leafwave.study.benchmark.copies import noisy_copy
from leafwave.study.benchmark.entries import Source
from leafwave.study.benchmark.images import centre_window, cut, read_grey
from leafwave.study.engine.store import Row, save_table

try:
    from leafwave.learning import export
    from leafwave.learning.training import Recipe, train
except ModuleNotFoundError as error:
    raise InputError(f"training needs {error.name}: pip install -e '.[train]'") from error

# Runs of a minute learn most from small batches and long strides.
_short_recipe = partial(
    Recipe, 1, False, batch_size=3, crop_side=80, images=100, learning_rate=0.014
)
_ABLATION_SIGMA = 25
_ABLATION_SIDE = 384


def ablate_leafnet(photographs: list[Source], table: str, seed: int, steps: int) -> None:
    """Short runs that take each feature out of the rich leaves, or add it to the plain ones."""
    # The gains over plain leaves are large enough to show in half the steps.
    runs = [("rich", name, seed, steps) for name in ("nothing", *FEATURES, "everything")]
    runs += [("rich", "nothing", seed + 1, steps)]
    runs += [("plain", name, seed, -(-steps // 2)) for name in ("nothing", *FEATURES)]
    save_table(table, pd.DataFrame([row for run in runs for row in _ablate(photographs, *run)]))


def _ablate(
    photographs: list[Source], leaves: str, switched: str, seed: int, steps: int
) -> list[Row]:
    """Train on "rich" or "plain" leaves with the feature `switched`, and score each photograph."""
    without = tuple(f for f in FEATURES if (switched in (f, "everything")) == (leaves == "rich"))
    network = train(_short_recipe(seed, steps, without=without))
    about: Row = {"leaves": leaves, "switched": switched, "seed": seed, "steps": steps}
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.onnx")
        export.save(network, model, about)
        return [about | _score(model, photograph) for photograph in photographs]


def _score(model: Path, photograph: Source) -> Row:
    name, (grey, _) = photograph.name, read_grey(photograph.clean.path)
    clean = cut(grey, centre_window(grey.shape, _ABLATION_SIDE))
    noisy = noisy_copy(clean, _ABLATION_SIGMA, seed=0, name=name, repeat=0)
    estimate = leafnet(noisy, Noise(_ABLATION_SIGMA), model=model)
    return {"image": name, "sigma": _ABLATION_SIGMA, "psnr": round(psnr(clean, estimate, 255), 3)}
