"""`leafwave init`."""

import os
import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer

from leafwave.cli.messages import note, say
from leafwave.cli.paths import check_writable
from leafwave.outputs import atomic

PROJECT_PARTS = ("Snakefile", "config.yaml", "profiles", "workflow", "data/free")


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or existing folder.")],
) -> None:
    """Copy the replication's workflow into a folder.

    Files that are already there stay as they are.
    """
    check_writable(folder)
    root = _project_root()
    copied = 0
    for source in _project_files(root):
        target = folder / source.relative_to(root)
        if not os.path.lexists(target):
            with atomic(target) as draft:
                shutil.copyfile(source, draft)
            copied += 1
        elif not target.is_file() or target.read_bytes() != source.read_bytes():
            note(f"kept your {target}, which differs from this version's")
    say(f"Copied {copied} files. Next: cd {shlex.quote(str(folder))} && snakemake --cores 8")


def _project_root() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it at its root."""
    package = Path(__file__).resolve().parents[1]
    return package / "_project" if (package / "_project").is_dir() else package.parents[1]


def _project_files(root: Path) -> list[Path]:
    parts = [root / name for name in PROJECT_PARTS]
    paths = [path for part in parts for path in (part.rglob("*") if part.is_dir() else [part])]
    return sorted(path for path in paths if not path.is_dir() and path.parent.name != "__pycache__")
