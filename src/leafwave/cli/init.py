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
from leafwave.study import PROJECT

# The rules are not among them: the Snakefile includes those of the installed package.
PROJECT_PARTS = (
    "Snakefile",
    "config.yaml",
    "profiles",
    "workflow/configs",
    "workflow/profiles",
    "data/free",
)


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or existing folder.")],
) -> None:
    """Set up the study in a folder: a config, a short Snakefile, profiles and the free images.

    Files that are already there stay as they are.
    """
    check_writable(folder)
    parts = [PROJECT / name for name in PROJECT_PARTS]
    paths = [path for part in parts for path in (part.rglob("*") if part.is_dir() else [part])]
    copied = 0
    for source in sorted(path for path in paths if not path.is_dir()):
        target = folder / source.relative_to(PROJECT)
        if not os.path.lexists(target):
            with atomic(target) as draft:
                shutil.copyfile(source, draft)
            copied += 1
        elif not target.is_file() or target.read_bytes() != source.read_bytes():
            note(f"kept your {target}, which differs from this version's")
    if (folder / "workflow/rules").exists() and folder.resolve() != PROJECT:
        note("the rules now come with the package; CHANGELOG.md says how to upgrade this folder")
    say(f"Copied {copied} files. Next: cd {shlex.quote(str(folder))} && snakemake --cores 8")
