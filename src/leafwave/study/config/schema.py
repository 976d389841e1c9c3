"""The typed model of config.yaml. Each folder's `settings.py` adds the section of its name."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    create_model,
    model_validator,
)

from leafwave.noise import KINDS
from leafwave.study import PACKAGE
from leafwave.study.benchmark.datasets import PAPER_IMAGES
from leafwave.study.benchmark.entries import Crop

NOISES = (*KINDS, "poisson-gaussian")

Item = TypeVar("Item")


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) or value is None else [value]


def _no_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _ascending(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] >= pair[1]:
        raise ValueError("should be [low, high]")
    return pair


Numeric = BeforeValidator(_no_truth_value)
Positive = Annotated[float, Numeric, Field(gt=0, allow_inf_nan=False)]
NotNegative = Annotated[float, Numeric, Field(ge=0, allow_inf_nan=False)]
Sigma = Annotated[Positive, Field(ge=0.01, le=1000)]
Count = Annotated[int, Numeric, Field(ge=1)]
Levels = Annotated[Count, Field(le=8)]
Alpha = Annotated[NotNegative, Field(le=5)]
Index = Annotated[int, Field(ge=0)]
# One value stands for a list of one.
Items = Annotated[list[Item], Field(min_length=1), BeforeValidator(_as_list)]
Numbers = Annotated[Items[Item], AfterValidator(lambda values: sorted(set(values)))]
Interval = Annotated[tuple[Item, Item], AfterValidator(_ascending)]
AnyItems = Annotated[list[Item], BeforeValidator(lambda value: _as_list(value) or [])]
Repeats = Annotated[Count, Field(le=1000)]
Name = Annotated[str, Field(min_length=1)]


def _crop(crop: object) -> object:
    if isinstance(crop, list | tuple):
        if len(crop) == 4 and all(str(n).isdecimal() for n in crop) and all(map(int, crop[2:])):
            return tuple(map(int, crop))
    elif crop is None:
        return None
    elif str(crop).lower() in ("none", "false", "no", "off"):
        return "none"
    elif str(crop).lower() in ("centre", "center"):
        return "centre"
    raise ValueError("crop should be none, centre or [top, left, height, width]")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, validate_default=True)


class ImageEntry(Section):
    """`path` is a built-in name, a file or a folder. A `name` alone is taken as the path."""

    path: Name
    name: Name | None = None
    crop: Annotated[Crop | None, BeforeValidator(_crop)] = None
    show: bool = True

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, entry: object) -> object:
        if not isinstance(entry, Mapping):
            return {"path": entry}
        if "path" not in entry and "name" in entry:
            return {**entry, "path": entry["name"], "name": None}
        return entry


class MethodEntry(Section):
    """A `name` alone is a method of the catalog, or one that the top of the config defines.

    `method` is a method of the catalog; `function` is "file.py:name" or "module:name".
    """

    name: Name | None = None
    method: str | None = None
    function: str | None = None
    options: Annotated[dict[str, Any], BeforeValidator(lambda options: options or {})] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, entry: object) -> object:
        if not isinstance(entry, Mapping):
            return {"function" if ":" in str(entry) else "name": entry}
        if entry.get("method") and entry.get("function"):
            raise ValueError("should have a method or a function")
        if not any(map(entry.get, ("name", "method", "function"))):
            raise ValueError("should have a name, a method or a function")
        return entry


class BenchmarkEntry(Section):
    """What is left out comes from the top of the config."""

    name: Name
    images: Items[ImageEntry] | None = None
    noisy: Name | None = None
    clean: Name | None = None
    colour: bool = True
    sigmas: Numbers[Sigma] | None = None
    repeats: Repeats | None = None
    methods: Items[MethodEntry] | None = None


class Experiments(Section):
    sensitivity: bool = True
    beyond: bool = True
    free_images: AnyItems[str] | None = None
    images: Items[str] | None = None
    sigma: Sigma = 20
    noises: AnyItems[str] = [kind for kind in NOISES if kind != "gaussian"]


def _default_benchmarks() -> list[BenchmarkEntry]:
    methods = ["bayesshrink", "sdl-posterior", "gsm", "leafnet"]
    shared = {"sigmas": [15, 25, 50], "repeats": 1, "methods": methods}
    grey = ["astronaut", "brick", "camera", "chelsea", "coffee", "grass", "gravel", "rocket"]
    colour = ["astronaut", "chelsea", "coffee", "rocket"]
    return [
        BenchmarkEntry.model_validate({"name": "grey", "images": grey, "colour": False, **shared}),
        BenchmarkEntry.model_validate({"name": "colour", "images": colour, **shared}),
    ]


class Config(Section):
    images: Items[ImageEntry] = [ImageEntry(path=name) for name in PAPER_IMAGES]
    sigmas: Numbers[Sigma] = [10, 14.142, 20]
    repeats: Repeats = 3
    methods: Items[MethodEntry] = [
        MethodEntry(name=name)
        for name in ("hard", "soft", "bayes-gauss", "bayes-laplace", "gsm", "svm", "leafnet")
    ]
    seed: Annotated[int, Numeric, Field(ge=0, le=2**53)] = 0
    benchmarks: AnyItems[BenchmarkEntry] = _default_benchmarks()
    experiments: Experiments = Experiments()


@cache
def whole_config() -> type[Config]:
    folders = sorted(file.parent.name for file in PACKAGE.glob("study/*/settings.py"))
    models = {name: import_module(f"leafwave.study.{name}.settings").Settings for name in folders}
    sections: dict[str, Any] = {name: (model, model()) for name, model in models.items()}
    return create_model("Config", __base__=Config, **sections)
