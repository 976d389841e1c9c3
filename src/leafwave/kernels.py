"""The decorator of every compiled kernel: numba's `njit`, with a cache that can be trusted."""

import ast
import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit(**options)`, without the GIL, and cached on disk wherever a folder can be written."""

    def compiled(function: Callable[..., Any]) -> Any:
        # numba notices edits to the kernel's own file alone, and names its cache after the kernel.
        function.__qualname__ += f"_{_imports_digest(function.__module__)}"
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # the package and the home folder are both read-only
            return njit(nogil=True, **options)(function)

    return compiled


@cache
def _imports_digest(module: str) -> str:
    """A hash of the modules of its package that `module` imports, and so may inline."""
    package = module.partition(".")[0]
    names, digest = [module], hashlib.sha256()
    for name in names:
        source = Path(str(sys.modules[name].__file__)).read_bytes()
        digest.update(source if name != module else b"")
        names += [
            imported
            for imported in dict.fromkeys(_imported_names(source))
            if imported.startswith(f"{package}.") and imported in sys.modules.keys() - names
        ]
    return digest.hexdigest()[:8]


def _imported_names(source: bytes) -> list[str]:
    names = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            names += [f"{statement.module}"]
            names += [f"{statement.module}.{alias.name}" for alias in statement.names]
    return names
