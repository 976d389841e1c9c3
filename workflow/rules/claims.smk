# The verdicts, and how they move with each fitted setting.

from leafwave.study.variants import VARIANTS

EVIDENCE = {
    "simulations": "results/gousseau2005/simulations.csv",
    "photographs": "results/gousseau2005/photographs.csv",
    "curves": "results/gousseau2005/curves.csv",
    "flat_zones": "results/gousseau2005/flat_zones.csv",
}
# Table 2's families, and the variants under which each must run again.
VARIED_TRIALS = [
    f"results/sensitivity/trials/{variant}/{family}/{image}.json"
    for variant, changes in VARIANTS.items()
    for family in STUDY.families(STUDY.paper_methods)
    if changes.affects(family)
    for image in STUDY.experiment_images
]


rule judge_claims:
    input:
        **EVIDENCE,
        metrics="results/metrics.csv",
        prepared=PREPARED,
    output:
        table=report("results/claims.csv", caption=caption_file("claims"), category="verdicts"),
    log:
        "results/logs/judge_claims.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.verdicts.judge_claims"),
    script:
        RUN_JOB


rule vary_trial:
    input:
        prepared="results/images/{image}.npz",
        noise="results/noise/{image}.npz",
    output:
        rows="results/sensitivity/trials/{variant}/{family}/{image}.json",
    log:
        "results/logs/vary_trial/{variant}/{family}/{image}.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=job("study.sensitivity.vary_trial"),
        sources=lambda wildcards: denoising_job(wildcards.family),
        sigma=EXPERIMENTS.sigma,
        options=lambda wildcards: STUDY.family_options(wildcards.family),
    script:
        RUN_JOB


rule vary_curves:
    input:
        prepared="results/images/{image}.npz",
    output:
        rows="results/sensitivity/curves/{image}.json",
    log:
        "results/logs/vary_curves/{image}.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=job("study.sensitivity.vary_curves"),
        sigmas=GOUSSEAU.curve_sigmas,
        seed=STUDY.seed,
        settings=GOUSSEAU.curve_settings(),
    script:
        RUN_JOB


rule judge_variants:
    input:
        energies=LEAF_ENERGIES,
        prepared=expand("results/images/{image}.npz", image=STUDY.surveyed),
        curves=expand("results/sensitivity/curves/{image}.json", image=STUDY.experiment_images),
        trials=trial_files(STUDY.experiment_images, [EXPERIMENTS.sigma], STUDY.paper_methods),
        varied_trials=VARIED_TRIALS,
    output:
        table="results/sensitivity/verdicts.csv",
    log:
        "results/logs/judge_variants.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.sensitivity.judge_variants"),
        sigmas=GOUSSEAU.simulation_sigmas,
        cutoff=GOUSSEAU.cutoff,
        methods=STUDY.paper_methods,
    script:
        RUN_JOB


rule plot_sensitivity:
    input:
        verdicts="results/sensitivity/verdicts.csv",
    output:
        **figure("sensitivity/panel"),
    log:
        "results/logs/plot_sensitivity.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.sensitivity.plot_sensitivity"),
    script:
        RUN_JOB
