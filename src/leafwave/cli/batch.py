"""Working through many files: one progress bar, and one line for each that fails."""

import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from leafwave.cli.messages import complain, describe, note, printable, say

Advance = Callable[[float], None]


def run_batch(paths: Sequence[Path], work: Callable[[Path, Advance], list[str]]) -> int:
    """Call `work(path, advance)` on each path, print the lines it returns, and give an exit status.

    `advance` takes the share of that path's work that is done.
    """
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeElapsedColumn,
    )

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        disable=not sys.stderr.isatty(),
    )
    task = bar.add_task("", total=len(paths))

    def advance(done: int, share: float) -> None:
        bar.update(task, completed=done + share)

    failures = 0
    for done, path in enumerate(paths):
        count = f"{done + 1}/{len(paths)} " if len(paths) > 1 else ""
        bar.update(task, completed=done, description=count + printable(path.name)[-30:])
        try:
            with warnings.catch_warnings(record=True) as caught, bar:
                warnings.simplefilter("always", UserWarning)
                lines = work(path, partial(advance, done))
        except Exception as error:  # whatever one file does, the others still get their turn
            failures += 1
            complain(_about(path, describe(error)))
            continue
        for line in lines:
            say(line)
        for remark in dict.fromkeys(str(warning.message) for warning in caught):
            note(_about(path, remark))
    if failures and len(paths) > 1:
        complain(f"{failures} of {len(paths)} files failed")
    return 1 if failures else 0


def _about(path: Path, message: str) -> str:
    return message if message.startswith(str(path)) else f"{path}: {message}"
