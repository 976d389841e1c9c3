"""Which files the command reads and writes, settled before any work."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from leafwave.errors import InputError, unknown
from leafwave.images.listing import IMAGE_SUFFIXES, list_images


def find_images(inputs: Iterable[Path], skip: Path | None = None) -> dict[Path, Path]:
    """Each image named or in a named folder, at any depth, with its path below that folder.

    The subfolder `skip` is left out, so that earlier results do not become inputs.
    """
    images: dict[Path, Path] = {}
    for given in inputs:
        if not given.is_dir():
            images.setdefault(given, Path(given.name))
            continue
        found = list(_images_below(given, skip and skip.resolve()))
        if not found:
            raise InputError(f"{given}: no {', '.join(IMAGE_SUFFIXES)} files in this folder")
        for path in found:
            images.setdefault(path, path.relative_to(given))
    return images


def _images_below(folder: Path, skip: Path | None) -> Iterator[Path]:
    yield from list_images(folder)
    for child in sorted(folder.iterdir()):
        hidden = child.name.startswith(".")
        if child.is_dir() and not child.is_symlink() and not hidden and child.resolve() != skip:
            yield from _images_below(child, skip)


def names_a_file(output: str) -> bool:
    """Whether OUT is one image, as opposed to a folder."""
    path = Path(output)
    if not output:
        raise InputError("the output's name is empty")
    if output.endswith(("/", os.sep)) or path.is_dir() or not path.suffix[1:2].isalpha():
        return False
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        suffixes = ", ".join(IMAGE_SUFFIXES)
        raise InputError(f"{output}: end it in one of {suffixes}, or in / for a folder")
    return True


def suffix_of(format_name: str) -> str:
    suffix = "." + format_name.lower().removeprefix(".")
    if suffix not in IMAGE_SUFFIXES:
        raise unknown("format", format_name, [name[1:] for name in IMAGE_SUFFIXES])
    return suffix


def check_clashes(
    writes: Iterable[tuple[Path | None, Path]], inputs: Iterable[Path], overwrite: bool
) -> None:
    """Refuse (source, target) pairs that would destroy an input or each other's result."""
    protected = {_identity(path): path for path in inputs if path.exists()}
    sources: dict[object, Path | None] = {}
    for source, target in writes:
        identity = _identity(target)
        if identity in sources:
            raise InputError(f"{sources[identity]} and {source} would both be written to {target}")
        sources[identity] = source
        if identity not in protected:
            continue
        if source is None or _identity(source) != identity:
            raise InputError(f"{target} would replace the input {protected[identity]}")
        if not overwrite:
            raise InputError(f"{target} is the input itself; pass --overwrite to replace it")


def _identity(path: Path) -> object:
    """Equal for two names of one file, through links of either kind."""
    if not path.exists():
        return os.path.realpath(path)
    status = path.stat()
    return status.st_dev, status.st_ino


def check_free(target: Path, overwrite: bool) -> None:
    """Refuse a file that may not or cannot be written."""
    if target.is_dir():
        raise InputError(f"{target} is a folder")
    if not overwrite and os.path.lexists(target):
        raise InputError(f"{target} exists; pass --overwrite to replace it")
    check_writable(target.parent)


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be made or written in."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{nearest} is not writable")
