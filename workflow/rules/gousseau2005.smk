# Gousseau and Roueff (2005): the scaling dead leaves prior.

LEAF_ENERGIES = expand(
    "results/simulations/alpha{alpha}.npz", alpha=map(number_label, GOUSSEAU.alphas)
)
SIMULATION_SIGMAS = sorted({*GOUSSEAU.simulation_sigmas, *STUDY.sigmas})


def swept_sigmas(wildcards):
    return GOUSSEAU.curve_sigmas if wildcards.sigma == "curve" else [float(wildcards.sigma)]


rule synthesize_leaves:
    """Keeps each image's wavelet energies, from which those at any noise level follow."""
    output:
        energies="results/simulations/alpha{alpha}.npz",
    log:
        "results/logs/synthesize_leaves/{alpha}.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.simulations.synthesize_leaves"),
        simulations=GOUSSEAU.simulations,
        side=GOUSSEAU.size,
        radii=GOUSSEAU.radii,
        seed=STUDY.seed,
    script:
        RUN_JOB


rule estimate_hyperparameters:
    input:
        energies=LEAF_ENERGIES,
    output:
        table="results/gousseau2005/simulations.csv",
    log:
        "results/logs/estimate_hyperparameters.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.simulations.estimate_hyperparameters"),
        sigmas=SIMULATION_SIGMAS,
        cutoff=GOUSSEAU.cutoff,
    script:
        RUN_JOB


rule survey_photographs:
    input:
        prepared=expand("results/images/{image}.npz", image=STUDY.surveyed),
    output:
        table="results/gousseau2005/photographs.csv",
    log:
        "results/logs/survey_photographs.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.photographs.survey_photographs"),
        cutoff=GOUSSEAU.cutoff,
    script:
        RUN_JOB


rule sweep_oracles:
    """One job for all of `curve_sigmas`, named curve, and one for each further sigma."""
    input:
        prepared="results/images/{image}.npz",
    output:
        rows="results/sweeps/{image}/{sigma}.json",
    log:
        "results/logs/sweep_oracles/{image}/{sigma}.log",
    threads: 1
    resources:
        mem_mb=800,
    params:
        job=job("study.curves.sweep_oracles"),
        sigmas=swept_sigmas,
        repeats=STUDY.repeats,
        seed=STUDY.seed,
        settings=GOUSSEAU.curve_settings(),
    script:
        RUN_JOB


rule collect_curves:
    input:
        sweeps=expand(
            "results/sweeps/{image}/{sigma}.json",
            image=STUDY.images,
            sigma=[
                "curve",
                *(number_label(s) for s in STUDY.sigmas if s not in GOUSSEAU.curve_sigmas),
            ],
        ),
    output:
        table="results/gousseau2005/curves.csv",
    log:
        "results/logs/collect_curves.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.collection.collect_curves"),
    script:
        RUN_JOB


rule draw_examples:
    output:
        examples="results/simulations/examples.npz",
    log:
        "results/logs/draw_examples.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.simulations.draw_examples"),
        seed=STUDY.seed,
    script:
        RUN_JOB


rule trace_contrast:
    input:
        prepared=f"results/images/{STUDY.contrast_image}.npz",
    output:
        trace="results/illustrations/contrast.npz",
    log:
        "results/logs/trace_contrast.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.photographs.trace_contrast"),
        seed=STUDY.seed,
        cutoff=GOUSSEAU.cutoff,
    script:
        RUN_JOB


rule denoise_photograph:
    input:
        [ancient(path) for path in STUDY.photograph.fetched],
    output:
        views="results/illustrations/photograph.npz",
        table="results/gousseau2005/flat_zones.csv",
    log:
        "results/logs/denoise_photograph.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=job("study.photographs.denoise_photograph"),
        source=lambda wildcards: STUDY.photograph.as_params(),
        repeats=STUDY.repeats,
        seed=STUDY.seed,
        levels=GOUSSEAU.levels,
        cutoff=GOUSSEAU.cutoff,
    script:
        RUN_JOB


rule plot_leaves:
    input:
        examples="results/simulations/examples.npz",
    output:
        **figure("gousseau2005/figure1"),
    log:
        "results/logs/plot_leaves.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.gousseau2005.plot_leaves"),
    script:
        RUN_JOB


rule plot_contrast:
    input:
        trace="results/illustrations/contrast.npz",
    output:
        **figure("gousseau2005/figure2"),
    log:
        "results/logs/plot_contrast.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.gousseau2005.plot_contrast"),
    script:
        RUN_JOB


rule plot_estimates:
    input:
        simulations="results/gousseau2005/simulations.csv",
    output:
        **figure("gousseau2005/figure3"),
    log:
        "results/logs/plot_estimates.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.gousseau2005.plot_estimates"),
    script:
        RUN_JOB


rule plot_curves:
    input:
        curves="results/gousseau2005/curves.csv",
    output:
        **figure("gousseau2005/figure4"),
    log:
        "results/logs/plot_curves.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=job("report.gousseau2005.plot_curves"),
    script:
        RUN_JOB


rule plot_photograph:
    input:
        views="results/illustrations/photograph.npz",
    output:
        **figure("gousseau2005/figure5"),
    log:
        "results/logs/plot_photograph.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=job("report.gousseau2005.plot_photograph"),
    script:
        RUN_JOB
