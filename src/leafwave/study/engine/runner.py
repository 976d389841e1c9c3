"""Calls the function that a rule names, with the rule's files and settings as its arguments."""

import gc
import inspect
import logging
import os
import resource
import shutil
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from leafwave.errors import InputError
from leafwave.study.engine.records import DRAFTS, is_superseded

logger = logging.getLogger("leafwave")

_WATCH_SECONDS = 1
_PEAK_UNITS_A_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e3


def run_job(snakemake: Any) -> None:
    # Most of a short job is importing, and collecting what that made: as it goes, and at exit.
    gc.set_threshold(50_000)
    _end_if_superseded()
    threading.Thread(target=_watch, daemon=True).start()
    logging.basicConfig(filename=snakemake.log[0], filemode="w", format="%(asctime)s %(message)s")
    logging.captureWarnings(True)
    logger.setLevel(logging.INFO)
    logger.info("%s %s", snakemake.params[0]["function"], dict(snakemake.wildcards))
    DRAFTS.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(dir=DRAFTS, ignore_cleanup_errors=True) as folder:
            # Downloads are pinned by checksum, and put themselves in place.
            results = [path for path in snakemake.output if path.startswith("results/")]
            drafts = {path: str(Path(folder, path)) for path in results}
            for draft in drafts.values():
                Path(draft).parent.mkdir(parents=True, exist_ok=True)
            _call(snakemake, drafts)
            _end_if_superseded()
            for path, draft in drafts.items():
                shutil.move(draft, path)
    except InputError as error:
        logger.error("%s", error)
        sys.exit(f"leafwave: {error}")
    except Exception:
        logger.exception("failed")
        raise
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _PEAK_UNITS_A_MEGABYTE
    logger.info("done in %.1f CPU seconds, with at most %.0f MB", time.process_time(), peak)
    gc.freeze()


def _call(snakemake: Any, drafts: dict[str, str]) -> None:
    """Every named file and setting must be an argument. Wildcards are passed where wanted."""
    call = snakemake.params[0]
    module, _, name = call["function"].rpartition(".")
    function = getattr(import_module(f"leafwave.study.{module}"), name)
    outputs = {
        key: drafts.get(paths, paths) if isinstance(paths, str) else [drafts[p] for p in paths]
        for key, paths in snakemake.output.items()
    }
    wanted = inspect.signature(function).parameters
    wildcards = {
        key: wanted[key].annotation(text)
        for key, text in snakemake.wildcards.items()
        if key in wanted and key not in call["arguments"]
    }
    function(**snakemake.input, **outputs, **call["arguments"], **wildcards)


def _watch() -> None:
    while True:
        time.sleep(_WATCH_SECONDS)
        _end_if_superseded()


def _end_if_superseded() -> None:
    """A job whose Snakemake was killed must not write over the next run's results."""
    if is_superseded():
        with suppress(OSError):  # its terminal may have gone too
            os.write(2, b"leafwave: this job stops, since a newer run has begun\n")
        os._exit(1)
