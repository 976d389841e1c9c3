"""One core budget, shared by every parallel loop."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_worker = threading.local()


def available() -> int:
    """Cores that this call may use. Snakemake grants them through OMP_NUM_THREADS."""
    if hasattr(_worker, "cores"):
        return _worker.cores
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    granted = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores or 1, int(granted))) if granted.isdigit() else cores or 1


def parallel_map(
    function: Callable[[Item], Outcome], items: Iterable[Item], most: int | None = None
) -> list[Outcome]:
    """`map` on at most `most` threads, in order. Nested calls divide the budget between them."""
    items = list(items)
    cores = available()
    workers = min(cores, len(items), most or cores)
    if workers <= 1:
        return [function(item) for item in items]

    def take_share() -> None:
        _worker.cores = cores // workers

    with ThreadPoolExecutor(workers, initializer=take_share) as pool:
        return list(pool.map(function, items))
