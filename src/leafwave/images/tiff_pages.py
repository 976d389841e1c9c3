"""Which images a TIFF holds. Its pages decide; metadata only arranges them, where it agrees."""

import logging
import operator
import re
import struct
from contextlib import suppress
from pathlib import Path
from typing import Any

import tifffile

# Damage is found here, since what tifffile logs or repairs differs from one version to the next.
logging.getLogger("tifffile").addHandler(logging.NullHandler())

_OME_FILE = re.compile(r"<(?:\w+:)?UUID\b[^>]*?(?:/>|>([^<]*)</[^>]*>)")
_SLACK_BYTES = 16


def opened(path: Path) -> tifffile.TiffFile:
    """The file alone, page by page. Its OME-XML names no file, and is unused if it names two."""
    alone: dict[str, Any] = {"is_mmstack": False, "is_ndtiff": False, "is_scanimage": False}
    with tifffile.TiffFile(path, **alone) as file:
        xml = file.ome_metadata
    if not xml or "BinaryOnly" in xml or len({m[1] or m[0] for m in _OME_FILE.finditer(xml)}) > 1:
        return tifffile.TiffFile(path, is_ome=False, **alone)
    if _OME_FILE.search(xml):
        xml = re.sub(r"""\sUUID=["'][^"']*["']""", "", _OME_FILE.sub("", xml), count=1)
    return tifffile.TiffFile(path, omexml=xml, **alone)


def full_size_pages(file: tifffile.TiffFile) -> list[Any]:
    """Every page and sub-page, but for reduced copies. A file that ends early is refused."""
    chain: list[Any] = list(file.pages[: len(file.pages)])
    pages = [each for page in chain for each in (page, *((page.subifds and page.pages) or ()))]
    file.filehandle.seek(file.pages.next_page_offset or 0)
    has_more = any(file.filehandle.read(file.tiff.offsetsize))
    if has_more or max(map(_end, pages)) > file.filehandle.size:
        raise EOFError("it ends before its last page does")
    largest = max(page.size for page in pages)
    return [p for p in pages if p.size == largest or not (p.keyframe.is_reduced or p.is_subifd)]


def arranged(file: tifffile.TiffFile, pages: list[Any]) -> list[Any]:
    """The series that hold exactly `pages`, in order; none if the metadata disagrees with them."""
    offsets, size = [page.offset for page in pages], file.filehandle.size

    def is_whole(series: Any) -> bool:
        if series.is_truncated:  # one page stands for a stack, whose other frames follow its own
            return series.keyframe.dataoffsets[0] + series.nbytes <= size
        return series.size == len(series) * series.keyframe.size

    with suppress(Exception):  # metadata fails in many ways, and the pages are still there
        found: list[Any] = [s for s in file.series if s.keyframe.offset in offsets]
        in_order = [page.offset for series in found for page in series] == offsets
        if in_order and all(map(is_whole, found)) and found[0].kind not in ("generic", "uniform"):
            return found
    may_be_stack = file.flags & {"imagej", "shaped", "stk"} and not file.pages.first.subifds
    if may_be_stack and len(file.pages) == 1 and size > _end(pages[0]) + _SLACK_BYTES:
        raise EOFError("it ends before its last frame does")
    return []


def _end(page: Any) -> int:
    """The last byte that a page's pixels, tags and their values claim."""
    handle, form = page.parent.filehandle, page.parent.tiff
    handle.seek(page.offset)
    (count,) = struct.unpack(form.tagnoformat, handle.read(form.tagnosize))
    tags = struct.iter_unpack(form.tagheaderformat, handle.read(count * form.tagsize))
    ends = [handle.tell(), *map(operator.add, page.dataoffsets, page.databytecounts)]
    for _, kind, length, value in tags:
        size = length * struct.calcsize(tifffile.TIFF.DATA_FORMATS.get(kind, ""))
        if size > form.offsetsize:
            ends.append(struct.unpack(form.offsetformat, value)[0] + size)
    return max(ends)
