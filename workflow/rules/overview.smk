# The page, the write-up, the targets, and what happens at the start of every run.

from filelock import FileLock, Timeout
from snakemake.exceptions import WorkflowError

from leafwave.study.overview import manifest, pruning

RUN_LOCK = FileLock(".snakemake/leafwave.lock", timeout=0)
ESTIMATES = expand("results/denoised/{image}", image=STUDY.displayed)
# Remade whenever the config changes. So there is then a run, even if no result needs one.
SETTINGS_STAMP = str(records.RECORDS / "settings")
RESULTS = [
    "results/index.html",
    "results/replication.md",
    "results/timings.csv",
    *ESTIMATES,
    *(file for chapter in CHAPTERS.values() for file in chapter.outputs),
    SETTINGS_STAMP,
]


report: str(PACKAGE / "study/overview/captions/workflow.rst")


onstart:
    try:
        RUN_LOCK.acquire()
    except Timeout:
        raise WorkflowError("Another run is using this folder; wait for it to end.") from None
    records.begin_run()
    if manifest.has_changed(STUDY):
        used = {str(file) for job in workflow.dag.jobs for file in job.output}
        pruning.remove_stale(STUDY.displayed, STUDY.benchmarks, SWITCHED_OFF, used)
    manifest.write_manifest(STUDY)
    seconds = [job.resources.get("cpu_s", 0) for job in workflow.dag.needrun_jobs()]
    if line := costs.forecast(sum(seconds), len(seconds)):
        print(line, file=sys.stderr, flush=True)


rule papers:
    """The papers' figures, tables and verdicts, without the further experiments."""
    input:
        [file for paper in PAPERS for file in paper.outputs],
        "results/claims.csv",
        SETTINGS_STAMP,


rule benchmarks:
    """The config's benchmarks, and nothing else."""
    input:
        CHAPTERS["benchmarks"].outputs,
        SETTINGS_STAMP,


rule note_settings:
    output:
        touch(SETTINGS_STAMP),
    localrule: True
    params:
        lambda _: manifest.digest(STUDY),


use rule job as build_page with:
    input:
        [
            file
            for chapter in CHAPTERS.values()
            for entry in chapter.exhibits
            for file in entry.files
        ],
        claims="results/claims.csv",
        metrics="results/metrics.csv",
        prepared=prepared(STUDY.images),
        estimates=ESTIMATES,
    output:
        page="results/index.html",
    log:
        log("build_page"),
    resources:
        **needs(
            1,
            lambda _: 500
            + 12
            * len(STUDY.sigmas)
            * (len(METHOD_NAMES) + 1)
            * max(map(megapixels, STUDY.images)),
        ),
    params:
        call(
            "overview.page.build_page",
            chapters=CHAPTERS,
            labels=labels(STUDY.methods),
            config=lambda _: STUDY.as_text(),
        ),


use rule job as write_replication with:
    input:
        [paper.notes for paper in PAPERS if paper.notes],
        [entry.findings for paper in PAPERS for entry in paper.exhibits if entry.findings],
        claims="results/claims.csv",
        metrics="results/metrics.csv",
        variants=["results/sensitivity/verdicts.csv"] * EXPERIMENTS.sensitivity,
    output:
        markdown="results/replication.md",
    log:
        log("write_replication"),
    params:
        call(
            "overview.writeup.write_replication",
            papers=PAPERS,
        ),


use rule job as plot_banner with:
    input:
        examples="results/simulations/examples.npz",
        noise="results/noise/camera.npz",
        trials=trial_files(["camera"], [20], ["sdl", "svm", "leafnet"]),
    output:
        figure=multiext("results/illustrations/banner", ".png", ".pdf"),
    log:
        log("plot_banner"),
    params:
        call(
            "overview.banner.plot_banner",
            labels=lambda _: labels(map(builtin, ["sdl", "svm", "leafnet"])),
        ),


rule update_docs:
    """For maintainers: copy the write-up of a default run, and the README's picture, to docs/."""
    input:
        "results/replication.md",
        "results/illustrations/banner.png",
    log:
        log("update_docs"),
    localrule: True
    shell:
        "cp {input:q} docs/ 2>{log:q}"
