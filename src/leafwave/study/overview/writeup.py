"""Gathers what results/replication.md says."""

from pathlib import Path

from leafwave.report.writeup import render_writeup
from leafwave.study.engine.store import load_table, save_text


def write_replication(
    claims: str,
    metrics: str,
    notes: list[str],
    variants: list[str],
    markdown: str,
    headings: list[str],
) -> None:
    parts = {h: Path(file).read_text("utf-8") for h, file in zip(headings, notes, strict=True)}
    varied = next(map(load_table, variants), None)
    save_text(markdown, render_writeup(load_table(claims), load_table(metrics), parts, varied))
