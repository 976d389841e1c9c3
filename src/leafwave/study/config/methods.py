"""From the config's method entries to methods, each with the hash of all that it runs."""

import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from leafwave.denoisers.catalog import CATALOG, find_method
from leafwave.errors import InputError
from leafwave.study import PACKAGE
from leafwave.study.benchmark.entries import Method, Options
from leafwave.study.benchmark.functions import load_function
from leafwave.study.config.schema import MethodEntry
from leafwave.study.engine.names import path_key
from leafwave.study.engine.staleness import (
    code_hash,
    combined_hash,
    dependencies,
    file_hash,
    files_under,
    imported_names,
)

# The name of the input's picture, beside the methods'.
_RESERVED = "noisy"
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()


def builtin(name: str) -> Method:
    entry = CATALOG[name]
    behaviour = repr(replace(entry, label="", summary=""))
    code = combined_hash([code_hash(f"denoisers.{entry.module}"), behaviour])
    return Method(name, name, None, {}, code, entry.label)


def labels(methods: Iterable[Method]) -> dict[str, str]:
    return {method.name: method.label for method in methods}


class Methods:
    """The methods that the config defines, and the users' files that they depend on."""

    def __init__(self) -> None:
        self.own: dict[str, Method] = {}
        self.files: set[Path] = set()

    def find(self, entry: MethodEntry) -> Method:
        if entry.function:
            name = entry.name or entry.function.rpartition(":")[2]
            files, uses_package = _function_files(entry.function)
            code = [builtin(used).code for used in CATALOG if uses_package]
            return self._define(
                Method(name, None, entry.function, entry.options, "", name), files, code
            )
        base = entry.method or entry.name or ""
        if base in self.own and not entry.method:
            if entry.options:
                raise InputError(f"{base!r} is already defined; other options need another name")
            return self.own[base]
        find_method(base)
        name = entry.name or base
        if name == base and not entry.options:
            return builtin(base)
        if name == base:  # which would pass for the method as it is documented
            name += f" ({', '.join(f'{key}={value}' for key, value in entry.options.items())})"
        _try_options(base, entry.options)
        return self._define(
            Method(name, base, None, entry.options, "", name), set(), [builtin(base).code]
        )

    def _define(self, method: Method, files: set[Path], code: list[str]) -> Method:
        files = files | set(_named_files(method.options))
        self.files |= files
        # By name too, so that two files which swap their contents count as changed.
        hashes = [f"{file.name} {file_hash(file)}" for file in files]
        options = dict(sorted(method.options.items()))
        method = replace(method, options=options, code=combined_hash(code + hashes))
        if method.name.lower() == _RESERVED:
            raise InputError(f"{method.name!r} names the noisy input; give this one another name")
        key = path_key(method.name).lower()
        twins = [own for name, own in self.own.items() if path_key(name).lower() == key]
        if method.name in CATALOG or any(twin != method for twin in twins):
            raise InputError(f"two methods are named {method.name!r}; give this one another name")
        return self.own.setdefault(method.name, method)


def in_order(methods: Iterable[Method]) -> list[Method]:
    """The catalog's in its order, then the others by name."""
    by_name = {method.name: method for method in methods}
    names = [name for name in CATALOG if name in by_name] + sorted(by_name.keys() - CATALOG.keys())
    return [by_name[name] for name in names]


def _try_options(method: str, options: Options) -> None:
    """A tiny trial, so that a wrong option stops the run before it starts."""
    import numpy as np

    from leafwave.api import restore

    for key in options.keys() & {"image", "method", "sigma"}:
        raise InputError(f"the study gives a method its {key}; drop that option")
    try:
        restore(np.random.default_rng(0).normal(128, 20, (16, 16)), method, 20, **options)
    except TypeError as error:
        raise InputError(f"an option of {method} has the wrong type ({error})") from None


def _named_files(value: object) -> Iterator[Path]:
    """The files that options name, at any depth, or that lie in a folder which they name."""
    if isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _named_files(item)
    elif isinstance(value, str):
        path = Path(value).expanduser() if value.startswith("~/") else Path(value)
        if "\0" not in value and not Path("results").absolute().is_relative_to(path.resolve()):
            yield from files_under(path)


def _function_files(reference: str) -> tuple[set[Path], bool]:
    """A function's files, and whether they import this package.

    Importing it shows the modules that it finds in any way, and their source shows those that it
    imports later. It is then forgotten, since another function's modules may have the same names.
    """
    before, path, writes = set(sys.modules), list(sys.path), sys.dont_write_bytecode
    try:
        function = load_function(reference)
        homes = [reference.rpartition(":")[0], getattr(function, "__module__", "")]
        starts = [file for name in homes if (file := _file_of(name))]
        starts += [file for name in sys.modules.keys() - before if (file := _own_file_of(name))]
        roots = {Path(folder).absolute() for folder in sys.path if _is_own(Path(folder))}
    finally:
        for name in [name for name in sys.modules.keys() - before if _own_file_of(name)]:
            del sys.modules[name]
        sys.path[:], sys.dont_write_bytecode = path, writes
    found = dependencies(starts, tuple(sorted(root for root in roots if root.is_dir())))
    files = {file for file in found if not file.is_relative_to(PACKAGE)}
    imports = {name for file in files if file.suffix == ".py" for name in imported_names(file)}
    return files, any(name.partition(".")[0] == PACKAGE.name for name in imports)


def _file_of(module: str) -> Path | None:
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return Path(file).resolve() if file and Path(file).is_file() else None


def _own_file_of(module: str) -> Path | None:
    file = _file_of(module)
    return file if file and _is_own(file) else None


def _is_own(path: Path) -> bool:
    """Neither installed, nor part of this package."""
    path = path.resolve()
    is_installed = bool({"site-packages", "dist-packages"} & set(path.parts))
    return not (is_installed or any(map(path.is_relative_to, (PACKAGE, _STANDARD_LIBRARY))))
