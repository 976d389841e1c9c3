"""This paper's part of the write-up."""

from pathlib import Path

from leafwave.report.documents import render
from leafwave.report.tables import as_markdown, escape_markdown
from leafwave.study.benchmark.entries import Options
from leafwave.study.engine.store import load_about, load_table, save_text
from leafwave.study.laparra2008.tables import side_by_side


def write_notes(
    metrics: str, by_image: str, fits: str, notes: str, labels: dict[str, str], settings: Options
) -> None:
    strongest = next(side_by_side(load_table(by_image), labels, {}))
    svm, patch = load_table(metrics).query("method == 'svm'"), load_about(fits)
    text = render(
        Path(__file__).with_name("notes.md"),
        table=strongest,
        markdown=as_markdown(strongest),
        widths=svm["width"].value_counts().sort_index().to_dict() if len(svm) else {},
        highpass_rmse=patch["highpass_rmse"],
        showcase=escape_markdown(patch["image"]),
        settings=settings,
    )
    save_text(notes, text)
