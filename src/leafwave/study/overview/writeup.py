"""Gathers what results/replication.md says."""

from pathlib import Path

from leafwave.report.tables import escape_markdown
from leafwave.report.writeup import render_writeup
from leafwave.study.engine.store import load_table, save_text
from leafwave.study.overview.contents import Chapter


def write_replication(
    claims: str, metrics: str, variants: list[str], markdown: str, papers: list[Chapter]
) -> None:
    """The rule also declares each paper's notes and findings as inputs."""
    parts = {paper.heading: _part(paper) for paper in papers}
    varied = next(map(load_table, variants), None)
    save_text(markdown, render_writeup(load_table(claims), load_table(metrics), parts, varied))


def _part(paper: Chapter) -> str:
    sections = [
        f"### {exhibit.title.rstrip('.')}\n\n"
        f"`results/{exhibit.stem}.png`. {exhibit.description}\n\n"
        f"{escape_markdown(Path(exhibit.findings).read_text('utf-8').strip())}\n"
        for exhibit in paper.exhibits
        if exhibit.findings
    ]
    notes = [Path(paper.notes).read_text("utf-8")] if paper.notes else []
    return "\n".join(notes + sections)
