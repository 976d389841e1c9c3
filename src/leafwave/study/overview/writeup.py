"""Gathers what results/replication.md says, and copies it into docs/."""

import re
import shutil
from pathlib import Path

from leafwave.report.contents import Chapter
from leafwave.report.verdicts import changes
from leafwave.report.writeup import render_writeup
from leafwave.study.engine.store import load_table, save_text


def write_replication(
    metrics: str, variants: list[str], markdown: str, papers: dict[str, Chapter], sensitivity: str
) -> None:
    """`variants` has one file or none. The rule also declares each paper's files as inputs."""
    trials = load_table(metrics)
    text = render_writeup(
        papers,
        images=list(trials["image"].unique()),
        sigmas=[f"{sigma:g}" for sigma in sorted(trials["sigma"].unique())],
        repeats=trials["repeat"].nunique(),
        changes=changes(load_table(variants[0])) if variants else {},
        sensitivity=sensitivity,
    )
    save_text(markdown, text)


def update_docs(markdown: str, banner: str) -> None:
    """docs/figures/ gets each figure of results/ that a page of docs/ shows."""
    text = Path(markdown).read_text("utf-8")
    save_text("docs/replication.md", re.sub(r"\]\((\S+\.png)\)", r"](figures/\1)", text))
    shutil.copy(banner, "docs")
    for page in Path("docs").glob("*.md"):
        for name in re.findall(r"\]\(figures/(\S+\.png)\)", page.read_text("utf-8")):
            copy = Path("docs/figures", name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(Path("results", name), copy)
