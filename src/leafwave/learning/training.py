"""The training loop: seeded, and resumable from a checkpoint with the same result."""

import hashlib
import logging
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from leafwave import threads
from leafwave.errors import InputError
from leafwave.learning import data
from leafwave.learning.network import Network
from leafwave.learning.optimiser import Muon
from leafwave.outputs import atomic

_WARM_UP_STEPS = 40
_DECAY_SHARE = 0.8

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    """`without` names the features of the leaves to switch off."""

    seed: int
    steps: int
    batch_size: int
    images: int
    learning_rate: float
    without: tuple[str, ...] = ()


def train(
    recipe: Recipe,
    *,
    start: Network | None = None,
    noise_sample: np.ndarray | None = None,
    checkpoint: Path | None = None,
    checkpoint_steps: int = 500,
) -> Network:
    """Train a new network, or go on training `start`, on white noise or noise like the sample.

    A `checkpoint` left by the same recipe, start and sample is resumed; any other is replaced.
    """
    sample = None if noise_sample is None else data.standardised_sample(noise_sample)
    torch.set_num_threads(threads.available())
    with torch.random.fork_rng():
        torch.manual_seed(recipe.seed)
        network = (start or Network()).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimisers = _optimisers(network, recipe.learning_rate)
    parts = [network, *optimisers]
    identity = _identity(recipe, network, sample)
    done = _resume(checkpoint, identity, parts) if checkpoint else 0
    pool = data.render_pool(recipe.images, recipe.seed, recipe.without)

    losses, began = [], time.monotonic()
    for step in range(done, recipe.steps):
        noisy, noise, weights = map(
            torch.from_numpy, data.draw_batch(pool, recipe.batch_size, recipe.seed, step, sample)
        )
        loss = (weights * (network(noisy) - noise).square().mean((1, 2, 3))).mean()
        if not loss.isfinite():
            raise InputError(f"training diverged at step {step}; lower the learning rate")
        network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 0.5, foreach=True)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * _pace(step, recipe.steps)
            optimiser.step()
        losses.append(loss.item())
        if (step + 1) % checkpoint_steps == 0:
            elapsed = time.monotonic() - began
            log.info(
                "step %d of %d, loss %.4f, %.0f s", step + 1, recipe.steps, np.mean(losses), elapsed
            )
            losses.clear()
            if checkpoint:
                states = [part.state_dict() for part in parts]
                with atomic(checkpoint) as draft:
                    torch.save({"identity": identity, "done": step + 1, "states": states}, draft)
    return network


def _optimisers(network: Network, learning_rate: float) -> list[torch.optim.Optimizer]:
    """Muon for the inner kernels; Adam for biases and for the filters that touch the image."""
    kernels: list[torch.Tensor] = []
    others: list[torch.Tensor] = []
    for name, parameter in network.named_parameters():
        inner = parameter.ndim == 4 and not name.startswith(("read", "write"))
        (kernels if inner else others).append(parameter)
    return [
        Muon(kernels, learning_rate, momentum=0.9, weight_decay=0.02),
        torch.optim.AdamW(others, learning_rate / 2, (0.9, 0.99), weight_decay=0.01, fused=True),
    ]


def _pace(step: int, steps: int) -> float:
    """The share of the peak learning rate: up, level, then straight down to zero."""
    return min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / steps) / _DECAY_SHARE)


def _identity(recipe: Recipe, network: Network, sample: np.ndarray | None) -> str:
    """A hash of the settings, the first weights and a batch, which stands for the generator."""
    digest = hashlib.sha256(repr(asdict(recipe)).encode())
    batch = data.draw_batch(
        data.render_pool(2, recipe.seed, recipe.without), 2, recipe.seed, 0, sample
    )
    weights = [parameter.detach().numpy() for parameter in network.parameters()]
    for array in (*batch, *weights, np.asarray(0 if sample is None else sample)):
        digest.update(array.tobytes())
    return digest.hexdigest()


def _resume(checkpoint: Path, identity: str, parts: list) -> int:
    """Load the checkpoint into `parts` if it is this run's, and return the steps already done."""
    if not checkpoint.exists():
        return 0
    saved = torch.load(checkpoint, weights_only=True)
    if saved["identity"] != identity:
        log.info("%s is from another recipe; starting afresh", checkpoint)
        return 0
    for part, state in zip(parts, saved["states"], strict=True):
        part.load_state_dict(state)
    log.info("resuming after step %d", saved["done"])
    return saved["done"]
