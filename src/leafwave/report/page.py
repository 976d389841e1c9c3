"""results/index.html: one file, which needs no network."""

import base64
from pathlib import Path

import pandas as pd

from leafwave.report.documents import RULE, questions, render

TEMPLATE = Path(__file__).parent / "templates/page.html"
STYLE = Path(__file__).parent / "templates/page.css"
VIEWER = Path(__file__).parent / "templates/viewer.js"
_MOST_DESCRIBED = 12


def render_page(claims: pd.DataFrame, **values: object) -> str:
    return render(
        TEMPLATE,
        style=STYLE.read_text(encoding="utf-8"),
        script=VIEWER.read_text(encoding="utf-8"),
        rule=RULE,
        questions=questions(claims),
        most_described=_MOST_DESCRIBED,
        **values,
    )


def embedded(png: Path) -> str:
    return "data:image/png;base64," + base64.b64encode(png.read_bytes()).decode()
