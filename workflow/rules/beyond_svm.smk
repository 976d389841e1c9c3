# Past the second paper: what the SVR contributes, other noise, and quality against time.


rule ablate_svm:
    input:
        noise="results/noise/{image}.npz",
    output:
        rows="results/experiments/ablation/{image}.json",
    log:
        "results/logs/ablate_svm/{image}.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=job("study.ablation.ablate_svm"),
        sigma=EXPERIMENTS.sigma,
        options=LAPARRA.svm_options(),
    script:
        RUN_JOB


rule plot_svm_ablation:
    input:
        grids=expand("results/experiments/ablation/{image}.json", image=STUDY.experiment_images),
        trials=trial_files(STUDY.experiment_images, [EXPERIMENTS.sigma], ["gsm", "svm-wiener"]),
    output:
        **figure("beyond/svm_ablation"),
        table="results/beyond/svm_ablation.csv",
        findings="results/beyond/svm_ablation.txt",
    log:
        "results/logs/plot_svm_ablation.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.ablation.plot_svm_ablation"),
    script:
        RUN_JOB


rule try_noise:
    input:
        prepared="results/images/{image}.npz",
    output:
        rows="results/experiments/noise/{noise}/{image}.json",
    log:
        "results/logs/try_noise/{noise}/{image}.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=job("study.other_noise.try_noise", "denoisers.gsm", "denoisers.svm"),
        measured=lambda wildcards: STUDY.noises[wildcards.noise],
        sigma=EXPERIMENTS.sigma,
        seed=STUDY.seed,
        options=LAPARRA.svm_options(),
    script:
        RUN_JOB


rule plot_other_noise:
    input:
        results=expand(
            "results/experiments/noise/{noise}/{image}.json",
            noise=STUDY.noises,
            image=STUDY.experiment_images,
        ),
    output:
        **figure("beyond/other_noise"),
        table="results/beyond/other_noise.csv",
        findings="results/beyond/other_noise.txt",
    log:
        "results/logs/plot_other_noise.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.other_noise.plot_other_noise"),
    script:
        RUN_JOB


rule plot_quality_time:
    input:
        trials=trial_files(STUDY.experiment_images, [EXPERIMENTS.sigma], STUDY.timed_methods),
    output:
        **figure("beyond/quality_time"),
        findings="results/beyond/quality_time.txt",
    log:
        "results/logs/plot_quality_time.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.quality_time.plot_quality_time"),
    script:
        RUN_JOB
