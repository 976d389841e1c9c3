"""What a job's result depends on, as hashes for its params.

Snakemake does not look inside imported modules, and trusts an image with an old mtime.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# Ten times quicker than parsing, which every start of Snakemake would pay for.
_IMPORT = re.compile(r"^ *(?:from +([\w.]+) +import +(\([^)]*\)|.*)|import +([\w., ]+))", re.M)
_FILE_NAME = re.compile(r"""["']([\w-]+(?:/[\w-]+)*(?:\.\w+)*)["']""")


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def job(function: str, *modules: str) -> str:
    """ "function@hash", for a function of this package that also loads `modules` by name."""
    names = [function.rpartition(".")[0], *modules]
    starts = [PACKAGE.joinpath(*name.split(".")).with_suffix(".py") for name in names]
    return f"{function}@{source_hash(starts, PACKAGE.parent, PACKAGE.name)}"


def source_hash(starts: list[Path], root: Path, prefix: str = "") -> str:
    hashes = sorted(map(_cached_hash, dependencies(starts, root, prefix)))
    return hashlib.sha256("".join(hashes).encode()).hexdigest()[:16]


def dependencies(starts: list[Path], root: Path, prefix: str = "") -> set[Path]:
    """The modules, all under `root` that they import, and the files beside them that they name."""
    found: set[Path] = set()
    pending = list(starts)
    while pending:
        path = pending.pop()
        # The package's own __init__ only lists every public name, and loads them on demand.
        if path not in found and path != PACKAGE / "__init__.py":
            found.add(path)
            pending += _references(path, root, prefix) if path.suffix == ".py" else []
    return found


_cached_hash = cache(file_hash)


@cache
def _references(path: Path, root: Path, prefix: str) -> list[Path]:
    text = path.read_text(encoding="utf-8", errors="replace")
    candidates = []
    for name in _imported_names(text):
        if name.startswith(prefix):
            parts = name.lstrip(".").split(".")
            base = (path.parent if name.startswith(".") else root).joinpath(*parts)
            candidates += [base.parent / f"{base.name}.py", base / "__init__.py"]
    beside = {entry.name for entry in path.parent.iterdir()}
    for name in set(_FILE_NAME.findall(text)):
        if name.partition("/")[0] in beside:
            named = path.parent / name
            is_data_folder = prefix and named.is_dir() and not (named / "__init__.py").exists()
            candidates += list(named.iterdir()) if is_data_folder else [named]
    return [candidate for candidate in candidates if candidate.is_file()]


def _imported_names(text: str) -> Iterator[str]:
    for module, members, modules in _IMPORT.findall(text):
        if module:
            yield module
            yield from (f"{module.rstrip('.')}.{name}" for name in re.findall(r"\w+", members))
        yield from re.findall(r"[\w.]+", modules)
