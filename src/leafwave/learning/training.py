"""The training loop: seeded, and resumable from a checkpoint with the same result."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from leafwave import threads
from leafwave.errors import InputError
from leafwave.learning import examples
from leafwave.learning.examples import Examples
from leafwave.learning.losses import loss_of
from leafwave.learning.network import Network
from leafwave.learning.optimiser import Muon
from leafwave.outputs import atomic

_WARM_UP_STEPS = 40
_DECAY_SHARE = 0.8
# Examples are made for this many steps at once, so that every kind of noise gets its share.
_STEPS_A_DRAW = 16

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    """`without` names the features of the leaves to switch off."""

    channels: int
    blind: bool
    seed: int
    steps: int
    images: int
    learning_rate: float
    batch_size: int
    crop_side: int
    without: tuple[str, ...] = ()


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def device_name() -> str:
    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    return f"CPU, {threads.available()} thread(s)"


def train(
    recipe: Recipe,
    *,
    start: Network | None = None,
    noise_sample: np.ndarray | None = None,
    checkpoint: Path | None = None,
    checkpoint_seconds: float = 60,
) -> Network:
    """Train a new network, or go on training `start`, perhaps on noise like the sample.

    A `checkpoint` left by the same recipe, start and sample is resumed; any other is replaced.
    """
    device = best_device()
    sample = None if noise_sample is None else examples.standardised_sample(noise_sample).to(device)
    torch.set_num_threads(threads.available())
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    torch.backends.cudnn.allow_tf32 = False  # see the network's first filters
    torch.manual_seed(recipe.seed)
    network = start or Network(recipe.channels, recipe.blind)
    identity = _identity(recipe, network, sample)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    learner = _Learner(network, device)
    done = _resume(checkpoint, identity, learner.parts) if checkpoint else 0
    pool = examples.render_pool(recipe.images, recipe.seed, recipe.without).to(device)

    total, counted, saved = torch.zeros((), device=device), done, time.monotonic()
    for step, batch in enumerate(_batches(recipe, pool, sample, done), done + 1):
        total += learner.learn(batch, recipe.learning_rate * _pace(step - 1, recipe.steps))
        if step < recipe.steps and time.monotonic() - saved < checkpoint_seconds:
            continue
        if not total.isfinite():
            raise InputError(f"training diverged by step {step}; lower the learning rate")
        log.info("step %d of %d, loss %.4f", step, recipe.steps, total / (step - counted))
        if checkpoint and step < recipe.steps:
            states = [part.state_dict() for part in learner.parts]
            with atomic(checkpoint) as draft:
                torch.save({"identity": identity, "done": step, "states": states}, draft)
        total, counted, saved = total.zero_(), step, time.monotonic()
    return network.cpu()


def _batches(recipe: Recipe, pool: Tensor, sample: Tensor | None, done: int) -> Iterator[Examples]:
    """A function of the step alone, so that a resumed run sees what an unbroken one would."""
    size = recipe.batch_size
    shape = _STEPS_A_DRAW * size, recipe.crop_side, recipe.channels
    for step in range(done, recipe.steps):
        draw, place = divmod(step, _STEPS_A_DRAW)
        if step == done or not place:
            torch.manual_seed(np.random.SeedSequence([recipe.seed, 1, draw]).generate_state(1)[0])
            if recipe.blind:
                drawn = examples.unknown_noise(pool, *shape)
            else:
                drawn = examples.known_noise(pool, *shape, sample)
        yield Examples(*(tensor[place::_STEPS_A_DRAW][:size] for tensor in drawn))


class _Learner:
    """Muon for the inner kernels; Adam for biases and for the filters that touch the image."""

    def __init__(self, network: Network, device: torch.device) -> None:
        kernels: list[Tensor] = []
        others: list[Tensor] = []
        for name, parameter in network.named_parameters():
            inner = parameter.ndim == 4 and not name.startswith(("read", "write"))
            (kernels if inner else others).append(parameter)
        self.network, self.on_gpu = network, device.type == "cuda"
        # Rates are tensors, so that a recorded step sees them change.
        rates = [torch.zeros((), device=device) for _ in range(2)]
        self.optimisers = [
            Muon(kernels, rates[0], momentum=0.9, weight_decay=0.02),
            torch.optim.AdamW(
                others, rates[1], (0.9, 0.99), weight_decay=0.01, fused=True, capturable=self.on_gpu
            ),
        ]
        # Where the processor has no bfloat16 arithmetic, it would be slower than float32.
        self.halved = self.on_gpu or torch.cpu.get_capabilities().get("avx512_bf16", False)
        self.loss_of = torch.compile(loss_of, dynamic=False) if self.on_gpu else loss_of
        self.parts: list = [network, *self.optimisers]
        self.step = _Replayed(self._step) if self.on_gpu else self._step

    def learn(self, batch: Examples, rate: float) -> Tensor:
        for optimiser, share in zip(self.optimisers, (1, 0.5), strict=True):
            for group in optimiser.param_groups:
                group["lr"].fill_(share * rate)
        return self.step(batch)

    def _step(self, batch: Examples) -> Tensor:
        self.network.zero_grad()
        device = batch.image.device.type
        with torch.autocast(device, torch.bfloat16, enabled=self.halved, cache_enabled=False):
            loss = self.loss_of(self.network, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2, foreach=True)
        for optimiser in self.optimisers:
            optimiser.step()
        return loss.detach()


class _Replayed:
    """A step recorded as a CUDA graph, since its many small kernels are slow to launch."""

    def __init__(self, step: Callable[[Examples], Tensor]) -> None:
        self.step, self.rehearsals = step, 3
        self.stream, self.graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        self.batch: Examples | None = None

    def __call__(self, batch: Examples) -> Tensor:
        if self.rehearsals:  # these allocate the optimisers' state, and choose the kernels
            self.rehearsals -= 1
            torch.cuda.synchronize()
            with torch.cuda.stream(self.stream):
                loss = self.step(Examples(*(tensor.clone() for tensor in batch)))
            torch.cuda.synchronize()
            return loss
        if self.batch is None:
            self.batch = Examples(*(tensor.clone() for tensor in batch))
            with torch.cuda.graph(self.graph, stream=self.stream):
                self.loss = self.step(self.batch)
        for recorded, tensor in zip(self.batch, batch, strict=True):
            recorded.copy_(tensor)
        self.graph.replay()
        return self.loss


def _pace(step: int, steps: int) -> float:
    """The share of the peak learning rate: up, level, then straight down to zero."""
    return min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / steps) / _DECAY_SHARE)


def _identity(recipe: Recipe, network: Network, sample: Tensor | None) -> str:
    """A hash of the settings, the first weights, the sample and the code that makes examples."""
    digest = hashlib.sha256(repr(recipe).encode())
    for tensor in (*network.parameters(), *([] if sample is None else [sample])):
        digest.update(tensor.detach().cpu().numpy().tobytes())
    digest.update(examples.render_image(0, recipe.seed, recipe.without).tobytes())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


def _resume(checkpoint: Path, identity: str, parts: list) -> int:
    """Load the checkpoint into `parts` if it is this run's, and return the steps already done."""
    if not checkpoint.exists():
        return 0
    saved = torch.load(checkpoint, best_device(), weights_only=True)
    if saved["identity"] != identity:
        log.info("%s is from another recipe; starting afresh", checkpoint)
        return 0
    for part, state in zip(parts, saved["states"], strict=True):
        part.load_state_dict(state)
    log.info("resuming after step %d", saved["done"])
    return saved["done"]
