# What every rule shares. A rule's `job` param names the function of src/leafwave that does its
# work; the rule's inputs, outputs, params and wildcards become that function's arguments.

import gc
import os
import sys
from pathlib import Path

from filelock import FileLock, Timeout
from snakemake.exceptions import WorkflowError

from leafwave.denoisers.catalog import CATALOG
from leafwave.errors import InputError
from leafwave.study.config import check_yaml
from leafwave.study.names import number_label
from leafwave.study.plan import Study
from leafwave.study.staleness import job


def checked(function, *arguments):
    try:
        return function(*arguments)
    except InputError as error:
        print(error, file=sys.stderr, flush=True)
        # Snakemake would dress an exception, even SystemExit, in a traceback.
        os._exit(1)


# Before Snakemake reads it, since its own message names no line.
checked(check_yaml, "config.yaml")


configfile: "config.yaml"


STUDY = checked(Study, config, Path(workflow.basedir) / "data/free", workflow.configfiles)

GOUSSEAU, LAPARRA, EXPERIMENTS = STUDY.gousseau2005, STUDY.laparra2008, STUDY.experiments
RUN_JOB = "../scripts/run_job.py"
CAPTIONS = Path(workflow.basedir) / "workflow/report"
RUN_LOCK = FileLock(".snakemake/leafwave.lock", timeout=0)

# Planning a large study makes millions of objects, and little garbage.
gc.set_threshold(200_000)
# Without bytecode, every job would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


wildcard_constraints:
    image="[^/]+",
    sigma="[^/]+",


onstart:
    try:
        RUN_LOCK.acquire()
    except Timeout:
        raise WorkflowError("Another run is using this folder; wait for it to end.") from None


def reported(stem, suffix):
    """An output that `snakemake --report` shows, with its caption from workflow/report."""
    section, name = stem.split("/")
    return report(
        f"results/{stem}.{suffix}",
        caption=caption_file(stem),
        category=section,
        labels={"name": name},
    )


def caption_file(stem):
    return str(CAPTIONS / f"{stem.replace('/', '_')}.rst")


def figure(stem):
    """The outputs `png` and `pdf` of a figure such as "gousseau2005/figure1"."""
    return {"png": reported(stem, "png"), "pdf": f"results/{stem}.pdf"}


def exhibit_files(stems):
    return [f"results/{stem}.{'md' if '/table' in stem else 'png'}" for stem in stems]


def denoising_job(family):
    return job("study.trials.denoise_family", *STUDY.family_modules(family))


def trial_files(images, sigmas, methods):
    return [
        f"results/trials/{family}/{image}/{number_label(sigma)}.npz"
        for family in STUDY.families(methods)
        for image in images
        for sigma in sigmas
    ]
