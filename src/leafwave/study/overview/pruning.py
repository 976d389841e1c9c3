"""Leaving nothing stale among the results that people read."""

import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

_BENCHMARK_FILES = ("scores.csv", "summary.csv", "table.md", "table.tex", "plot.png", "plot.pdf")


def remove_stale(
    images: Collection[str],
    benchmarks: Collection[str],
    switched_off: Iterable[str],
    used: Collection[str],
) -> None:
    """Delete the pictures and tables of what the config no longer has, unless this run `used` them.

    Trials stay, so that putting it back costs little. So does any file of the user's own.
    """
    stale = [marker.parent for marker in Path("results/denoised").glob("*/.snakemake_timestamp")]
    stale = [folder for folder in stale if folder.name not in images]
    dropped = [f for f in Path("results/benchmarks").glob("*/") if f.name not in benchmarks]
    stale += [folder / name for folder in dropped for name in _BENCHMARK_FILES]
    stale += map(Path, switched_off)
    for path in stale:
        if str(path) not in used:
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for folder in dropped:
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
