"""A benchmark's trials: one job runs one method on a few images."""

from collections.abc import Iterator

import numpy as np

from leafwave.metrics import psnr
from leafwave.study.benchmark.copies import unit_noise
from leafwave.study.benchmark.entries import Method, Source
from leafwave.study.benchmark.images import Scene, centre_window, cut, read_scene
from leafwave.study.benchmark.trials import Denoiser
from leafwave.study.engine.store import Row, save_arrays

# Enough to compare methods by, and little enough that the page can be mailed.
PICTURE_SIDE = 192


def run_batch(
    trials: str,
    method: Method,
    sources: list[Source],
    colour: bool,
    sigmas: list[float],
    repeats: int,
    seed: int,
) -> None:
    """Scores follow the field: the estimate is clipped to 0..255.

    The rows are kept with a picture of each first repeat, which is named by its row's number.
    """
    denoiser = Denoiser(method)
    found: list[Row] = []
    pictures = {}
    for source in sources:
        scene = read_scene(source, colour)
        about = {"region": scene.region, "channels": scene.channels, "scale": scene.scale}
        for sigma, repeat, noisy in noisy_inputs(scene, source.name, sigmas, repeats, seed):
            trial = denoiser.trial(scene.clean, noisy, sigma, clip=True)
            key: Row = {"image": source.name, "method": method.name, "sigma": sigma}
            facts = {"cpu_seconds": trial.cpu_seconds, "noisy_psnr": psnr(scene.clean, noisy, 255)}
            if repeat == 0:
                pictures[str(len(found))] = as_picture(trial.estimate)
            found.append({**key, "repeat": repeat, **trial.scores, **facts, **about})
    save_arrays(trials, found, **pictures)


def as_picture(image: np.ndarray, side: int = PICTURE_SIDE) -> np.ndarray:
    """The centre at 8 bits. Channels that cannot be red, green and blue are averaged."""
    centre = cut(image, centre_window(image.shape, side))
    if centre.shape[2:] not in ((), (3,)):
        centre = centre.mean(axis=-1)
    return np.rint(centre).clip(0, 255).astype(np.uint8)


def noisy_inputs(
    scene: Scene, name: str, sigmas: list[float], repeats: int, seed: int
) -> Iterator[tuple[float | None, int, np.ndarray]]:
    """Each noisy image, after its sigma and repeat. A real pair has one, and no sigma."""
    if scene.noisy is not None:
        yield None, 0, scene.noisy
        return
    for repeat in range(repeats):
        field = unit_noise(scene.clean.shape, seed, name, repeat)
        yield from ((sigma, repeat, scene.clean + sigma * field) for sigma in sigmas)
