# The page and the write-up.

PAPER_EXHIBITS = [
    *(f"gousseau2005/figure{number}" for number in range(1, 6)),
    *(f"laparra2008/{name}" for name in ("table1", "figure1", "figure2", "table2", "figure3")),
]
BEYOND = ["bias", "marginals"]
if "svm" in STUDY.methods:
    BEYOND += ["svm_ablation", *["other_noise"] * bool(STUDY.noises)]
BEYOND += ["quality_time", "leafnet_ablation"]
EXHIBITS = [
    *["sensitivity/panel"] * EXPERIMENTS.sensitivity,
    *PAPER_EXHIBITS,
    *(f"beyond/{name}" for name in BEYOND if EXPERIMENTS.beyond),
]


rule build_page:
    input:
        exhibits=exhibit_files(EXHIBITS),
        captions=[caption_file(stem) for stem in EXHIBITS],
        claims="results/claims.csv",
        metrics="results/metrics.csv",
        scores="results/laparra2008/table2.csv",
        prepared=PREPARED,
        estimates=expand("results/denoised/{image}", image=STUDY.displayed),
    output:
        page="results/index.html",
    log:
        "results/logs/build_page.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=job("report.page.build_page"),
        config=lambda wildcards: STUDY.as_text(),
    script:
        RUN_JOB


rule write_replication:
    input:
        claims="results/claims.csv",
        metrics="results/metrics.csv",
        scores="results/laparra2008/table2.csv",
        fits="results/illustrations/patch.npz",
        verdicts=["results/sensitivity/verdicts.csv"] * EXPERIMENTS.sensitivity,
    output:
        markdown="results/replication.md",
    log:
        "results/logs/write_replication.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.replication.write_replication"),
    script:
        RUN_JOB


rule plot_banner:
    input:
        examples="results/simulations/examples.npz",
        noise="results/noise/camera.npz",
        trials=trial_files(["camera"], [20], ["sdl", "svm", "leafnet"]),
    output:
        png="results/illustrations/banner.png",
        pdf="results/illustrations/banner.pdf",
    log:
        "results/logs/plot_banner.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.banner.plot_banner"),
    script:
        RUN_JOB


rule update_docs:
    """For maintainers: copy the write-up of a default run, and the README's picture, to docs/."""
    input:
        "results/replication.md",
        "results/illustrations/banner.png",
    log:
        "results/logs/update_docs.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=100,
    shell:
        "cp {input:q} docs/ 2>{log:q}"
