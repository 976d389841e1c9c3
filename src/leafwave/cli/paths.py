"""Which files the command reads and writes, settled before any work."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from leafwave.cli.messages import note
from leafwave.errors import InputError, unknown
from leafwave.images.listing import IMAGE_SUFFIXES

_MOST_SUFFIXES_SHOWN = 6


@dataclass
class Skipped:
    """What a batch leaves out."""

    done: int = 0
    hidden: int = 0
    loops: int = 0
    other_suffixes: list[str] = field(default_factory=list)

    def tell(self) -> None:
        commonest = Counter(self.other_suffixes).most_common(_MOST_SUFFIXES_SHOWN)
        suffixes = ", ".join(suffix or "no suffix" for suffix, _ in commonest)
        counts = {
            "file(s) whose result exists (--overwrite replaces it)": self.done,
            f"file(s) of other types ({suffixes})": len(self.other_suffixes),
            "hidden file(s) or folder(s)": self.hidden,
            "link(s) to an enclosing folder": self.loops,
        }
        if parts := [f"{count} {what}" for what, count in counts.items() if count]:
            note(f"skipped {'; '.join(parts)}")


def find_images(
    inputs: Iterable[Path], skipped: Skipped, results: Path | None = None
) -> dict[Path, Path]:
    """Each image named or in a named folder, at any depth, with its path below that folder.

    The subfolder `results` is left out, so that earlier results do not become inputs.
    """

    def images_below(folder: Path, above: list[Path]) -> Iterator[Path]:
        above = [*above, folder.resolve()]
        for child in sorted(folder.iterdir(), key=lambda child: (child.is_dir(), child)):
            if child.name.startswith("."):
                skipped.hidden += 1
            elif not child.is_dir():
                if child.suffix.lower() in IMAGE_SUFFIXES:
                    yield child
                else:
                    skipped.other_suffixes.append(child.suffix.lower())
            elif any(parent.is_relative_to(child.resolve()) for parent in above):
                skipped.loops += 1
            elif not results or child.resolve() != results.resolve():
                yield from images_below(child, above)

    images: dict[Path, Path] = {}
    for given in inputs:
        if not given.is_dir():
            images.setdefault(given, Path(given.name))
            continue
        found = list(images_below(given, []))
        if not found:
            raise InputError(f"{given}: no {', '.join(IMAGE_SUFFIXES)} files in this folder")
        for path in found:
            images.setdefault(path, path.relative_to(given))
    return images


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
