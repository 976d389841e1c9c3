"""The write-up. Its prose gives the method; every result in it comes from the run's tables."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from leafwave.report.documents import RULE, Question, claim_labels, questions, render
from leafwave.report.tables import as_markdown, escape_markdown, text_table

TEMPLATE = Path(__file__).parent / "templates/replication.md"
_MOST_NAMED = 12


def render_writeup(
    claims: pd.DataFrame,
    trials: pd.DataFrame,
    notes: Mapping[str, str],
    variants: pd.DataFrame | None,
) -> str:
    """`notes` has each paper's own part, by its heading."""
    images = trials["image"].unique()
    named = ", ".join(map(escape_markdown, images))
    return render(
        TEMPLATE,
        rule=RULE,
        questions=[(question, _claims_table(question)) for question in questions(claims)],
        images=named if len(images) <= _MOST_NAMED else f"{len(images)} images",
        sigmas=", ".join(f"{sigma:g}" for sigma in sorted(trials["sigma"].unique())),
        repeats=trials["repeat"].nunique(),
        notes=notes,
        changes=None if variants is None else _changes(variants),
    )


def _claims_table(question: Question) -> str:
    header = ["Claim", "Verdict", "Cases", "Our figure (95% interval)", "Rule", "Note"]
    lines = []
    for row in question.rows:
        verdict = row["verdict"] + " (fitted)" * row["fitted"]
        lines.append([row["claim"], verdict, row["cases"], _figure(row), row["rule"], row["note"]])
    return as_markdown(text_table(header, lines))


def _figure(row: dict[str, str]) -> str:
    interval = f" ({row['interval']})" if row["interval"] else ""
    return f"{row['quantity']}: {row['figure']}{interval}" if row["figure"] else ""


def _changes(rows: pd.DataFrame) -> str:
    configured = rows.groupby(["id", "scope"])["verdict"].transform("first")
    rows = rows.assign(claim=claim_labels(rows))
    changed = rows.assign(configured=configured)[rows["verdict"] != configured]
    lines = changed[["variant", "claim", "configured", "verdict"]].to_numpy().tolist()
    return as_markdown(
        text_table(["Setting", "Claim", "As configured", "With this setting"], lines)
    )
