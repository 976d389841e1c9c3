"""The cache of compiled kernels, on a toy package."""

import os
import subprocess
import sys

import pytest

KERNEL = """
from leafwave.kernels import kernel
from toy.middle import STEP, twice

@kernel()
def answer():
    return twice(10) + STEP
"""
MIDDLE = "from toy.inner import STEP, twice"
INNER = """
from leafwave.kernels import kernel
STEP = 1

@kernel(inline="always")
def twice(x):
    return 2 * x
"""


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "toy").mkdir()
    for name, text in {"__init__": "", "outer": KERNEL, "middle": MIDDLE, "inner": INNER}.items():
        (tmp_path / f"toy/{name}.py").write_text(text)
    return tmp_path / "toy"


def answer_and_cache_hits(toy, **variables):
    code = "from toy.outer import answer; print(answer(), len(answer.stats.cache_hits))"
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
    command = [sys.executable, "-B", "-c", code]
    return subprocess.check_output(command, cwd=toy.parent, env=environment, text=True).split()


def test_an_edit_to_an_inlined_module_reaches_the_cached_kernel(toy):
    assert answer_and_cache_hits(toy) == ["21", "0"]
    assert answer_and_cache_hits(toy) == ["21", "1"]
    (toy / "inner.py").write_text(INNER.replace("2 * x", "3 * x").replace("= 1", "= 2"))
    assert answer_and_cache_hits(toy) == ["32", "0"]


def test_kernels_run_where_no_cache_can_be_written(toy):
    # A file in a folder's place stops root too, which permissions do not.
    blocked = toy / "__pycache__"
    blocked.touch()
    nowhere = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    assert answer_and_cache_hits(toy, **nowhere) == ["21", "0"]
