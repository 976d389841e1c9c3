"""What the page and the write-up share."""

import math
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape


def claim_rows(claims: pd.DataFrame) -> list[dict[str, Any]]:
    """The claims, each with its figure and interval as text."""
    rows = claims.fillna({"note": "", "cases": ""}).to_dict("records")
    for row in rows:
        digits = 3 if "SSIM" in row["quantity"] or "median" in row["quantity"] else 2
        sign = "" if row["quantity"].startswith(("share", "largest")) else "+"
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
