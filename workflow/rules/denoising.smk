# Every method on the same noisy images. Each family of methods has its own jobs, and its own
# sources among their params, so editing one denoiser reruns no other.


rule search_svm:
    """The exhaustive SVM grid search."""
    input:
        noise="results/noise/{image}.npz",
    output:
        trial="results/trials/svm/{image}/{sigma}.npz",
    log:
        "results/logs/search_svm/{image}/{sigma}.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=denoising_job("svm"),
        options=STUDY.family_options("svm"),
    script:
        RUN_JOB


for family in [name for name in STUDY.families(CATALOG) if name != "svm"]:

    rule:
        name:
            f"denoise_{family}"
        input:
            noise="results/noise/{image}.npz",
        output:
            trial=f"results/trials/{family}/" + "{image}/{sigma}.npz",
        log:
            f"results/logs/denoise_{family}/" + "{image}/{sigma}.log",
        threads: 1
        resources:
            mem_mb=1000,
        params:
            job=denoising_job(family),
            options=STUDY.family_options(family),
        script:
            RUN_JOB


rule denoise_custom:
    """A function that the config names."""
    input:
        noise="results/noise/{image}.npz",
    output:
        trial="results/trials/custom/{method}/{image}/{sigma}.npz",
    log:
        "results/logs/denoise_custom/{method}/{image}/{sigma}.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=job("study.trials.denoise_custom"),
        custom=lambda wildcards: STUDY.custom[wildcards.method],
    script:
        RUN_JOB


rule collect_metrics:
    input:
        trials=trial_files(STUDY.images, STUDY.sigmas, STUDY.methods),
    output:
        table="results/metrics.csv",
    log:
        "results/logs/collect_metrics.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.collection.collect_metrics"),
        methods=STUDY.methods,
    script:
        RUN_JOB


rule collect_timings:
    input:
        trials=trial_files(STUDY.images, STUDY.sigmas, STUDY.methods),
    output:
        table="results/timings.csv",
    log:
        "results/logs/collect_timings.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.collection.collect_timings"),
        methods=STUDY.methods,
    script:
        RUN_JOB


rule export_estimates:
    input:
        noise="results/noise/{image}.npz",
        trials=trial_files(["{image}"], STUDY.sigmas, STUDY.methods),
    output:
        folder=directory("results/denoised/{image}"),
    log:
        "results/logs/export_estimates/{image}.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.estimates.export_estimates"),
        sigmas=STUDY.sigmas,
        methods=STUDY.methods,
    script:
        RUN_JOB
