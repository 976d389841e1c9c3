"""Verdicts and their evidence, as the page and the write-up word them."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pandas as pd

SCOPE_NAMES = {"paper": "the paper's images", "other images": "other images"}
VERDICTS = ["holds", "partly", "does not hold", "inconclusive"]


class Part(NamedTuple):
    """One effect and its 95% interval. On other images, it has each image's own value too."""

    name: str
    value: float
    low: float | None
    high: float | None
    passes: bool | None
    images: dict[str, float]


@dataclass(frozen=True)
class Measure:
    """A claim needs its parts between `least` and `most`, where None is no bound.

    `cases` counts those in range, and all: parts on the paper's images, and otherwise images.
    """

    quantity: str
    score: str
    least: float | None
    most: float | None
    cases: list[int]
    parts: list[Part]

    @property
    def needs(self) -> str:
        if self.least is None or self.most is None:
            return f"below {self.most:g}" if self.least is None else f"above {self.least:g}"
        return f"between {self.least:.3g} and {self.most:.3g}".replace("-", "−")

    @cached_property
    def _extent(self) -> tuple[float, float]:
        drawn = [x for p in self.parts for x in (p.value, p.low, p.high, *p.images.values())]
        values = [x for x in (self.least, self.most, *drawn) if x is not None]
        margin = 0.08 * (max(values) - min(values)) or 1
        return min(values) - margin, max(values) + margin

    def place(self, value: float) -> float:
        """In percent of an axis that holds the bounds and every part."""
        start, end = self._extent
        return round(100 * (value - start) / (end - start), 1)


@dataclass(frozen=True)
class Verdict:
    """A row of claims.csv, with what was fitted in words, and the measures behind it."""

    id: str
    paper: str
    claim: str
    scope: str
    verdict: str
    rule: str
    quantity: str | None
    ours: float | None
    low: float | None
    high: float | None
    cases: str | None
    note: str
    fitted: bool
    fitting: str
    remark: str
    measures: list[Measure]

    @property
    def where(self) -> str:
        return SCOPE_NAMES[self.scope]

    @property
    def fails(self) -> bool:
        return any(part.passes is False for measure in self.measures for part in measure.parts)


def load_verdicts(evidence: str) -> list[Verdict]:
    rows = json.loads(Path(evidence).read_bytes())
    for row in rows:
        row["measures"] = [
            Measure(**measure | {"parts": [Part(**part) for part in measure["parts"]]})
            for measure in row["measures"]
        ]
    return [Verdict(**row) for row in rows]


def number(value: float, quantity: str) -> str:
    digits = 3 if any(word in quantity for word in ("SSIM", "median", "nats")) else 2
    sign = "" if quantity.startswith(("share", "alpha")) else "+"
    return f"{value:{sign}z.{digits}f}".replace("-", "−")


def tallies(verdicts: Iterable[Verdict]) -> dict[str, Counter[str]]:
    """How often each verdict is given. Fitted matches confirm nothing, so they count apart."""
    kinds = {
        ("paper", False): "The papers' images, independent",
        ("paper", True): "The papers' images, fitted",
        ("other images", False): "Other images",
    }
    counts: dict[str, Counter[str]] = {kind: Counter() for kind in kinds.values()}
    for verdict in verdicts:
        counts[kinds[verdict.scope, verdict.fitted]][verdict.verdict] += 1
    return counts


def claim_labels(claims: pd.DataFrame) -> pd.Series:
    """For lists that mix the scopes, and fitted claims with independent ones."""
    elsewhere = claims["scope"].map({"paper": "", "other images": ", on other images"})
    return claims["claim"] + claims["fitted"].map({True: " (fitted)", False: ""}) + elsewhere


class Change(NamedTuple):
    """A verdict `before` and `after` a setting is moved."""

    id: str
    claim: str
    before: str
    after: str


def changes(variants: pd.DataFrame) -> dict[str, list[Change]]:
    """For each moved setting, the verdicts that differ from the first variant's."""
    before = variants.groupby(["id", "scope"])["verdict"].transform("first")
    rows = variants.assign(claim=claim_labels(variants), before=before, after=variants["verdict"])
    moved = rows[rows["before"] != rows["after"]]
    return {
        label: list(map(Change._make, moved.loc[moved["variant"] == label, Change._fields].values))
        for label in rows["variant"].unique()[1:]
    }
