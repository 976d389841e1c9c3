"""How we read this paper, for the page and the write-up."""

import math
from pathlib import Path

from leafwave.report.documents import render
from leafwave.report.tables import as_markdown, escape_markdown, text_table
from leafwave.study.benchmark.entries import Options
from leafwave.study.engine.store import load_about, load_table, save_text


def write_notes(metrics: str, fits: str, check: str, notes: str, settings: Options) -> None:
    svm, patch = load_table(metrics).query("method == 'svm'"), load_about(fits)
    checked = load_table(check)
    lines = [
        [name, *("" if math.isnan(value) else f"{value:.2f}" for value in values)]
        for name, *values in checked.itertuples(index=False)
    ]
    header = ["RMSE", "Ours", "The toolbox", "Printed"]
    text = render(
        Path(__file__).with_name("notes.md"),
        widths=svm["width"].value_counts().sort_index().to_dict() if len(svm) else {},
        highpass_rmse=patch["highpass_rmse"],
        showcase=escape_markdown(patch["image"]),
        settings=settings,
        toolbox=lines and as_markdown(text_table(header, lines)),
        toolbox_gap=(checked["ours"] - checked["toolbox"]).abs().max(),
        printed_gap=(checked["printed"] - checked["toolbox"]).abs().fillna(0).max(),
    )
    save_text(notes, text)
