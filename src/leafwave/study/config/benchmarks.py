"""A benchmark of the config, and how its trials are shared among jobs."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from leafwave.study.benchmark import costs
from leafwave.study.benchmark.datasets import DATASETS, pinned_files
from leafwave.study.benchmark.entries import Method, Source
from leafwave.study.config.sources import is_pinned_copy
from leafwave.study.engine.names import number_label, path_key
from leafwave.study.engine.staleness import code_hash

MOST_IMAGES_A_JOB = 8


class Batch(NamedTuple):
    method: Method
    sources: list[Source]
    sigmas: list[float]


@dataclass(frozen=True)
class Benchmark:
    """Real pairs have no `sigmas`. `datasets` has the images that came from each named set."""

    name: str
    sources: list[Source]
    colour: bool
    sigmas: list[float]
    repeats: int
    methods: list[Method]
    datasets: dict[str, list[Source]]

    @cached_property
    def batches(self) -> dict[tuple[str, str], Batch]:
        """By the method's key and a label. Quick trials share the cost of starting a job."""
        groups = dict(_split(self.sources))
        batches: dict[tuple[str, str], Batch] = {}
        for method in self.methods:
            key = path_key(method.name)
            if method.builtin and not self.sigmas:  # leafnet finds the noise for every method
                method = replace(method, code=method.code + code_hash("denoisers.leafnet"))
            if not costs.is_slow(method):
                batches |= {
                    (key, k): Batch(method, group, self.sigmas) for k, group in groups.items()
                }
                continue
            for source in self.sources:
                for sigmas in [[sigma] for sigma in self.sigmas] or [[]]:
                    label = "/".join([path_key(source.name), *map(number_label, sigmas)])
                    batches[key, label] = Batch(method, [source], sigmas)
        return batches

    def seconds(self, batch: Batch) -> float:
        each = (costs.trial_seconds(batch.method, *self.size(source)) for source in batch.sources)
        return sum(each) * (len(batch.sigmas) or 1) * self.repeats

    def megabytes(self, batch: Batch) -> float:
        return max(
            costs.trial_megabytes(*self.size(source)) + costs.reading_megabytes(source)
            for source in batch.sources
        )

    def size(self, source: Source) -> tuple[int, int]:
        """The pixels and channels that are denoised."""
        channels = min(costs.file_size(source.clean.path)[1], 8) if self.colour else 1
        return costs.crop_pixels(source), channels

    @property
    def whole_set(self) -> str | None:
        """The named set, if these are as many images as it has, and all came from it."""
        for name, sources in self.datasets.items():
            if len(sources) == len(self.sources) == _count(name):
                return name
        return None

    @property
    def credits(self) -> list[str]:
        lines = []
        for name, sources in sorted(self.datasets.items()):
            dataset = DATASETS[name]
            lines.append(f"{dataset.title}: {dataset.credit}; terms: {dataset.terms}.")
            if not is_pinned_copy(name, sources):
                lines.append(
                    f"data/{name} is not the pinned copy of its {_count(name)} images, so these "
                    "scores may not be comparable with published ones."
                )
        return lines


def _count(dataset: str) -> int:
    return len({pinned.image for pinned in pinned_files(dataset)})


def _split(sources: Sequence[Source], bits: str = "") -> Iterator[tuple[str, list[Source]]]:
    """Groups by the first bits of their names' hashes, so that a new image changes only one."""
    if len(sources) <= MOST_IMAGES_A_JOB:
        yield from [(f"batch{bits}", list(sources))] if sources else []
        return
    for bit in (0, 1):
        half = [s for s in sources if _hash(s.name) >> len(bits) & 1 == bit]
        yield from _split(half, f"{bits}{bit}")


def _hash(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest())
