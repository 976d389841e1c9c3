"""results/manifest.json: what a run was made from."""

import json
import platform
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import leafwave
from leafwave.study import PACKAGE, PROJECT
from leafwave.study.benchmark.entries import File, Source
from leafwave.study.engine.staleness import combined_hash, file_hash, files_under

if TYPE_CHECKING:
    from leafwave.study.config.plan import Study

MANIFEST = Path("results/manifest.json")
FORMAT = 2
_FITTED_SUFFIXES = (".onnx", ".npz")


def inputs_of(study: "Study") -> dict[str, object]:
    """All that the user controls."""
    benchmarks = {b.name: _images(b.sources) for b in study.benchmarks.values()}
    return {
        "config": study.settings(),
        "images": _images(study.sources.values()),
        "benchmark_images": benchmarks,
        "other_images": {name: _file(file) for name, file in study.other_files.items()},
        "user_files": {_short(file): file_hash(file) for file in sorted(study.defined.files)},
    }


def digest(study: "Study") -> str:
    return combined_hash([json.dumps(inputs_of(study))])


def write_manifest(study: "Study") -> None:
    files = files_under(PACKAGE)
    weights = [file for file in files if file.suffix in _FITTED_SUFFIXES]
    manifest = {
        "format": FORMAT,
        "versions": versions(),
        "platform": platform.platform(),
        "commit": commit(),
        "source_hash": combined_hash(
            file_hash(file)
            for file in [*files, *files_under(PROJECT / "workflow/rules")]
            if file.suffix in (".py", ".smk")
        ),
        "weights": {str(file.relative_to(PACKAGE)): file_hash(file) for file in weights},
    }
    MANIFEST.write_text(json.dumps(manifest | inputs_of(study), indent=2) + "\n")


def has_changed(study: "Study") -> bool:
    """Whether the last run had another config."""
    try:
        last = json.loads(MANIFEST.read_bytes())
    except (OSError, ValueError):
        return True
    return any(last.get(key) != value for key, value in inputs_of(study).items())


def versions() -> dict[str, str]:
    """Of Python, this package, and each package that it requires and is installed."""
    found = {"Python": platform.python_version(), "leafwave": leafwave.__version__}
    for requirement in metadata.requires("leafwave") or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        if not re.search("extra == .dev", requirement):
            with suppress(metadata.PackageNotFoundError):
                found[name] = metadata.version(name)
    return found


def commit() -> str:
    """The commit of the project in the working folder."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return "none: this folder is not a git checkout"


def _images(sources: Iterable[Source]) -> dict[str, object]:
    return {
        source.name: _file(source.clean) | ({"noisy": _file(source.noisy)} if source.noisy else {})
        for source in sources
    }


def _file(file: File) -> dict[str, object]:
    return {"path": _short(Path(file.path)), "sha256": file.sha256}


def _short(path: Path) -> str:
    """From the study's folder where possible, so that a copy has the same manifest."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
