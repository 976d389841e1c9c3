"""A benchmark's trials: one job runs one method on a few images."""

from collections.abc import Iterator

import numpy as np

from leafwave.metrics import psnr
from leafwave.study.benchmark.copies import unit_noise
from leafwave.study.benchmark.entries import Method, Source
from leafwave.study.benchmark.images import Scene, read_scene
from leafwave.study.benchmark.trials import Denoiser
from leafwave.study.engine.store import Row, save_json


def run_batch(
    rows: str,
    method: Method,
    sources: list[Source],
    colour: bool,
    sigmas: list[float],
    repeats: int,
    seed: int,
) -> None:
    """Scores follow the field: the estimate is clipped to 0..255."""
    denoiser = Denoiser(method)
    found: list[Row] = []
    for source in sources:
        scene = read_scene(source, colour)
        about = {"region": scene.region, "channels": scene.channels, "scale": scene.scale}
        for sigma, repeat, noisy in _inputs(scene, source.name, sigmas, repeats, seed):
            trial = denoiser.trial(scene.clean, noisy, sigma, clip=True)
            key: Row = {"image": source.name, "method": method.name, "sigma": sigma}
            facts = {"cpu_seconds": trial.cpu_seconds, "noisy_psnr": psnr(scene.clean, noisy, 255)}
            found.append({**key, "repeat": repeat, **trial.scores, **facts, **about})
    save_json(rows, found)


def _inputs(
    scene: Scene, name: str, sigmas: list[float], repeats: int, seed: int
) -> Iterator[tuple[float | None, int, np.ndarray]]:
    """Each noisy image, after its sigma and repeat. A real pair has one, and no sigma."""
    if scene.noisy is not None:
        yield None, 0, scene.noisy
        return
    for repeat in range(repeats):
        field = unit_noise(scene.clean.shape, seed, name, repeat)
        yield from ((sigma, repeat, scene.clean + sigma * field) for sigma in sigmas)
