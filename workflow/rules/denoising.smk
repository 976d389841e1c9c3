# Every method on the same noisy images. Each family of methods has its own jobs, and its own
# sources among their params, so editing one denoiser reruns no other.


rule search_svm:
    """The exhaustive SVM grid search."""
    input:
        noisy="results/noisy/{image}/{sigma}.npz",
    output:
        trial="results/trials/svm/{image}/{sigma}.npz",
        timing="results/trials/svm/{image}/{sigma}.seconds.json",
    log:
        "results/logs/search_svm/{image}/{sigma}.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=job("study.trials.denoise_family", "denoisers.svm"),
        options=STUDY.family_options("svm"),
    script:
        RUN_JOB


for family in [name for name in STUDY.families(CATALOG) if name != "svm"]:

    rule:
        name:
            f"denoise_{family}"
        input:
            noisy="results/noisy/{image}/{sigma}.npz",
        output:
            trial=f"results/trials/{family}/" + "{image}/{sigma}.npz",
            timing=f"results/trials/{family}/" + "{image}/{sigma}.seconds.json",
        log:
            f"results/logs/denoise_{family}/" + "{image}/{sigma}.log",
        threads: 1
        resources:
            mem_mb=1000,
        params:
            job=job("study.trials.denoise_family", f"denoisers.{family}"),
            options=STUDY.family_options(family),
        script:
            RUN_JOB


rule denoise_custom:
    """A function that the config names."""
    input:
        noisy="results/noisy/{image}/{sigma}.npz",
    output:
        trial="results/trials/custom/{method}/{image}/{sigma}.npz",
        timing="results/trials/custom/{method}/{image}/{sigma}.seconds.json",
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
        timings=trial_files(STUDY.images, STUDY.sigmas, STUDY.methods, "seconds.json"),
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
        noisy=expand("results/noisy/{{image}}/{sigma}.npz", sigma=map(number_label, STUDY.sigmas)),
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
        methods=STUDY.methods,
    script:
        RUN_JOB
