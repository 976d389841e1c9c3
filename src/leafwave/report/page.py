"""results/index.html: one file, which needs no network, nor any other file."""

import base64
import io
import mimetypes
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup
from PIL import Image

from leafwave.report.article import arrange
from leafwave.report.contents import Chapter
from leafwave.report.documents import render
from leafwave.report.tables import load_tables
from leafwave.report.verdicts import VERDICTS, number, tallies

TEMPLATES = Path(__file__).parent / "templates"
_FORMATS = {".md": "Markdown", ".tex": "LaTeX"}
_MARKDOWN = MarkdownIt("js-default", {"typographer": True}).disable("replacements")


class Picture(NamedTuple):
    src: str
    width: int
    height: int


class Download(NamedTuple):
    kind: str
    stem: str
    name: str
    href: str


def render_page(chapters: Mapping[str, Chapter], **values: object) -> str:
    parts = arrange(chapters)
    filters = {
        "markdown": lambda text: Markup(_MARKDOWN.render(text)),
        "inline": lambda text: Markup(_MARKDOWN.renderInline(text)),
        "read": lambda path: Path(path).read_text("utf-8"),
        "picture": _picture,
        "tables": load_tables,
        "download": _download,
        "number": number,
    }
    return render(
        TEMPLATES / "page.html",
        filters,
        parts=parts,
        verdict_names=VERDICTS,
        tallies=tallies(verdict for part in parts for verdict in part.verdicts),
        **values,
    )


def as_webp(image: Image.Image, **options: int) -> str:
    buffer = io.BytesIO()
    image.save(buffer, "WEBP", **options)
    return _data_url(buffer.getvalue(), "image/webp")


def _picture(png: str) -> Picture:
    """A lighter copy to look at, since the exact file is in its download link."""
    with Image.open(png) as image:
        image.thumbnail((2000, 16000))  # WebP's sides end at 16383
        return Picture(as_webp(image.convert("RGB"), quality=85, method=1), *image.size)


def _download(file: str) -> Download:
    path = Path(file)
    media = mimetypes.guess_type(file)[0] or "text/plain"
    kind = _FORMATS.get(path.suffix, path.suffix[1:].upper())
    return Download(kind, path.stem, "-".join(path.parts[1:]), _data_url(path.read_bytes(), media))


def _data_url(content: bytes, media: str) -> str:
    return f"data:{media};base64,{base64.b64encode(content).decode()}"
