"""Loading users' own denoisers, named as "file.py:function" or "module:function"."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from leafwave.errors import InputError


def load_function(reference: str) -> Callable[..., Any]:
    """Imports are looked for beside the file, and then in the working folder."""
    module, _, name = reference.rpartition(":")
    if not module or not name:
        raise InputError(f'write {reference!r} as "file.py:function" or "module:function"')
    file = Path(module).expanduser()
    if module.endswith(".py") and not file.is_file():
        raise InputError(f"no file {module}; paths start from the folder of the Snakefile")
    sys.path.insert(0, str(Path.cwd()))
    # Bytecode is trusted by size and whole seconds, which a quick edit can leave unchanged.
    sys.dont_write_bytecode = True
    try:
        loaded = _run_file(file.resolve()) if module.endswith(".py") else import_module(module)
    except Exception as error:
        raise InputError(f"cannot import {module}: {type(error).__name__}: {error}") from None
    if not callable(getattr(loaded, name, None)):
        raise InputError(f"{loaded.__file__} has no function {name!r}")
    return getattr(loaded, name)


def _run_file(file: Path) -> ModuleType:
    sys.path.insert(0, str(file.parent))
    name = f"own_{file.stem}" if file.stem in sys.modules else file.stem
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
