"""The images and methods that the plan hands to jobs.

Snakemake compares params by their `repr`. So a field is left out of it exactly when a change to it
cannot change a result.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

# (top, left, height, width)
Window = tuple[int, int, int, int]
Crop = Literal["none", "centre"] | Window
Options = Mapping[str, Any]


@dataclass(frozen=True)
class File:
    """`decoder` is the hash of the code that reads this kind of file."""

    path: str = field(repr=False)
    sha256: str
    decoder: str


@dataclass(frozen=True)
class Source:
    """A clean image and, in a real pair, its noisy counterpart."""

    name: str
    clean: File
    noisy: File | None = None
    crop: Crop = "none"
    # Which of the papers' images this is, if any.
    paper: str | None = None
    shown: bool = field(default=True, repr=False)
    # What a rule can download, if the files come from there.
    fetched: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Method:
    """The catalog's method `builtin`, or a user's `function`. `code` hashes all that it runs."""

    name: str
    builtin: str | None
    function: str | None
    options: Options
    code: str
    label: str = field(repr=False)

    def with_defaults(self, options: Options) -> "Method":
        return replace(self, options={**options, **self.options})

    def with_options(self, options: Options) -> "Method":
        return replace(self, options={**self.options, **options})
