# The page, the write-up, the targets, and what happens at the start of every run.

from dataclasses import replace

from filelock import FileLock, Timeout
from snakemake.exceptions import WorkflowError

from leafwave.study.overview import manifest, pruning

RUN_LOCK = FileLock(".snakemake/leafwave.lock", timeout=0)
VIEWED = sorted(STUDY.displayed, key=lambda key: not STUDY.sources[key].paper)
ESTIMATES = expand("results/denoised/{image}", image=VIEWED)
VARIANT_VERDICTS = ["results/sensitivity/verdicts.csv"] * EXPERIMENTS.sensitivity
# Each benchmark, by the folder of its trials, with only the images that may be pictured.
PICTURED = {
    BENCHMARK_TRIALS.format(benchmark=key): replace(
        entry, sources=list(filter(STUDY.is_shown, entry.sources)), datasets={}
    )
    for key, entry in STUDY.benchmarks.items()
}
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
        [file for paper in PAPERS.values() for file in paper.outputs],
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


def viewer_megabytes(wildcards):
    """It scores one noisy image at a time, and denoises it with one method."""
    crops = [
        costs.trial_megabytes(1e6 * megapixels(key), kept=16 * STUDY.repeats)
        for key in STUDY.images
    ]
    benchmarks = STUDY.benchmarks.values()
    return max(crops + [b.megabytes(batch) for b in benchmarks for batch in b.batches.values()])


use rule job as gather_views with:
    input:
        fetched(*(source for entry in PICTURED.values() for source in entry.sources)),
        metrics="results/metrics.csv",
        noises=expand("results/noise/{image}.npz", image=VIEWED),
        estimates=ESTIMATES,
        batches=[file for key in STUDY.benchmarks for file in batch_files(key)],
    output:
        views="results/illustrations/views.json",
    log:
        log("gather_views"),
    resources:
        **needs(6, viewer_megabytes),
    params:
        call(
            "overview.views.gather_views",
            sigmas=STUDY.sigmas,
            labels=labels(STUDY.methods),
            guest=lambda _: under_protocol("sdl"),
            benchmarks=PICTURED,
            seed=STUDY.seed,
        ),


use rule job as build_page with:
    input:
        [file for chapter in CHAPTERS.values() for file in chapter.files],
        claims="results/claims.csv",
        variants=VARIANT_VERDICTS,
        views="results/illustrations/views.json",
        prepared=prepared(STUDY.images),
    output:
        page="results/index.html",
    log:
        log("build_page"),
    resources:
        **needs(3, 500),
    params:
        call("overview.page.build_page", chapters=CHAPTERS, config=lambda _: STUDY.as_text()),


use rule job as write_replication with:
    input:
        [file for paper in PAPERS.values() for file in paper.files],
        metrics="results/metrics.csv",
        variants=VARIANT_VERDICTS,
    output:
        markdown="results/replication.md",
    log:
        log("write_replication"),
    params:
        call(
            "overview.writeup.write_replication",
            papers=PAPERS,
            sensitivity=CHAPTERS["sensitivity"].idea,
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


# For maintainers: copy the write-up of a default run, and the docs' figures, to docs/.
use rule job as update_docs with:
    input:
        RESULTS,
        markdown="results/replication.md",
        banner="results/illustrations/banner.png",
    log:
        log("update_docs"),
    params:
        call("overview.writeup.update_docs"),
