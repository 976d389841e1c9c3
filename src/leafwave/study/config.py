"""The typed model of config.yaml. Its defaults are the papers' protocol."""

import difflib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from leafwave.errors import InputError
from leafwave.study.published import PAPER_IMAGES, PAPER_METHODS
from leafwave.study.training_config import Training

Item = TypeVar("Item")


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) or value is None else [value]


def _no_truth_value(value: Any) -> Any:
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


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, validate_default=True)


class ImageEntry(Section):
    """`path` is a built-in name, a file or a folder. A `name` alone is taken as the path."""

    path: Annotated[str, Field(min_length=1)]
    name: Annotated[str, Field(min_length=1)] | None = None
    crop: Any = None

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, entry: Any) -> Any:
        if not isinstance(entry, Mapping):
            return {"path": entry}
        if "path" not in entry and "name" in entry:
            return {**entry, "path": entry["name"], "name": None}
        return entry

    @model_validator(mode="after")
    def _check_crop(self) -> "ImageEntry":
        crop = self.crop
        if (
            isinstance(crop, list | tuple)
            and len(crop) == 4
            and all(str(n).isdigit() for n in crop)
        ):
            self.crop = [int(number) for number in crop]
            if min(self.crop[2:]) > 0:
                return self
        elif crop is None or crop is False or str(crop).lower() in ("none", "centre", "center"):
            whole = crop is False or str(crop).lower() == "none"
            self.crop = None if crop is None else "none" if whole else "centre"
            return self
        raise ValueError("crop should be none, centre or [top, left, height, width]")


class MethodEntry(Section):
    """A method of the catalog, or a user's `function`, "file.py:name" or "module:name"."""

    name: str
    function: str | None = None
    options: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, entry: Any) -> Any:
        if not isinstance(entry, Mapping):
            entry = {"function" if ":" in str(entry) else "name": entry}
        if "function" in entry:
            return {"name": str(entry["function"]).rpartition(":")[2], **entry}
        return entry


class Gousseau(Section):
    alphas: Numbers[Alpha] = [2.3, 2.8]
    simulations: Annotated[Count, Field(ge=2, le=100_000)] = 100
    size: Annotated[Count, Field(ge=64, le=4096)] = 1024
    radii: Interval[Annotated[NotNegative, Field(le=1e9)]] = (1, 2048)
    simulation_sigmas: Numbers[Annotated[NotNegative, Field(le=1000)]] = [0, 5, 10, 20, 30, 40]
    curve_sigmas: Numbers[Sigma] = [5, 10, 20, 30, 40]
    cutoff: tuple[Count, Index] = (3, 3)
    levels: Levels = 4
    oracle_alpha: Interval[Alpha] = (2, 3.5)
    oracle_C: Interval[Positive] = (0.05, 1.55)
    photograph: str = "retina"

    def curve_settings(self) -> dict[str, Any]:
        return self.model_dump(include={"cutoff", "levels", "oracle_alpha", "oracle_C"})


class Laparra(Section):
    levels: Levels = 4
    taus: Numbers[Positive] = [tenths / 10 for tenths in range(4, 27, 2)]
    widths: Numbers[Positive] = [0.01, 0.5, 1, 2, 3.5]
    C: Numbers[Positive] = [10, 100, 1000, 10000]
    highpass: Literal["zero", "keep", "denoise"] = "zero"
    pair_reach: Annotated[Count, Field(le=8)] = 2

    def svm_options(self) -> dict[str, Any]:
        options = self.model_dump(exclude={"levels", "C"})
        return options | {"penalties": self.C, "safeguard": False}


class Experiments(Section):
    sensitivity: bool = True
    beyond: bool = True
    images: Items[str] | None = None
    sigma: Sigma = 20
    noises: Annotated[list[str], BeforeValidator(_as_list)] = [
        "uniform",
        "laplacian",
        "correlated",
        "striped",
        "poisson-gaussian",
    ]


class Config(Section):
    images: Items[ImageEntry] = Field(
        default_factory=lambda: [ImageEntry(path=name) for name in PAPER_IMAGES]
    )
    sigmas: Numbers[Sigma] = [10, 14.142, 20]
    repeats: Annotated[Count, Field(le=1000)] = 3
    methods: Items[MethodEntry] = [MethodEntry(name=name) for name in (*PAPER_METHODS, "leafnet")]
    seed: Annotated[int, Numeric, Field(ge=0, le=2**53)] = 0
    gousseau2005: Gousseau = Gousseau()
    laparra2008: Laparra = Laparra()
    experiments: Experiments = Experiments()
    leafnet: Training = Training.model_validate({})


def parse_config(values: Mapping[str, Any], files: Iterable[str | Path] = ()) -> Config:
    """Validate Snakemake's merged config, which came from `files`. One line for each fault."""
    for file in files:
        check_yaml(file)
    # A section whose lines are all commented out reads as null.
    sections = [
        key
        for key, field in Config.model_fields.items()
        if _model_in(field.annotation) is field.annotation
    ]
    values = {key: v for key, v in values.items() if v is not None or key not in sections}
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        raise InputError("\n".join(map(_explain, error.errors()))) from None


def check_yaml(file: str | Path) -> None:
    """Name the line of a syntax error or a repeated key, in a YAML file that exists."""
    if not Path(file).is_file() or Path(file).suffix == ".json":
        return
    try:
        _reject_repeated_keys(yaml.compose(Path(file).read_text("utf-8"), yaml.SafeLoader), file)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        raise InputError(
            f"config {file}, line {mark.line + 1 if mark else 1}: {error.problem}"
        ) from None
    except (UnicodeError, yaml.YAMLError):
        raise InputError(f"config {file}: this is not UTF-8 text; save it as UTF-8") from None


def _reject_repeated_keys(node: yaml.Node | None, file: str | Path) -> None:
    """YAML keeps the last of two equal keys, which would drop the first list without a word."""
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if str(key.value) in seen:
                line = key.start_mark.line + 1
                raise InputError(
                    f"config {key.value}: given again on line {line} of {file}; keep one"
                )
            seen.add(str(key.value))
            _reject_repeated_keys(value, file)


def _explain(fault: Mapping[str, Any]) -> str:
    location = fault["loc"]
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)[1:]
    if fault["type"] != "extra_forbidden":
        problem = fault["msg"].removeprefix("Input ").removeprefix("Value error, ")
        return f"config {key}: {problem}, not {fault['input']!r}"
    model: Any = Config
    for part in location[:-1]:
        model = model if isinstance(part, int) else _model_in(model.model_fields[part].annotation)
    nearest = difflib.get_close_matches(location[-1].lower(), model.model_fields, n=1)
    fix = f"did you mean {nearest[0]}?" if nearest else f"use {', '.join(model.model_fields)}"
    return f"config {key}: unknown key; {fix}"


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
