# The learned denoiser. Training and ablating it are opt-in, and need the `train` extra.

TRAINING = STUDY.config.leafnet
NOISE_SAMPLE = TRAINING.noise_sample and checked(
    STUDY.image_file, "leafnet.noise_sample", TRAINING.noise_sample
)
OWN_ABLATION = Path("results/leafnet/ablation.csv")
ABLATION = OWN_ABLATION if OWN_ABLATION.exists() else PACKAGE / "denoisers/weights/ablation.csv"


# Train one of leafnet's networks, or fine-tune it for `leafnet: noise_sample`. A stopped run resumes.
use rule job as train_leafnet with:
    output:
        model="results/leafnet/model.onnx",
        record="results/leafnet/recipe.json",
    log:
        log("train_leafnet"),
    threads: 2
    resources:
        **needs(
            sum(each.cpu_seconds for each in TRAINING.rounds),
            max(each.megabytes for each in TRAINING.rounds),
        ),
        runtime=180,
    params:
        call(
            "leafnet.training.train_leafnet",
            # Not outputs, which Snakemake would delete when the job is stopped.
            checkpoints="results/leafnet",
            network=TRAINING.network,
            seed=TRAINING.seed,
            rounds=TRAINING.rounds,
            noise_sample=NOISE_SAMPLE or None,
        ),


# Measure again the table that ships with the weights.
use rule job as ablate_leafnet with:
    output:
        table=str(OWN_ABLATION),
    log:
        log("ablate_leafnet"),
    threads: 2
    resources:
        **needs(1.2 * TRAINING.ablation_steps, 1500),
        runtime=60,
    params:
        call(
            "leafnet.ablation.ablate_leafnet",
            photographs=list(STUDY.free.values()),
            seed=TRAINING.seed,
            steps=TRAINING.ablation_steps,
        ),


# The table comes as text. As an input, it would have the default run train networks to renew it.
use rule job as plot_leafnet_ablation with:
    output:
        **figure(
            "beyond/leafnet_ablation",
            data=["results/beyond/leafnet_ablation.csv"],
            findings=True,
            shown=EXPERIMENTS.beyond,
            folder="leafnet",
        ),
        table=beyond("leafnet_ablation.csv"),
    log:
        log("plot_leafnet_ablation"),
    params:
        call(
            "leafnet.figures.plot_leafnet_ablation",
            csv=ABLATION.read_text("utf-8"),
            shipped=ABLATION != OWN_ABLATION,
        ),
