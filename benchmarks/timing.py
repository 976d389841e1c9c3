"""What the sections share."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from leafwave.study.benchmark.images import read_grey

ROOT = Path(__file__).parents[1]
SIGMA = 20.0
Row = dict[str, str]


def photograph(name: str = "camera.png") -> np.ndarray:
    return read_grey(str(ROOT / "data/free" / name))[0]


def add_noise(clean: np.ndarray, sigma: float = SIGMA) -> np.ndarray:
    return clean + np.random.default_rng(0).normal(0, sigma, clean.shape)


def timed(function: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """Median CPU seconds and the last result. With repeats, one call first warms the caches."""
    seconds = []
    for _ in range(repeats + (repeats > 1)):
        started = time.process_time()
        result = function()
        seconds.append(time.process_time() - started)
    return float(np.median(seconds[-repeats:])), result


def process_seconds(folder: str | Path, *arguments: str, **environment: str) -> float:
    """The CPU time of Python with these arguments, and of all that it starts."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command, variables = [sys.executable, *arguments], os.environ | environment
    subprocess.run(command, cwd=folder, env=variables, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def duration(seconds: float) -> str:
    if seconds >= 100:
        return f"{seconds:,.0f} s"
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def comparison(work: str, ours: float, peer: str, theirs: float, check: str) -> Row:
    ratio = theirs / ours
    return {
        "Work": work,
        "leafwave": duration(ours),
        "Peer": f"{peer}: {duration(theirs)}",
        "Ratio": f"{ratio:,.{int(ratio < 10)}f}x",
        "Agreement": check,
    }


def require(agrees: bool, description: str) -> str:
    """A fast wrong answer is no result."""
    if not agrees:
        raise SystemExit(f"the answers disagree: {description}")
    return description
