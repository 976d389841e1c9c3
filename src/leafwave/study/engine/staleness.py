"""What a result depends on, as hashes for its job's params.

Snakemake does not look inside imported modules, and trusts an image with an old mtime.
"""

import ast
import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from leafwave.study import PACKAGE

# Each method brings the hash of its own entry, so the table as a whole is no job's dependency.
_CATALOG = PACKAGE / "denoisers/catalog.py"


@cache
def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def combined_hash(parts: Iterable[str]) -> str:
    return hashlib.sha256(ascii(sorted(parts)).encode()).hexdigest()[:16]


@cache
def code_hash(*modules: str) -> str:
    """Of these modules of the package, such as "denoisers.gsm", and all that they use."""
    return combined_hash(
        _without_table(path) if path == _CATALOG else file_hash(path)
        for path in package_files(*modules)
    )


def package_files(*modules: str) -> set[Path]:
    roots = (PACKAGE.parent,)
    starts = [file for name in modules for file in _module_files(f"{PACKAGE.name}.{name}", roots)]
    return dependencies(starts, roots)


def dependencies(starts: Iterable[Path], roots: tuple[Path, ...]) -> set[Path]:
    """The modules, all that they import from under `roots`, and the data files that they name."""
    found: set[Path] = set()
    pending = list(starts)
    while pending:
        path = pending.pop()
        # The package's own __init__ only holds the version, and loads public names on demand.
        if path not in found and path != PACKAGE / "__init__.py":
            found.add(path)
            pending += _references(path, roots) if path.suffix == ".py" else []
    return found


def files_under(path: Path) -> list[Path]:
    """A file, or the files in a folder that are neither hidden nor bytecode."""
    # Unlike Path's, these tests accept any text, however long.
    if not os.path.isdir(path):  # noqa: PTH112
        return [path] if os.path.isfile(path) else []  # noqa: PTH113
    children = [child for child in path.iterdir() if not child.name.startswith((".", "__pycache"))]
    return sorted(file for child in children for file in files_under(child))


def imported_names(path: Path) -> Iterator[str]:
    """Each module that a file may import. Relative names keep their leading dots."""
    for node in _nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (f"{node.module}." if node.module else "")
            yield from (module + alias.name for alias in node.names)


@cache
def _references(path: Path, roots: tuple[Path, ...]) -> list[Path]:
    files = []
    for name in imported_names(path):
        level = len(name) - len(name.lstrip("."))
        files += _module_files(name[level:], (path.parents[level - 1],) if level else roots)
    ours = path.is_relative_to(PACKAGE)
    texts = {node.value for node in _nodes(path) if isinstance(node, ast.Constant)}
    for folder in {path.parent, *([] if ours else roots)}:
        beside = {entry.name for entry in folder.iterdir()}
        for text in texts:
            if isinstance(text, str) and (first := Path(text).parts[:1]) and first[0] in beside:
                if os.path.isfile(folder / text):  # noqa: PTH113
                    files.append(folder / text)
                elif ours and not (folder / first[0] / "__init__.py").exists():
                    # A folder of data, as in f"weights/{name}.onnx".
                    files += files_under(folder / first[0])
    return files


@cache
def _module_files(name: str, roots: tuple[Path, ...]) -> list[Path]:
    """The files that importing a dotted name runs: its packages', and its own."""
    parts = name.split(".")
    bases = [root.joinpath(*parts[: end + 1]) for root in roots for end in range(len(parts))]
    candidates = [file for base in bases for file in (base / "__init__.py", Path(f"{base}.py"))]
    return [file for file in candidates if file.is_file()]


@cache
def _nodes(path: Path) -> list[ast.AST]:
    """The syntax tree's nodes, less what only type checkers read."""
    try:
        nodes: list[ast.AST] = [ast.parse(path.read_bytes())]
    except SyntaxError:  # it is hashed all the same, and fails where it is imported
        return []
    for node in nodes:
        for_types = isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"
        nodes += getattr(node, "orelse", []) if for_types else ast.iter_child_nodes(node)
    return nodes


@cache
def _without_table(catalog: Path) -> str:
    statements = map(ast.unparse, ast.parse(catalog.read_bytes()).body)
    return combined_hash(text for text in statements if not text.startswith("CATALOG"))
