"""The study's files. Each is written whole or not at all."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from leafwave.outputs import atomic

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


def save_arrays(path: str, about: Any = None, **arrays: Any) -> None:
    """Named arrays, and anything that JSON can hold `about` them."""
    with atomic(path) as draft:
        np.savez(draft, about=json.dumps(about), **arrays)


def load_arrays(path: str) -> dict[str, Any]:
    with np.load(path) as file:
        return {**file, "about": json.loads(file["about"].item())}


def load_about(path: str) -> Any:
    with np.load(path) as file:
        return json.loads(file["about"].item())


def load_noisy(noise: str, sigma: float) -> dict[str, Any]:
    """An image's `clean` crop and its `noisy` copies at `sigma`, one for each repeat."""
    saved = load_arrays(noise)
    noisy = saved["clean"] + sigma * saved["fields"]
    return {
        "about": saved["about"] | {"sigma": float(sigma)},
        "clean": saved["clean"],
        "noisy": noisy,
    }


def save_text(path: str, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8")


def save_rows(path: str, rows: list[Row]) -> None:
    save_text(path, json.dumps(rows))


def load_rows(paths: Iterable[str]) -> "pd.DataFrame":
    """One table from JSON files of rows, or from the rows that trials keep with their arrays."""
    import pandas as pd  # slow to import, and the many denoising jobs do without it

    def rows_of(path: str) -> list[Row]:
        return load_about(path) if path.endswith(".npz") else json.loads(Path(path).read_bytes())

    return pd.DataFrame([row for path in paths for row in rows_of(path)])


def load_timings(trials: Iterable[str]) -> "pd.DataFrame":
    """The trials' rows with their `cpu_seconds`, which no reproducible table may include."""
    trials = list(trials)
    seconds = []
    for path in trials:
        with np.load(path) as file:
            seconds += file["cpu_seconds"].tolist()
    return load_rows(trials).assign(cpu_seconds=seconds)


def save_table(path: str, table: "pd.DataFrame") -> None:
    save_text(path, table.to_csv(index=False, float_format="%.8g", lineterminator="\n"))


def load_table(path: str) -> "pd.DataFrame":
    """Names stay text, even an image called "007" or "NA"."""
    import pandas as pd

    text = {"image": str, "method": str}
    return pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])


def paper_names(prepared: Iterable[str]) -> dict[str, str]:
    """For each prepared image that can be compared with the paper, the paper's name for it."""
    return {about["name"]: about["paper"] for about in map(load_about, prepared) if about["paper"]}
