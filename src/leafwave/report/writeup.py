"""The write-up: the page's article on the papers, as Markdown and without the config's images."""

from collections.abc import Mapping
from pathlib import Path

from leafwave.report.article import arrange
from leafwave.report.contents import Chapter
from leafwave.report.documents import render
from leafwave.report.tables import as_markdown, escape_markdown, load_tables
from leafwave.report.verdicts import VERDICTS, number, tallies

TEMPLATES = Path(__file__).parent / "templates"


def render_writeup(papers: Mapping[str, Chapter], **values: object) -> str:
    parts = arrange(papers)
    filters = {
        "escaped": escape_markdown,
        "read": lambda path: Path(path).read_text("utf-8").strip(),
        "tables": load_tables,
        "table": as_markdown,
        "number": number,
    }
    return render(
        TEMPLATES / "replication.md",
        filters,
        parts=parts,
        verdict_names=VERDICTS,
        tallies=tallies(verdict for part in parts for verdict in part.verdicts),
        **values,
    )
