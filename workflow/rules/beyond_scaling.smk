# Past the first paper: its estimator's bias, and the true marginal of a wavelet coefficient.

from leafwave.study.sources import find_sources, free_images

FREE_PHOTOGRAPHS = free_images(Path(workflow.basedir) / "data/free")


def free_photographs(wildcards):
    """The bundled files, even where the config gives one of their names to another image."""
    return [
        find_sources(name, FREE_PHOTOGRAPHS)[0].as_params() for name in sorted(FREE_PHOTOGRAPHS)
    ]


rule measure_bias:
    output:
        estimates="results/beyond/bias.csv",
        causes="results/beyond/bias_causes.csv",
    log:
        "results/logs/measure_bias.log",
    threads: 1
    resources:
        mem_mb=800,
    params:
        job=job("study.beyond_scaling.measure_bias"),
        simulations=GOUSSEAU.simulations,
        size=GOUSSEAU.size,
        radii=GOUSSEAU.radii,
        cutoff=GOUSSEAU.cutoff,
        seed=STUDY.seed,
    script:
        RUN_JOB


rule plot_bias:
    input:
        estimates="results/beyond/bias.csv",
        causes="results/beyond/bias_causes.csv",
    output:
        **figure("beyond/bias"),
        findings="results/beyond/bias.txt",
    log:
        "results/logs/plot_bias.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.beyond_scaling.plot_bias"),
    script:
        RUN_JOB


rule tabulate_marginals:
    """With the default config, this is the table that the package ships."""
    output:
        table="results/beyond/marginals.npz",
    log:
        "results/logs/tabulate_marginals.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.beyond_scaling.tabulate_marginals"),
        simulations=2 * GOUSSEAU.simulations,
        size=max(GOUSSEAU.size // 2, 64),
        seed=STUDY.seed,
    script:
        RUN_JOB


rule compare_marginals:
    input:
        table="results/beyond/marginals.npz",
    output:
        laws="results/illustrations/marginals.npz",
        scores="results/beyond/marginals.csv",
    log:
        "results/logs/compare_marginals.log",
    threads: 1
    resources:
        mem_mb=600,
    params:
        job=job("study.beyond_scaling.compare_marginals", "denoisers.peers"),
        photographs=free_photographs,
        seed=STUDY.seed,
    script:
        RUN_JOB


rule plot_marginals:
    input:
        laws="results/illustrations/marginals.npz",
        scores="results/beyond/marginals.csv",
    output:
        **figure("beyond/marginals"),
        findings="results/beyond/marginals.txt",
    log:
        "results/logs/plot_marginals.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.beyond_scaling.plot_marginals"),
    script:
        RUN_JOB


rule calibrate_estimator:
    """On request: the networks that the package ships as leaves/calibration.npz."""
    output:
        networks="results/models/calibration.npz",
    log:
        "results/logs/calibrate_estimator.log",
    threads: 1
    resources:
        mem_mb=800,
    params:
        job=job("study.beyond_scaling.calibrate_estimator"),
        paper_scenes=1100,
        varied_scenes=2200,
        seed=STUDY.seed,
    script:
        RUN_JOB
