"""Reading the config as it was typed.

YAML would make 8 of 010, 7 of the name 007 and a date of the folder 2024-01-15. So values stay
text until the schema says what they are. Only a method's options have no schema.
"""

import difflib
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from leafwave.errors import InputError
from leafwave.study.config.schema import Config, whole_config

Values = dict[str, Any]

_TAG = "tag:yaml.org,2002:"
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def read_config(files: Iterable[str | Path], assignments: Iterable[str] = ()) -> Values:
    """The files in turn, then `key=value` texts. Each replaces lists and merges sections."""
    layers = [_read_file(Path(file)) for file in files]
    for key, _, text in (assignment.partition("=") for assignment in assignments):
        layers.append({key: _parse_yaml(text, f"--config {key}")})
    merged: Values = {}
    for layer in layers:
        merged = _merged(merged, layer)
    return merged


def parse_config(values: Mapping[str, object]) -> Config:
    """One line for each fault."""
    model = whole_config()
    # A section whose lines are all commented out reads as null.
    sections = [k for k, f in model.model_fields.items() if _model_in(f.annotation) is f.annotation]
    values = {key: v for key, v in values.items() if v is not None or key not in sections}
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise InputError("\n".join(map(_explain, error.errors()))) from None


def _merged(base: Values, changes: Values) -> Values:
    def merged(old: object, new: object) -> object:
        return _merged(old, new) if isinstance(old, dict) and isinstance(new, dict) else new

    return base | {key: merged(base.get(key), value) for key, value in changes.items()}


def _read_file(file: Path) -> Values:
    try:
        text = file.read_text("utf-8-sig")
        values = json.loads(text) if file.suffix == ".json" else _parse_yaml(text, str(file))
    except OSError as error:
        raise InputError(f"config {file}: {error.strerror}") from None
    except (UnicodeError, yaml.YAMLError):
        raise InputError(f"config {file}: this is not UTF-8 text; save it as UTF-8") from None
    if not isinstance(values, dict | None):
        raise InputError(f"config {file}: each setting should be a line of the form `key: value`")
    return values or {}


def _parse_yaml(text: str, origin: str) -> object:
    try:
        loader = yaml.SafeLoader(text)
        if (root := loader.get_single_node()) is None:
            return None
        _retag(root, origin, typed=False)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        line = mark.line + 1 if mark else 1
        raise InputError(f"config {origin}, line {line}: {error.problem}") from None


def _retag(node: yaml.Node, origin: str, typed: bool) -> None:
    """Make text of every value or, if `typed`, of all but truth values and decimal numbers."""
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _retag(item, origin, typed)
    elif isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            # YAML keeps the last of two equal keys, and would drop the first without a word.
            if str(key.value) in seen:
                place = f"line {key.start_mark.line + 1} of {origin}"
                raise InputError(f"config {key.value}: given again on {place}; keep one")
            seen.add(str(key.value))
            _retag(key, origin, typed)
            _retag(value, origin, typed or key.value == "options")
    elif isinstance(node, yaml.ScalarNode) and not node.style:
        kind = node.tag.removeprefix(_TAG)
        if typed and _DECIMAL.fullmatch(node.value):
            whole = node.value.lstrip("+-").isdecimal()
            kind, node.value = ("int", str(int(node.value))) if whole else ("float", node.value)
        elif kind not in ("null", "merge") and not (typed and _is_typed_word(kind, node.value)):
            kind = "str"
        node.tag = _TAG + kind


def _is_typed_word(kind: str, text: str) -> bool:
    return kind == "bool" or (kind == "float" and text[-3:].lower() in ("inf", "nan"))


def _explain(fault: ErrorDetails) -> str:
    location = fault["loc"]
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)[1:]
    if fault["type"] == "missing":
        return f"config {key}: this is needed"
    if fault["type"] != "extra_forbidden":
        problem = fault["msg"].removeprefix("Input ").removeprefix("Value error, ")
        given = fault["input"]
        shown = given if _DECIMAL.fullmatch(str(given)) else repr(given)
        return f"config {key}: {problem}, not {shown}"
    model: Any = whole_config()
    for part in location[:-1]:
        model = model if isinstance(part, int) else _model_in(model.model_fields[part].annotation)
    nearest = difflib.get_close_matches(str(location[-1]).lower(), model.model_fields, n=1)
    fix = f"did you mean {nearest[0]}?" if nearest else f"use {', '.join(model.model_fields)}"
    return f"config {key}: unknown key; {fix}"


def _model_in(annotation: object) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
