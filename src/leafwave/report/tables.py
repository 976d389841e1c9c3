"""Tables, as Markdown, as LaTeX and for the page. Users' names are escaped for each format."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
_LATEX |= {"σ": r"$\sigma$", "[": "{[}", "]": "{]}", "*": "{*}", '"': "''", "ß": r"\ss{}"}
_LATEX |= {char: f"\\{char}" for char in "&%$#_{}"}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


class Cell(NamedTuple):
    """A value, perhaps with its `spread` and with the one that a paper `printed`."""

    text: str
    bold: bool = False
    spread: str = ""
    printed: str = ""

    def __str__(self) -> str:
        spread, printed = f" ± {self.spread}", f" ({self.printed})"
        return self.text + spread * bool(self.spread) + printed * bool(self.printed)


@dataclass
class Table:
    """Rows come in `sections`. Each of `groups` heads a number of columns.

    The `key` says how to read the cells, and the `note` how they were made.
    A `long` table is for looking things up: the page folds it, and LaTeX leaves it out.
    """

    title: str
    note: str
    header: list[str]
    sections: list[list[list[Cell]]]
    groups: list[tuple[str, int]] = field(default_factory=list)
    long: bool = False
    key: str = ""

    @property
    def legend(self) -> str:
        return f"{self.key} {self.note}".strip()


def text_table(header: list[str], rows: Sequence[Sequence[str]], title: str = "") -> Table:
    return Table(title, "", header, [[[Cell(text) for text in row] for row in rows]])


def save_tables(tables: Sequence[Table], paths: Sequence[str], heading: str = "") -> None:
    """In the format that each path's suffix names. JSON is for the page."""
    for path in map(Path, paths):
        if path.suffix == ".json":
            text = json.dumps([asdict(table) for table in tables])
        elif path.suffix == ".csv":
            text = "".join(map(_as_csv, tables))
        elif path.suffix == ".tex":
            parts = [as_latex(table) for table in tables if not table.long]
            text = "% Needs the booktabs and graphicx packages.\n" + "\n".join(parts)
        else:
            parts = [_as_markdown_section(table, "##" if heading else "#") for table in tables]
            text = "\n".join([f"# {heading}\n"] * bool(heading) + parts)
        path.write_text(text, encoding="utf-8")


def load_tables(path: str) -> list[Table]:
    tables = [Table(**fields) for fields in json.loads(Path(path).read_bytes())]
    for table in tables:
        table.sections = [[list(map(Cell._make, row)) for row in rows] for rows in table.sections]
    return tables


def _as_csv(table: Table) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows([table.header, *chain(*table.sections)])
    return buffer.getvalue()


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", re.sub(r"[\r\n]", " ", text))


def escape_latex(text: str) -> str:
    """In ASCII, so that any engine compiles it. Other scripts are transliterated."""

    def escaped(char: str) -> str:
        letter, *marks = list(unicodedata.normalize("NFD", char))
        if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
            return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
        plain = char if char in _LATEX else anyascii(char) if char.isprintable() else " "
        return "".join(_LATEX.get(part, part) for part in plain)

    return "".join(map(escaped, unicodedata.normalize("NFC", text)))


def as_markdown(table: Table) -> str:
    prefixes = [group for group, span in table.groups for _ in range(span)]
    header = [
        f"{group} {name}".strip()
        for name, group in zip(table.header, prefixes or [""] * len(table.header), strict=True)
    ]
    lines = [list(map(escape_markdown, header)), ["---"] * len(header)]
    lines += [
        [("**{}**" if cell.bold else "{}").format(escape_markdown(str(cell))) for cell in row]
        for rows in table.sections
        for row in rows
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _as_markdown_section(table: Table, mark: str) -> str:
    parts = [f"{mark} {escape_markdown(table.title)}\n"] * bool(table.title)
    parts += [as_markdown(table)] + [f"{escape_markdown(table.legend)}\n"] * bool(table.legend)
    return "\n".join(parts)


def as_latex(table: Table) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(cells) + r" \\"

    def cell(entry: Cell) -> str:
        text = escape_latex(str(entry))
        return rf"\textbf{{{text}}}" if entry.bold else text

    head = []
    if table.groups:
        spans = [rf"\multicolumn{{{n}}}{{c}}{{{escape_latex(name)}}}" for name, n in table.groups]
        rules, end = "", 0
        for name, span in table.groups:
            end += span
            rules += rf"\cmidrule(lr){{{end - span + 1}-{end}}}" if name else ""
        head = [line(spans), rules]
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{escape_latex(table.title)}}}",
        r"\smallskip\setlength{\tabcolsep}{4pt}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{'l' * len(table.header)}}}",
        *(r"\toprule", *head, line([escape_latex(name) for name in table.header])),
        *(
            text
            for rows in table.sections
            for text in (r"\midrule", *(line([cell(entry) for entry in row]) for row in rows))
        ),
        *(r"\bottomrule", r"\end{tabular}}", r"\par\smallskip"),
        rf"\parbox{{\linewidth}}{{\footnotesize\raggedright {escape_latex(table.legend)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
