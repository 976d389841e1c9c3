"""The study's files. The runner moves a job's outputs into place once all of them are written."""

import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from leafwave.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

# One line of a table.
Row = dict[str, str | float | None]

# A spreadsheet runs a cell that starts like this as a formula, unless a quote comes first.
_FORMULA = r"'*[=+\-@\t\r]"


class Arrays(dict[str, np.ndarray]):
    """Named arrays, and whatever JSON can hold `about` them."""

    about: Any


@contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, EOFError, ValueError, KeyError):
        raise InputError(f"{path} is damaged; delete it and run again, which remakes it") from None


def save_arrays(path: str, about: object = None, **arrays: Any) -> None:
    np.savez(path, about=json.dumps(about), **arrays)


def load_arrays(path: str, *names: str) -> Arrays:
    """The named arrays, or all of them."""
    with _reading(path), zipfile.ZipFile(path), np.load(path) as file:
        arrays = Arrays({name: file[name] for name in names or file})
        arrays.about = json.loads(file["about"].item())
    return arrays


def load_about(path: str) -> Any:
    return load_arrays(path, "about").about


def save_text(path: str, text: str) -> None:
    Path(path).write_text(text, encoding="utf-8")


def save_json(path: str, value: object) -> None:
    save_text(path, json.dumps(value))


def load_json(path: str) -> Any:
    with _reading(path):
        return json.loads(Path(path).read_bytes())


def load_rows(paths: Iterable[str]) -> "pd.DataFrame":
    """One table from JSON files of rows, or from the rows that trials keep with their arrays."""
    import pandas as pd  # slow to import, and the many denoising jobs do without it

    parts = (load_about(path) if path.endswith(".npz") else load_json(path) for path in paths)
    return pd.DataFrame([row for rows in parts for row in rows])


def save_table(path: str, table: "pd.DataFrame") -> None:
    quoted = _with_text_replaced(table, f"^({_FORMULA})", r"'\1")
    truths = table.select_dtypes("bool")
    quoted = quoted.assign(**{name: np.where(truths[name], "true", "false") for name in truths})
    save_text(path, quoted.to_csv(index=False, float_format="%.8g", lineterminator="\n"))


def load_table(path: str) -> "pd.DataFrame":
    """Names stay text, even an image called "007" or "NA"."""
    import pandas as pd

    with _reading(path):
        if not Path(path).read_bytes().endswith(b"\n"):
            raise EOFError
        text = {"image": str, "method": str}
        table = pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])
    return _with_text_replaced(table, f"^'({_FORMULA})", r"\1")


def _with_text_replaced(table: "pd.DataFrame", pattern: str, replacement: str) -> "pd.DataFrame":
    def replaced(cell: object) -> object:
        return re.sub(pattern, replacement, cell) if isinstance(cell, str) else cell

    text = table.select_dtypes(exclude=["number", "bool"])
    return table.assign(**{name: text[name].map(replaced) for name in text})


def gather_rows(parts: list[str], table: str) -> None:
    """The job that joins other jobs' rows as they come."""
    save_table(table, load_rows(parts))
