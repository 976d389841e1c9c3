# Laparra et al. (2008): support vector regression in a steerable pyramid.

SHOWCASE_NOISE = f"results/noise/{STUDY.showcase}.npz"
PREPARED = expand("results/images/{image}.npz", image=STUDY.images)


rule fit_patch:
    input:
        noise=SHOWCASE_NOISE,
    output:
        fits="results/illustrations/patch.npz",
    log:
        "results/logs/fit_patch.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("study.patch.fit_patch"),
        sigma=EXPERIMENTS.sigma,
        options=LAPARRA.svm_options(),
    script:
        RUN_JOB


rule plot_patch:
    input:
        fits="results/illustrations/patch.npz",
    output:
        **figure("laparra2008/figure1"),
    log:
        "results/logs/plot_patch.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.laparra2008.plot_patch"),
    script:
        RUN_JOB


rule plot_algorithm:
    output:
        **figure("laparra2008/figure2"),
    log:
        "results/logs/plot_algorithm.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.laparra2008.plot_algorithm"),
    script:
        RUN_JOB


rule plot_comparison:
    input:
        noise=SHOWCASE_NOISE,
        trials=trial_files([STUDY.showcase], [EXPERIMENTS.sigma], STUDY.methods),
    output:
        **figure("laparra2008/figure3"),
    log:
        "results/logs/plot_comparison.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.laparra2008.plot_comparison"),
        sigma=EXPERIMENTS.sigma,
        methods=STUDY.methods,
    script:
        RUN_JOB


rule tabulate_properties:
    output:
        markdown=reported("laparra2008/table1", "md"),
    log:
        "results/logs/tabulate_properties.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.tables.tabulate_properties"),
    script:
        RUN_JOB


rule tabulate_scores:
    input:
        metrics="results/metrics.csv",
        prepared=PREPARED,
    output:
        csv="results/laparra2008/table2.csv",
        markdown=reported("laparra2008/table2", "md"),
        latex="results/laparra2008/table2.tex",
    log:
        "results/logs/tabulate_scores.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.tables.tabulate_scores"),
    script:
        RUN_JOB
