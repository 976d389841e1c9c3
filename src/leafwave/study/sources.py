"""From the config's image entries to named files."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leafwave.errors import InputError, unknown
from leafwave.images.listing import FORMATS, IMAGE_SUFFIXES, list_images
from leafwave.study.names import path_key
from leafwave.study.published import PAPER_IMAGES
from leafwave.study.staleness import file_hash

_RETIRED = re.compile(r"(?<![a-z])lenn?a", re.I)


@dataclass(frozen=True)
class Source:
    name: str
    path: Path
    sha256: str
    crop: str | list[int] = "centre"
    # Which of the papers' images this is, if any.
    paper: str | None = None

    @property
    def key(self) -> str:
        return path_key(self.name)

    @property
    def hidden(self) -> bool:
        """Lena is never displayed, under whatever name she is recognised."""
        named = _RETIRED.search(self.name) or _RETIRED.search(self.path.name)
        return bool(named) or self.sha256 == PAPER_IMAGES["lena"].sha256

    @property
    def fetched(self) -> list[str]:
        """The file, if a rule can download it."""
        return [str(self.path)] if self.paper else []

    def as_params(self) -> dict[str, Any]:
        pinned = PAPER_IMAGES.get(self.paper or "")
        return {
            "name": self.name,
            "path": str(self.path),
            "sha256": self.sha256,
            "crop": self.crop,
            # Only the paper's crop of the paper's image is compared with its Table 2.
            "paper": self.paper if pinned and self.crop == list(pinned.crop) else None,
            "unpinned": bool(pinned and pinned.sha256 != self.sha256),
        }


def free_images(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in list_images(folder)}


def find_sources(
    location: str, free: dict[str, Path], name: str | None = None, crop: Any = None
) -> list[Source]:
    """The images at a built-in name, a file or a folder."""
    path = Path(location).expanduser()
    builtin = location if location in free or location in PAPER_IMAGES else location.lower()
    if builtin == location or not path.exists():
        if builtin in PAPER_IMAGES:
            pinned, path = PAPER_IMAGES[builtin], Path("data", f"{builtin}.png")
            sha256 = file_hash(path) if path.is_file() else pinned.sha256
            return [Source(name or builtin, path, sha256, crop or list(pinned.crop), builtin)]
        path = free.get(builtin, path)
    files = _files_at(path, [*PAPER_IMAGES, *free])
    if name and path.is_dir():
        raise InputError(
            f"{location} is a folder, whose images are named by their files; drop name"
        )
    # Relative where possible, so that moving the project's folder reruns nothing.
    files = [f.relative_to(Path.cwd()) if f.is_relative_to(Path.cwd()) else f for f in files]
    return [Source(name or file.stem, file, file_hash(file), crop or "centre") for file in files]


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
    if len(path.parts) == 1 and not path.suffix:
        raise unknown("folder or built-in image", str(path), builtin)
    raise InputError(f"no file or folder {path}; paths start from the folder of the Snakefile")
