"""The pictures and scores of the page's viewer."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

import numpy as np
from PIL import Image

from leafwave.metrics import scores
from leafwave.report.page import as_webp
from leafwave.study.benchmark.batches import PICTURE_SIDE, as_picture, noisy_inputs
from leafwave.study.benchmark.copies import load_copies
from leafwave.study.benchmark.entries import Method
from leafwave.study.benchmark.images import read_scene
from leafwave.study.benchmark.trials import Denoiser
from leafwave.study.engine.store import load_about, load_arrays, load_table, save_json
from leafwave.study.overview.estimates import picture_path

if TYPE_CHECKING:
    from leafwave.study.config.benchmarks import Benchmark

VIEWER_BYTES = 40_000_000
_LARGEST_SIDE = 1024


class Choice(TypedDict):
    key: str
    label: str
    scores: str
    src: str


class Level(TypedDict):
    key: str
    label: str
    choices: list[Choice]


class Scene(TypedDict):
    group: str
    label: str
    note: str
    original: Choice
    levels: list[Level]


def gather_views(
    metrics: str,
    noises: list[str],
    estimates: list[str],
    batches: list[str],
    views: str,
    sigmas: list[float],
    labels: dict[str, str],
    guest: Method,
    benchmarks: dict[str, "Benchmark"],
    seed: int,
) -> None:
    """Table 2's images and each benchmark's, as far as they fit.

    The `guest` method is run here, on the images that are shown, unless Table 2 has it.
    `benchmarks` go by the folder of their `batches`.
    """
    groups = [_table_2_scenes(metrics, noises, estimates, sigmas, labels, guest)]
    for folder, benchmark in benchmarks.items():
        own = [batch for batch in batches if Path(batch).is_relative_to(folder)]
        groups.append(_benchmark_scenes(benchmark, own, seed))
    shown = _within_budget(groups)
    total = len(estimates) + sum(len(benchmark.sources) for benchmark in benchmarks.values())
    save_json(views, {"scenes": shown, "left_out": total - len(shown)})


def _within_budget(groups: list[Iterator[Scene]]) -> list[Scene]:
    """The group that has taken the fewest bytes adds the next scene, up to VIEWER_BYTES in all."""
    kept: list[list[Scene]] = [[] for _ in groups]
    sizes, open_groups = [0] * len(groups), list(range(len(groups)))
    while open_groups:
        index = min(open_groups, key=sizes.__getitem__)
        scene = next(groups[index], None)
        size = len(json.dumps(scene))
        if scene and (sum(sizes) + size <= VIEWER_BYTES or not kept[index]):
            kept[index].append(scene)
            sizes[index] += size
        else:
            open_groups.remove(index)
    return [scene for scenes in kept for scene in scenes]


def _table_2_scenes(
    metrics: str,
    noises: list[str],
    folders: list[str],
    sigmas: list[float],
    labels: dict[str, str],
    guest: Method,
) -> Iterator[Scene]:
    rows = load_table(metrics).query("repeat == 0")
    denoiser = Denoiser(guest)
    for noise, folder in zip(noises, folders, strict=True):
        levels = []
        for sigma in sorted(sigmas):
            copies = load_copies(noise, sigma)
            clean, noisy = copies.clean, copies.noisy()
            found = [("noisy", noisy, scores(clean, noisy))]
            if guest.name not in labels:
                trial = denoiser.trial(clean, noisy, sigma, clip=False)
                found.append((guest.name, trial.estimate, trial.scores))
            own = rows[(rows["image"] == copies.name) & np.isclose(rows["sigma"], sigma, 1e-7)]
            for row in own.to_dict("records"):
                estimate = np.asarray(Image.open(picture_path(folder, sigma, row["method"])))
                found.append((row["method"], estimate, row))
            levels.append(_level(sigma, found, labels | {guest.name: guest.label}, _LARGEST_SIDE))
        yield _scene("The study's images", copies.name, clean, levels, _LARGEST_SIDE)


def _benchmark_scenes(benchmark: "Benchmark", batches: list[str], seed: int) -> Iterator[Scene]:
    trials = {
        (row["image"], row["sigma"], row["method"]): (batch, str(index), row)
        for batch in batches
        for index, row in enumerate(load_about(batch))
        if row["repeat"] == 0
    }
    labels = {method.name: method.label for method in benchmark.methods}
    for source in benchmark.sources:
        scene = read_scene(source, benchmark.colour)
        levels = []
        for sigma, _, noisy in noisy_inputs(scene, source.name, sorted(benchmark.sigmas), 1, seed):
            found = [("noisy", noisy, scores(scene.clean, noisy))]
            for method in benchmark.methods:
                batch, name, row = trials[source.name, sigma, method.name]
                found.append((method.name, load_arrays(batch, name)[name], row))
            levels.append(_level(sigma, found, labels, PICTURE_SIDE))
        yield _scene(f"Benchmark {benchmark.name}", source.name, scene.clean, levels, PICTURE_SIDE)


def _scene(group: str, name: str, clean: np.ndarray, levels: list[Level], side: int) -> Scene:
    is_cut = max(clean.shape[:2]) > side
    note = f"Scores are of the whole image, and pictures of its central {side}×{side}." * is_cut
    original = Choice(key="", label="Original", scores="The clean image", src=_encoded(clean, side))
    return Scene(group=group, label=name, note=note, original=original, levels=levels)


def _level(
    sigma: float | None,
    found: Iterable[tuple[str, np.ndarray, Mapping[str, float]]],
    labels: Mapping[str, str],
    side: int,
) -> Level:
    """`found` has the name, picture and scores of the noisy image, and then of each method."""
    words = "PSNR {psnr:.2f} dB, SSIM {ssim:.3f}, RMSE {rmse:.2f}"
    choices = [
        Choice(
            key=name,
            label=labels.get(name, name.capitalize()),
            scores=words.format_map(scored),
            src=_encoded(image, side),
        )
        for name, image, scored in found
    ]
    label = "real" if sigma is None else f"σ = {sigma:g}"
    return Level(key=label, label=label, choices=choices)


def _encoded(image: np.ndarray, side: int) -> str:
    """Without loss, since readers zoom in on faint flaws. The other options only save time."""
    return as_webp(Image.fromarray(as_picture(image, side)), lossless=True, quality=25, method=2)
