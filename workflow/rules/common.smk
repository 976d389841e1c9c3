# What every rule shares. Each is `use rule job as NAME`, and its one param is a `call` of the
# function in src/leafwave/study that does its work. The rule's named inputs and outputs, and the
# call's settings, become that function's arguments.

import gc
import math
import os
import sys
from pathlib import Path

from leafwave.errors import InputError
from leafwave.report.contents import Chapter, Exhibit
from leafwave.study import PACKAGE, PROJECT
from leafwave.study.benchmark import costs
from leafwave.study.config.loading import read_config
from leafwave.study.config.methods import builtin, in_order, labels
from leafwave.study.config.plan import Study
from leafwave.study.engine import records
from leafwave.study.engine.calls import call
from leafwave.study.engine.names import number_label, path_key

# Planning a large study makes millions of objects, and little garbage.
gc.set_threshold(200_000)
# Without bytecode, every job would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def checked(function, *arguments):
    try:
        return function(*arguments)
    except InputError as error:
        print(error, file=sys.stderr, flush=True)
        # Snakemake would dress an exception, even SystemExit, in a traceback.
        os._exit(1)


def plan_study():
    """Snakemake's own reading of the config changes some values, so this reads it again."""
    given = workflow.config_settings
    own = [] if given.configfiles and not Path("config.yaml").exists() else ["config.yaml"]
    config.update(read_config([*own, *given.configfiles], given.config_args or []))
    free = Path(workflow.basedir, "data/free")
    return Study(config, free if free.is_dir() else PROJECT / "data/free")


STUDY = checked(plan_study)
EXPERIMENTS = STUDY.experiments
records.link_records()
RUN_JOB = records.dated_script(PROJECT / "workflow/scripts/run_job.py")


wildcard_constraints:
    image="[^/]+",
    sigma="[^/]+",


def needs(seconds=1, megabytes=0):
    """A job's resources, from what it takes beyond starting. Either may depend on the wildcards."""

    def plus(start, amount):
        if callable(amount):
            return lambda wildcards: math.ceil(start + amount(wildcards))
        return math.ceil(start + amount)

    return {"cpu_s": plus(0.5, seconds), "mem_mb": plus(500, megabytes)}


rule job:
    """What the other rules inherit. It makes nothing itself."""
    threads: 1
    resources:
        **needs(),
    script:
        RUN_JOB


def log(rule, *wildcards):
    return "/".join(["results/logs", rule, *(f"{{{name}}}" for name in wildcards)]) + ".log"


def megapixels(image):
    """Of an image's crop."""
    return costs.crop_pixels(STUDY.sources[image]) / 1e6


def fetched(*sources):
    """Their hashes are in the call, so new bytes rerun a job and a new mtime does not."""
    return [ancient(path) for path in sorted({source.fetched for source in sources} - {None})]


def prepared(images):
    return [f"results/images/{image}.npz" for image in images]


# The page shows the chapters in the order that the rules declare them.
CHAPTERS = {}
# The files of exhibits that the config leaves out.
SWITCHED_OFF = []


def story(folder, **files):
    """The chapter that the story.yaml of a folder in src/leafwave/study tells."""
    return Chapter.read(PACKAGE / f"study/{folder}/story.yaml", **files)


def exhibit(stem, file, outputs, shown=True, folder=None, **details):
    """Puts `file` on the page, and the first of `outputs` in `snakemake --report`.

    The caption of "gousseau2005/figure1" is captions/figure1.rst in the `folder` of that name.
    """
    chapter, name = stem.split("/")
    caption = PACKAGE / f"study/{folder or chapter}/captions/{name}.rst"
    entry = Exhibit(stem, caption.read_text("utf-8"), file, outputs, **details)
    if shown:
        CHAPTERS[chapter].exhibits.append(entry)
    else:
        SWITCHED_OFF.extend(filter(None, [*outputs, file, entry.findings]))
    first = report(outputs[0], caption=str(caption), category=chapter, labels={"name": name})
    return [first, *outputs[1:]]


def figure(stem, findings=False, digest=False, **details):
    """The output `figure`, a PNG and a PDF. It may come with `findings`, a few sentences, and with a
    `digest`, a shorter figure for the page.
    """
    files = [f"results/{stem}.png", f"results/{stem}.pdf"]
    text = {"findings": f"results/{stem}.txt"} if findings else {}
    short = {"digest": f"results/illustrations/{stem}.png"} if digest else {}
    shown = short.get("digest", files[0])
    return {"figure": exhibit(stem, shown, files, **text, **details), **text, **short}


def tables(stem, *suffixes, **details):
    """The output `tables`: Markdown, these other formats, and JSON for the page."""
    files = [f"results/{stem}.{suffix}" for suffix in ("md", *suffixes)]
    files.append(f"results/illustrations/{stem}.json")
    return {"tables": exhibit(stem, files[-1], files, **details)}


def optional(shown, path):
    """An output that belongs to an exhibit, and goes when that is switched off."""
    SWITCHED_OFF.extend([] if shown else [path])
    return path
