# The learned denoiser. Training and ablating it are opt-in, and need the `train` extra.

from leafwave.study.sources import free_images
from leafwave.study.staleness import PACKAGE, file_hash

TRAINING = STUDY.leafnet
NOISE_SAMPLES = [Path(TRAINING.noise_sample).expanduser()] if TRAINING.noise_sample else []


rule train_leafnet:
    """Train leafnet, or fine-tune it for `leafnet: noise_sample`. A stopped run resumes."""
    input:
        [ancient(path) for path in NOISE_SAMPLES],
    output:
        model="results/leafnet/model.onnx",
        record="results/leafnet/recipe.json",
    log:
        "results/logs/train_leafnet.log",
    threads: 2
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        job=job("study.learning.train_leafnet"),
        # Not an output, which Snakemake would delete when the job is stopped.
        checkpoint=lambda wildcards, output: str(Path(output.model).with_name("checkpoint.pt")),
        seed=TRAINING.seed,
        steps=TRAINING.fine_tune_steps if TRAINING.noise_sample else TRAINING.steps,
        images=TRAINING.images,
        learning_rate=TRAINING.learning_rate,
        noise_sample=lambda wildcards: str(NOISE_SAMPLES[0]) if NOISE_SAMPLES else None,
        noise_sample_hash=lambda wildcards: [
            file_hash(path) for path in NOISE_SAMPLES if path.is_file()
        ],
    script:
        RUN_JOB


rule ablate_leafnet:
    """Measure again the table that ships with the weights."""
    input:
        photographs=list(free_images(Path(workflow.basedir) / "data/free").values()),
    output:
        table="results/leafnet/ablation.csv",
    log:
        "results/logs/ablate_leafnet.log",
    threads: 2
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        job=job("study.learning.ablate_leafnet"),
        seed=TRAINING.seed,
        steps=TRAINING.ablation_steps,
    script:
        RUN_JOB


rule plot_leafnet_ablation:
    input:
        table=PACKAGE / "denoisers/weights/ablation.csv",
    output:
        **figure("beyond/leafnet_ablation"),
        findings="results/beyond/leafnet_ablation.txt",
    log:
        "results/logs/plot_leafnet_ablation.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=job("report.leafnet.plot_leafnet_ablation"),
    script:
        RUN_JOB
