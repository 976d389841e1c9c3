"""Keeping what Snakemake decides from inside results/, so that a copy behaves as the original."""

import os
import shutil
from pathlib import Path

RECORDS = Path("results/records")
DRAFTS = RECORDS / "drafts"
_RUN_VARIABLE = "LEAFWAVE_RUN"
_CURRENT_RUN = RECORDS.absolute() / "run"  # a user's function may change the working folder


def link_records() -> None:
    """Point Snakemake's folders of params and of unfinished jobs into results/."""
    for name in ("metadata", "incomplete"):
        link, folder = Path(".snakemake", name), RECORDS / name
        folder.mkdir(parents=True, exist_ok=True)
        link.parent.mkdir(exist_ok=True)
        if link.resolve() != folder.resolve():
            if link.is_dir() and not link.is_symlink():
                shutil.rmtree(link)
            link.unlink(missing_ok=True)
            link.symlink_to(os.path.relpath(folder.resolve(), link.parent.resolve()))


def dated_script(script: Path) -> str:
    """A copy of the jobs' script, dated from when the records began.

    Snakemake redoes whatever is older than its script. That is right for results that have no
    record, which it would otherwise trust, and wrong for the date of an installation.
    """
    since, copy = RECORDS / "since", Path(".snakemake", script.name)
    if not since.exists() or not since.stat().st_size:
        since.touch()
        since.write_text(str(int(since.stat().st_mtime)))  # by the file system's own clock
    began = int(since.read_text())
    if not copy.exists() or copy.stat().st_mtime != began:
        shutil.copyfile(script, copy)
        os.utime(copy, (began, began))
    return str(copy.absolute())


def begin_run() -> None:
    """From here on, only the jobs of this run may write results."""
    os.environ[_RUN_VARIABLE] = token = os.urandom(8).hex()
    _CURRENT_RUN.write_text(token)
    shutil.rmtree(DRAFTS, ignore_errors=True)


def is_superseded() -> bool:
    """Whether this job has outlived its run, and another has begun."""
    token = os.environ.get(_RUN_VARIABLE)
    return token is not None and not (_CURRENT_RUN.exists() and _CURRENT_RUN.read_text() == token)
