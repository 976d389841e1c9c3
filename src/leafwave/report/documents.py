"""What the page and the write-up share."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

QUESTIONS = {
    "paper": "Do we get the paper's result on the paper's images?",
    "other images": "Does it hold on other images?",
}
RULE = (
    "The papers make their claims in words, so the ranges that a claim allows are ours. A claim "
    "has one or more parts, such as one score at one noise level. A part passes if its 95% "
    "interval lies inside the range, fails if it lies outside, and is otherwise undecided. A claim "
    "holds if every part passes, and is inconclusive if none fails but some are undecided. It "
    "does not hold if more parts fail than pass. Otherwise it holds partly."
)
METHODS = {
    "paper": "Each image is a part, and intervals are over its noisy copies, or over simulated "
    "images. With one copy, the value alone decides. A fitted claim is one that settings were "
    "chosen to get, so it confirms nothing by holding.",
    "other images": "These are the free images, and any configured image that is not the paper's. "
    "Effects are taken image by image, and intervals are over the images, so more images sharpen a "
    "verdict. Cases are the images on which the figure is in range.",
}
_VERDICTS = ["holds", "partly", "does not hold", "inconclusive"]


class Question(NamedTuple):
    """`tallies` counts the verdicts of each kind of claim."""

    heading: str
    method: str
    rows: list[dict[str, Any]]
    tallies: dict[str, dict[str, int]]


def questions(claims: pd.DataFrame) -> list[Question]:
    found = []
    for scope, rows in claims.groupby("scope", sort=False):
        kinds = {"Independent": rows[~rows["fitted"]], "Fitted": rows[rows["fitted"]]}
        order = dict.fromkeys([*_VERDICTS, *rows["verdict"]])
        tallies = {
            kind: {v: count for v in order if (count := int((part["verdict"] == v).sum()))}
            for kind, part in kinds.items()
            if len(part)
        }
        found.append(Question(QUESTIONS[scope], METHODS[scope], _formatted(rows), tallies))
    return found


def claim_labels(claims: pd.DataFrame) -> pd.Series:
    """For lists that mix the scopes, and fitted claims with independent ones."""
    elsewhere = claims["scope"].map({"paper": "", "other images": ", on other images"})
    return claims["claim"] + claims["fitted"].map({True: " (fitted)", False: ""}) + elsewhere


def _formatted(claims: pd.DataFrame) -> list[dict[str, Any]]:
    """The claims, each with its figure and interval as text."""
    rows = (
        claims.astype(object).fillna({"note": "", "cases": "", "quantity": ""}).to_dict("records")
    )
    for row in rows:
        digits = 3 if "SSIM" in row["quantity"] or "median" in row["quantity"] else 2
        sign = "" if row["quantity"].startswith(("share", "alpha")) else "+"
        value, low, high = (f"{row[key]:{sign}z.{digits}f}" for key in ("ours", "low", "high"))
        row["figure"] = "" if math.isnan(row["ours"]) else value
        row["interval"] = "" if math.isnan(row["low"]) else f"{low} to {high}"
    return rows


def render(template: Path, **values: object) -> str:
    """HTML templates escape every value."""
    environment = Environment(
        loader=FileSystemLoader(template.parent),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(template.name).render(**values)
