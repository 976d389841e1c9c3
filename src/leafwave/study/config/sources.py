"""From the config's image entries to named files."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from leafwave.errors import InputError, unknown
from leafwave.images.listing import FORMATS, IMAGE_SUFFIXES, codec_of, list_images
from leafwave.study.benchmark.datasets import DATASETS, PAPER_IMAGES, SET12_LENA, pinned_files
from leafwave.study.benchmark.entries import Crop, File, Source
from leafwave.study.config.schema import ImageEntry
from leafwave.study.engine.names import path_key
from leafwave.study.engine.staleness import code_hash, file_hash, files_under

_RETIRED = re.compile(r"(?<![a-z])lenn?a", re.I)


def image_file(path: Path, sha256: str | None = None) -> File:
    """A file that is still to be downloaded needs its `sha256`."""
    codec = codec_of(path)
    return File(str(path), sha256 or file_hash(path), code_hash(f"images.{codec}") if codec else "")


def free_images(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in list_images(folder)}


def find_sources(entry: ImageEntry, free: dict[str, Path], crop: Crop = "none") -> list[Source]:
    """The images at a built-in name, a file or a folder. `crop` serves if the entry has none."""
    path, builtin = Path(entry.path).expanduser(), builtin_name(entry.path, free)
    if builtin in PAPER_IMAGES:
        pinned, path = PAPER_IMAGES[builtin], Path("data", f"{builtin}.png")
        file = image_file(path, None if path.is_file() else pinned.sha256)
        sources = [Source(builtin, file, paper=builtin, fetched=str(path))]
        crop = pinned.crop if crop == "centre" else crop
    elif builtin in DATASETS:
        sources = _dataset(builtin)
    else:
        path = free.get(builtin or "", path)
        files = _files_at(path, [*PAPER_IMAGES, *free, *DATASETS])
        sources = [Source(_name_of(file), image_file(file)) for file in files]
    if entry.name and (builtin in DATASETS or path.is_dir()):
        raise InputError(f"{entry.path} has several images, named by their files; drop name")
    named = [replace(s, name=entry.name or s.name, crop=entry.crop or crop) for s in sources]
    return [replace(s, shown=entry.show and s.shown and not _is_lena(s)) for s in named]


def builtin_name(location: str, free: dict[str, Path]) -> str | None:
    """A file or folder of the same spelling hides a test set, and a name in another case."""
    if location in free or location in PAPER_IMAGES:
        return location
    lower = location.lower()
    is_known = lower in free or lower in PAPER_IMAGES or lower in DATASETS
    return lower if is_known and not Path(location).exists() else None


def find_pairs(noisy: str | Path, clean: str | Path) -> list[Source]:
    """Two files, or the files of two folders paired by name. Their suffixes may differ."""
    paths = [Path(location).expanduser() for location in (noisy, clean)]
    inputs, references = (_files_at(path, []) for path in paths)
    if all(path.is_file() for path in paths):
        return [Source(_name_of(paths[0]), image_file(paths[1]), image_file(paths[0]))]
    inputs_by_name, references_by_name = (
        by_key(Source(_name_of(file), image_file(file)) for file in files)
        for files in (inputs, references)
    )
    for key in sorted(inputs_by_name.keys() ^ references_by_name.keys()):
        lone = inputs_by_name.get(key) or references_by_name[key]
        other = paths[1] if key in inputs_by_name else paths[0]
        raise InputError(f"{lone.clean.path} has no file of the same name in {other}")
    pairs = [replace(s, noisy=inputs_by_name[key].clean) for key, s in references_by_name.items()]
    return [replace(pair, shown=not _is_lena(pair)) for pair in pairs]


def by_key(sources: Iterable[Source], known: dict[str, Source] | None = None) -> dict[str, Source]:
    """`known` and these, by the names of their folders under results/."""
    found = dict(known or {})
    # Some file systems ignore case, so names that differ only in case count as equal.
    folded = {key.lower(): source for key, source in found.items()}
    for source in sources:
        key, path = path_key(source.name), source.clean.path
        if twin := folded.get(key.lower()):
            raise InputError(
                f"{twin.clean.path} and {path} are both named {source.name!r}; drop one, "
                f"rename its file, or list it as {{path: {path}, name: another}}"
            )
        found[key] = folded[key.lower()] = source
    return dict(sorted(found.items()))


def is_pinned_copy(dataset: str, sources: Iterable[Source]) -> bool:
    hashes = [file.sha256 for s in sources for file in (s.clean, s.noisy) if file]
    return sorted(hashes) == sorted(pinned.sha256 for pinned in pinned_files(dataset))


def stored_copy(dataset: str, image: str) -> Source | None:
    """One pinned image of a set, if data/ has it under any name."""
    (pinned,) = (pin for pin in pinned_files(dataset) if pin.image == image)
    files = [f for f in files_under(Path("data", dataset)) if file_hash(f) == pinned.sha256]
    return Source(image, image_file(files[0])) if files else None


def _dataset(name: str) -> list[Source]:
    """The images in data/NAME/ if that is there, and otherwise those that will be downloaded."""
    folder, pins = Path("data", name), pinned_files(name)
    if folder.exists() and not DATASETS[name].paired:
        files = _files_at(folder / "clean" if (folder / "clean").is_dir() else folder, [])
        sources = [Source(_name_of(file), image_file(file)) for file in files]
    elif (folder / "noisy").exists():
        sources = find_pairs(folder / "noisy", folder / "clean")
    else:
        # Pairs that are laid out in some other way are known by their bytes.
        there = {file_hash(file): file for file in files_under(folder)}
        if folder.exists() and not all(pin.sha256 in there for pin in pins):
            raise InputError(f"{folder} should hold the folders noisy and clean, or be removed")
        files_of = {
            (pin.image, pin.role): image_file(there.get(pin.sha256, folder / pin.place), pin.sha256)
            for pin in pins
        }
        sources = [
            Source(image, file, files_of.get((image, "noisy")))
            for (image, role), file in files_of.items()
            if role == "clean"
        ]
    hidden = SET12_LENA if name == "set12" else None
    return [replace(s, fetched=str(folder), shown=s.name != hidden) for s in sources]


def _is_lena(source: Source) -> bool:
    """She is never displayed, under whatever name she is recognised."""
    copies = [pin.sha256 for pin in pinned_files("set12") if pin.image == SET12_LENA]
    named = _RETIRED.search(source.name) or _RETIRED.search(Path(source.clean.path).name)
    return bool(named) or source.clean.sha256 in (*copies, PAPER_IMAGES["lena"].sha256)


def _name_of(file: Path) -> str:
    """Text that any table can hold. A name that is not UTF-8 is taken as Latin-1."""
    stem = os.fsencode(file.stem)
    try:
        return stem.decode("utf-8")
    except UnicodeError:
        return stem.decode("latin-1")


def _files_at(path: Path, builtin: list[str]) -> list[Path]:
    suffixes = ", ".join(IMAGE_SUFFIXES)
    if path.is_dir():
        if files := list_images(path):
            return files
        raise InputError(f"the folder {path} holds no images ({suffixes})")
    if path.is_file():
        if path.suffix.lower() in FORMATS:
            return [path]
        raise InputError(f"{path} is not an image; use one of {suffixes}")
    if builtin and len(path.parts) == 1 and not path.suffix:
        raise unknown("folder or built-in image", str(path), builtin)
    raise InputError(f"no file or folder {path}; paths start from the folder of the Snakefile")
