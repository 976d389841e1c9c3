# From files to clean grey images, and their noise.


localrules:
    fetch_image,


rule fetch_image:
    output:
        file="data/{image}.png",
    log:
        "results/logs/fetch_image/{image}.log",
    # A file that is already there has no rule, so nothing can replace it.
    wildcard_constraints:
        image="|".join(STUDY.downloads) or "(?!)",
    threads: 1
    resources:
        mem_mb=300,
    params:
        job=job("study.download.fetch_image"),
    script:
        RUN_JOB


rule prepare_image:
    """The file's hash is in `source`, so new bytes rerun this and a new mtime does not."""
    input:
        lambda wildcards: [ancient(path) for path in STUDY.sources[wildcards.image].fetched],
    output:
        prepared="results/images/{image}.npz",
    log:
        "results/logs/prepare_image/{image}.log",
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=job("study.preparation.prepare_image"),
        source=lambda wildcards: STUDY.sources[wildcards.image].as_params(),
    script:
        RUN_JOB


rule draw_noise:
    """One field of unit variance for each repeat. Every sigma and every method scales the same."""
    input:
        prepared="results/images/{image}.npz",
    output:
        noise="results/noise/{image}.npz",
    log:
        "results/logs/draw_noise/{image}.log",
    threads: 1
    resources:
        mem_mb=300,
    params:
        job=job("study.preparation.draw_noise"),
        repeats=STUDY.repeats,
        seed=STUDY.seed,
    script:
        RUN_JOB
