"""The study that a config asks for, as the Snakefile needs it. Every list is in a fixed order."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from leafwave.denoisers.catalog import CATALOG, find_method
from leafwave.errors import InputError, unknown
from leafwave.study.config import Config, MethodEntry, parse_config
from leafwave.study.custom import load_function
from leafwave.study.names import path_key
from leafwave.study.published import MARGINAL_METHODS, PAPER_METHODS
from leafwave.study.sources import Source, find_sources, free_images
from leafwave.study.staleness import file_hash, source_hash

NOISES = ("gaussian", "uniform", "laplacian", "correlated", "striped", "poisson-gaussian")
_MOST_EXPERIMENT_IMAGES = 3


@contextmanager
def _under(key: str) -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        raise InputError(f"config {key}: {error}") from None


class Study:
    """Images are known here by `Source.key`, which is also their folder under results/."""

    def __init__(
        self, values: Mapping[str, Any], free_folder: Path, files: Iterable[str | Path] = ()
    ) -> None:
        self.config = config = parse_config(values, files)
        self.sigmas, self.repeats, self.seed = config.sigmas, config.repeats, config.seed
        self.gousseau2005, self.laparra2008 = config.gousseau2005, config.laparra2008
        self.experiments, self.leafnet = config.experiments, config.leafnet
        free = free_images(free_folder)

        configured = _configured_images(config, free)
        self.images = sorted(configured)
        self.displayed = [key for key in self.images if not configured[key].hidden]
        self.sources = {name: find_sources(name, free)[0] for name in free} | configured
        self.surveyed = sorted(self.sources)
        self.experiment_images = self._experiment_images()
        showable = [key for key in self.experiment_images if key in self.displayed]
        self.showcase = [*showable, *self.displayed, "camera"][0]
        on_lena = [key for key in self.images if configured[key].paper == "lena"]
        self.contrast_image = [*on_lena, *self.experiment_images][0]
        with _under("gousseau2005.photograph"):
            self.photograph = find_sources(config.gousseau2005.photograph, free)[0]
            if self.photograph.hidden:
                raise InputError("Lena is never displayed; choose another, such as retina")
        needed = [*configured.values(), self.photograph]
        self.downloads = sorted({s.paper for s in needed if s.paper and not s.path.exists()})

        self.custom: dict[str, dict[str, Any]] = {}
        for index, entry in enumerate(config.methods):
            with _under(f"methods[{index}]"):
                self._add_method(entry)
        named = {entry.name for entry in config.methods}
        custom_names = sorted(custom["name"] for custom in self.custom.values())
        self.methods = [name for name in CATALOG if name in named] + custom_names
        self.paper_methods = [name for name in PAPER_METHODS if name in named]
        # Whatever is slow or optional is timed only on request.
        on_request = {"bm3d"} if "svm" in named else {"bm3d", "svm", "svm-wiener"}
        self.timed_methods = [
            n for n in CATALOG if n in named or n not in on_request
        ] + custom_names
        self.noises = self._noises()
        if (sample := self.leafnet.noise_sample) and not Path(sample).expanduser().is_file():
            raise InputError(f"config leafnet.noise_sample: no file {sample}")

    def families(self, methods: Iterable[str]) -> list[str]:
        """The folders under results/trials that hold these methods."""
        return sorted(
            {CATALOG[m].family if m in CATALOG else f"custom/{path_key(m)}" for m in methods}
        )

    def family_modules(self, family: str) -> list[str]:
        return sorted({f"denoisers.{m.module}" for m in CATALOG.values() if m.family == family})

    def family_options(self, family: str) -> dict[str, dict[str, Any]]:
        """Every method of a family with its options. They run together, since they are cheap."""
        options: dict[str, dict[str, Any]] = {"svm": self.laparra2008.svm_options()}
        options |= {name: {"levels": self.laparra2008.levels} for name in MARGINAL_METHODS}
        return {name: options.get(name, {}) for name, m in CATALOG.items() if m.family == family}

    def as_text(self) -> str:
        """The whole config, defaults included, in an order that the user's does not affect."""
        values = self.config.model_dump(mode="json", exclude_none=True)
        values["images"] = sorted(values["images"], key=str)
        values["methods"] = [
            next(e for e in values["methods"] if e["name"] == name) if name not in CATALOG else name
            for name in self.methods
        ]
        return yaml.safe_dump(values, sort_keys=False, default_flow_style=None, allow_unicode=True)

    def _experiment_images(self) -> list[str]:
        if self.experiments.images is None:
            papers = [key for key in self.images if self.sources[key].paper]
            return (papers or self.images)[:_MOST_EXPERIMENT_IMAGES]
        keys = {self.sources[key].name: key for key in self.images}
        for name in set(self.experiments.images) - keys.keys():
            raise InputError(f"config experiments.images: {unknown('image', name, keys)}")
        return sorted({keys[name] for name in self.experiments.images})

    def _add_method(self, entry: MethodEntry) -> None:
        if entry.function is None:
            find_method(entry.name)
            if entry.options:
                raise InputError("options belong to your own function; see laparra2008 for others")
            return
        if entry.name in CATALOG or path_key(entry.name).lower() in map(str.lower, self.custom):
            raise InputError(f"two methods are named {entry.name!r}; give this one another name")
        function = load_function(entry.function)
        module = entry.function.rpartition(":")[0]
        module = Path(module).stem if module.endswith(".py") else module
        files = {sys.modules[name].__file__ for name in (module, function.__module__)}
        starts = [Path(file) for file in files if file]
        sources = source_hash(starts, Path(sys.path[0]))
        self.custom[path_key(entry.name)] = {**entry.model_dump(), "sources": sources}

    def _noises(self) -> dict[str, dict[str, str] | None]:
        """Each noise by its key: None for a named kind, else its file."""
        noises: dict[str, dict[str, str] | None] = {}
        for name in sorted(self.experiments.noises):
            path = Path(name).expanduser()
            if name in NOISES:
                noises[name] = None
            elif path.is_file():
                noises[path_key(name)] = {
                    "name": name,
                    "path": str(path),
                    "sha256": file_hash(path),
                }
            else:
                raise InputError(
                    f"config experiments.noises: {unknown('noise or file', name, NOISES)}"
                )
        return noises


def _configured_images(config: Config, free: dict[str, Path]) -> dict[str, Source]:
    # Some file systems ignore case, so names that differ only in case count as equal.
    sources: dict[str, Source] = {}
    for index, entry in enumerate(config.images):
        with _under(f"images[{index}]"):
            for source in find_sources(entry.path, free, entry.name, entry.crop):
                if twin := sources.get(source.key.lower()):
                    raise InputError(
                        f"{twin.path} and {source.path} are both named {source.name!r}; drop one, "
                        f"rename its file, or list it as {{path: {source.path}, name: another}}"
                    )
                sources[source.key.lower()] = source
    return {source.key: source for source in sources.values()}
