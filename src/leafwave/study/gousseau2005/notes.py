"""How we read this paper, for the page and the write-up."""

from pathlib import Path

from leafwave.report.documents import render
from leafwave.study.engine.store import save_text
from leafwave.study.gousseau2005.protocol import Protocol


def write_notes(notes: str, protocol: Protocol) -> None:
    save_text(notes, render(Path(__file__).with_name("notes.md"), protocol=protocol))
