"""Users' own denoisers, named as "file.py:function" or "module:function"."""

import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from leafwave.errors import InputError


def load_function(reference: str) -> Callable[..., Any]:
    """Modules are looked for in the working folder first."""
    module, _, name = reference.rpartition(":")
    if not module or not name:
        raise InputError(f'write {reference!r} as "file.py:function" or "module:function"')
    folder = Path.cwd()
    if module.endswith(".py"):
        if not Path(module).is_file():
            raise InputError(f"no file {module}; paths start from the folder of the Snakefile")
        folder, module = Path(module).resolve().parent, Path(module).stem
    sys.path.insert(0, str(folder))
    # Bytecode is trusted by size and whole seconds, which a quick edit can leave unchanged.
    was, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        loaded = import_module(module)
    except Exception as error:
        raise InputError(f"cannot import {module}: {type(error).__name__}: {error}") from None
    finally:
        sys.dont_write_bytecode = was
    if not callable(getattr(loaded, name, None)):
        raise InputError(f"{loaded.__file__} has no function {name!r}")
    return getattr(loaded, name)
