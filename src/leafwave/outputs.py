"""Writing a file so that it is either whole or absent."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from leafwave.errors import InputError


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a hidden sibling of `path` with the same suffix, and rename it on success.

    A symbolic link is followed, and a file that is replaced hands on its permissions.
    """
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.stem[:50]}.{os.urandom(4).hex()}{Path(path).suffix}")
    try:
        if target.exists():
            if not target.is_file():
                raise InputError(f"{path} is not an ordinary file")
            draft.touch(0o600)
        yield draft
        with suppress(FileNotFoundError):
            _copy_permissions(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(source: Path, target: Path) -> None:
    status = source.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):  # any member may set the group, but only root the owner
            os.chown(target, -1, status.st_gid)
            os.chown(target, status.st_uid, -1)
    with suppress(PermissionError):  # some shared drives have no modes
        shutil.copymode(source, target)
