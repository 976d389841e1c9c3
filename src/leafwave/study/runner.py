"""Calls the function that a rule names, with the rule's files and settings as its arguments."""

import inspect
import logging
import sys
import time
from importlib import import_module
from typing import Any

from leafwave.errors import InputError

logger = logging.getLogger("leafwave")


def run_job(snakemake: Any) -> None:
    """Wildcards are converted to their argument's type. What the function lacks is left out."""
    logging.basicConfig(filename=snakemake.log[0], filemode="w", format="%(asctime)s %(message)s")
    logging.captureWarnings(True)
    logger.setLevel(logging.INFO)
    name, _ = snakemake.params.job.split("@")
    logger.info("%s %s", name, dict(snakemake.wildcards))
    started = time.process_time()
    try:
        module, _, attribute = name.rpartition(".")
        function = getattr(import_module(f"leafwave.{module}"), attribute)
        given = {**snakemake.input, **snakemake.output, **snakemake.params}
        for key, parameter in inspect.signature(function).parameters.items():
            if key in snakemake.wildcards.keys():  # noqa: SIM118 (a list with names)
                given[key] = parameter.annotation(snakemake.wildcards[key])
        function(**{k: v for k, v in given.items() if k in inspect.signature(function).parameters})
    except InputError as error:
        logger.error("%s", error)
        sys.exit(f"leafwave: {error}")
    except Exception:
        logger.exception("failed")
        raise
    logger.info("done in %.1f CPU seconds", time.process_time() - started)
