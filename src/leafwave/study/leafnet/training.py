"""The job behind the opt-in target `train_leafnet`."""

import json
import time
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from leafwave.denoisers.leafnet import shipped_model
from leafwave.errors import InputError
from leafwave.study.benchmark.entries import File
from leafwave.study.benchmark.images import read_grey
from leafwave.study.engine.store import save_text
from leafwave.study.leafnet.schedules import Schedule

try:
    from leafwave.learning import export
    from leafwave.learning.network import grey_from
    from leafwave.learning.training import Recipe, device_name, train
except ModuleNotFoundError as error:
    raise InputError(f"training needs {error.name}: pip install -e '.[train]'") from error


def train_leafnet(
    model: str,
    record: str,
    checkpoints: str,
    network: str,
    seed: int,
    rounds: list[Schedule],
    noise_sample: File | None = None,
) -> None:
    """The grey network starts from the shipped colour one, or to fine-tune, from itself.

    Each round keeps its own checkpoint in the folder `checkpoints`, until the last is done.
    """
    began = time.monotonic()
    start, sample = None, None
    if noise_sample is not None:
        start, (sample, _) = export.load(shipped_model("grey")), read_grey(noise_sample.path)
    elif network == "grey":
        start = grey_from(export.load(shipped_model("colour")))
    channels = 1 if network.startswith("grey") else 3
    recipes: list[dict[str, object]] = []
    states = [Path(checkpoints, f"checkpoint{number + 1}.pt") for number in range(len(rounds))]
    for number, (schedule, state) in enumerate(zip(rounds, states, strict=True)):
        recipe = Recipe(channels, network.endswith("blind"), seed + number, **schedule._asdict())
        trained = train(recipe, start=start, noise_sample=sample, checkpoint=state)
        described = asdict(recipe) | {"noise_sample": noise_sample and noise_sample.path}
        described |= {"earlier_rounds": recipes} if recipes else {}
        export.save(trained, model, described)
        start, recipes = export.load(model), [*recipes, asdict(recipe)]
    run = {
        "torch": version("torch"),
        "device": device_name(),
        "seconds_since_last_start": round(time.monotonic() - began),
    }
    save_text(record, json.dumps(described | run, indent=2) + "\n")
    for state in states:
        state.unlink(missing_ok=True)
