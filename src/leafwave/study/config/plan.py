"""The study that a config asks for, as the rules need it. Every list is in a fixed order."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import yaml

from leafwave.errors import InputError, unknown
from leafwave.study.benchmark.datasets import DATASETS
from leafwave.study.benchmark.entries import Crop, File, Method, Source
from leafwave.study.config.benchmarks import Benchmark
from leafwave.study.config.loading import parse_config
from leafwave.study.config.methods import Methods, in_order
from leafwave.study.config.schema import NOISES, BenchmarkEntry, ImageEntry, MethodEntry
from leafwave.study.config.sources import (
    builtin_name,
    by_key,
    find_pairs,
    find_sources,
    free_images,
    image_file,
)
from leafwave.study.engine.names import path_key

_MOST_EXPERIMENT_IMAGES = 3


@contextmanager
def _under(key: str) -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        raise InputError(f"config {key}: {error}") from None


class Study:
    """Images and benchmarks are known by their keys, which are their folders under results/."""

    def __init__(self, values: Mapping[str, object], free_folder: Path) -> None:
        self.config = config = parse_config(values)
        self.sigmas, self.repeats, self.seed = config.sigmas, config.repeats, config.seed
        self.experiments = config.experiments
        self._free = free_images(free_folder)
        self.free = self._find_images([ImageEntry(path=name) for name in self._free], "", "centre")
        # Files that rules asked for by a key of their own section.
        self.other_files: dict[str, File] = {}

        configured = self._find_images(config.images, "images", "centre")
        if pair := next((source for source in configured.values() if source.noisy), None):
            raise InputError(f"config images: {pair.fetched} holds real pairs; use a benchmark")
        self.defined = Methods()
        self.methods = self._find_methods(config.methods, "methods")
        self.benchmarks = self._benchmarks()

        # An image that is hidden anywhere is hidden everywhere.
        entries = [*configured.values(), *(s for b in self.benchmarks.values() for s in b.sources)]
        self._hidden = {source.clean.sha256 for source in entries if not source.shown}
        self.sources = dict(sorted((self.free | configured).items()))
        self.images = list(configured)
        self.displayed = [key for key in self.images if self.is_shown(configured[key])]
        self.unlisted = [key for key in self._free_images() if key not in configured]
        # The images on which claims are judged.
        self.judged = sorted([*self.images, *self.unlisted])
        self.experiment_images = self._experiment_images()
        showable = [*self.experiment_images, *self.images, "camera", *self.sources]
        self.showcase = next(key for key in showable if self.is_shown(self.sources[key]))
        free_first = ["camera", *self.free, *self.sources]
        self.example = next(key for key in free_first if self.is_shown(self.sources[key]))
        self.noises = self._noises()

    def is_shown(self, source: Source) -> bool:
        return source.shown and source.clean.sha256 not in self._hidden

    def pictured_image(self, key: str, location: str) -> Source:
        """The image that a section's `key` names for a figure."""
        with _under(key):
            source = find_sources(ImageEntry(path=location), self._free)[0]
            if not self.is_shown(source):
                raise InputError(f"{source.name} is never displayed; choose another image")
        self.other_files[source.name] = source.clean
        return source

    def image_file(self, key: str, location: str) -> File:
        path = Path(location).expanduser()
        if not path.is_file():
            raise InputError(f"config {key}: no file {location}")
        with _under(key):
            return self.other_files.setdefault(location, image_file(path))

    def settings(self) -> dict[str, object]:
        """The whole config, defaults included, in an order that the user's does not affect."""

        def shortened(value: object, key: str = "") -> object:
            if isinstance(value, list):
                items = [shortened(item, key) for item in value]
                return sorted(items, key=str) if key in ("images", "methods") else items
            if not isinstance(value, dict) or key == "options":
                return value
            if key in ("images", "methods"):
                value = {k: v for k, v in value.items() if v is not True and v != {}}
                if len(value) == 1 and "method" not in value:
                    return next(iter(value.values()))
            return {k: shortened(v, k) for k, v in value.items()}

        values = self.config.model_dump(mode="json", exclude_none=True)
        return {key: shortened(value, key) for key, value in values.items()}

    def as_text(self) -> str:
        values = self.settings()
        return yaml.safe_dump(values, sort_keys=False, default_flow_style=None, allow_unicode=True)

    def _find_images(
        self, entries: Sequence[ImageEntry], key: str, crop: Crop = "none"
    ) -> dict[str, Source]:
        sources: dict[str, Source] = {}
        for index, entry in enumerate(entries):
            with _under(f"{key}[{index}]"):
                sources = by_key(find_sources(entry, self._free, crop), sources)
        return sources

    def _find_methods(self, entries: Sequence[MethodEntry], key: str) -> list[Method]:
        methods = []
        for index, entry in enumerate(entries):
            with _under(f"{key}[{index}]"):
                methods.append(self.defined.find(entry))
        return in_order(methods)

    def _benchmarks(self) -> dict[str, Benchmark]:
        benchmarks: dict[str, Benchmark] = {}
        for index, entry in enumerate(self.config.benchmarks):
            key = path_key(entry.name)
            if key.lower() in map(str.lower, benchmarks):
                raise InputError(f"config benchmarks[{index}]: two are named {entry.name!r}")
            benchmarks[key] = self._benchmark(entry, f"benchmarks[{index}]")
        return benchmarks

    def _benchmark(self, entry: BenchmarkEntry, key: str) -> Benchmark:
        datasets = {}
        if entry.noisy or entry.clean:
            with _under(key):
                if entry.images or not (entry.noisy and entry.clean):
                    raise InputError("give either images, or both noisy and clean")
                sources = find_pairs(entry.noisy, entry.clean)
        else:
            # The crops at the top of the config are Table 2's.
            whole = [image.model_copy(update={"crop": None}) for image in self.config.images]
            images = entry.images or whole
            sources = list(self._find_images(images, f"{key}.images").values())
            named = {builtin_name(image.path, self._free) for image in images}
            datasets = {
                name: [source for source in sources if source.fetched == str(Path("data", name))]
                for name in DATASETS
                if name in named
            }
        real = {source.noisy is not None for source in sources}
        if len(real) > 1:
            raise InputError(f"config {key}: real pairs need a benchmark of their own")
        if True in real and (entry.sigmas or (entry.repeats or 1) > 1):
            raise InputError(f"config {key}: real pairs bring their noise; drop sigmas and repeats")
        sigmas = [] if True in real else entry.sigmas or self.sigmas
        repeats = 1 if True in real else entry.repeats or self.repeats
        methods = self._find_methods(entry.methods or [], f"{key}.methods") or self.methods
        return Benchmark(entry.name, sources, entry.colour, sigmas, repeats, methods, datasets)

    def _free_images(self) -> list[str]:
        chosen = self.experiments.free_images
        for name in set(chosen or []) - self.free.keys():
            error = unknown("free image", name, self.free)
            raise InputError(f"config experiments.free_images: {error}")
        return [key for key in self.free if chosen is None or key in chosen]

    def _experiment_images(self) -> list[str]:
        if self.experiments.images is None:
            papers = [key for key in self.images if self.sources[key].paper]
            return (papers or self.images)[:_MOST_EXPERIMENT_IMAGES]
        keys = {self.sources[key].name: key for key in self.images}
        for name in set(self.experiments.images) - keys.keys():
            raise InputError(f"config experiments.images: {unknown('image', name, keys)}")
        return sorted({keys[name] for name in self.experiments.images})

    def _noises(self) -> dict[str, tuple[str, File | None]]:
        """Each noise's name and, unless it is a kind, its file."""
        noises: dict[str, tuple[str, File | None]] = {}
        for name in sorted(self.experiments.noises):
            if name not in NOISES and not Path(name).expanduser().is_file():
                error = unknown("noise or file", name, NOISES)
                raise InputError(f"config experiments.noises: {error}")
            file = None if name in NOISES else self.image_file("experiments.noises", name)
            noises[path_key(name)] = name, file
        return noises
