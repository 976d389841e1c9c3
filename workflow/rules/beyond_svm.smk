# Past the second paper: what the SVR contributes, other noise, and quality against time.

WITH_SVM = EXPERIMENTS.beyond and "svm" in METHOD_NAMES
WITH_NOISES = WITH_SVM and bool(STUDY.noises)
# Whatever is slow or optional is timed only on request.
ON_REQUEST = {"bm3d"} if "svm" in METHOD_NAMES else {"bm3d", "svm", "svm-wiener"}
TIMED = [name for name in CATALOG if name not in ON_REQUEST] + METHOD_NAMES


def ablation_megabytes(wildcards):
    """Two untiled searches at once, each with a spectrum for every tau and C."""
    points = len(LAPARRA.taus) * len(LAPARRA.C)
    return 200 + (500 + 32 * points) * megapixels(wildcards.image)


use rule job as ablate_svm with:
    input:
        noise="results/noise/{image}.npz",
    output:
        rows="results/experiments/ablation/{image}.json",
    log:
        log("ablate_svm", "image"),
    resources:
        **needs(lambda wildcards: 250 * megapixels(wildcards.image), ablation_megabytes),
    params:
        call("ablation.ablate_svm", sigma=EXPERIMENTS.sigma, options=LAPARRA.options("svm")),


use rule job as collect_svm_ablation with:
    input:
        parts=expand("results/experiments/ablation/{image}.json", image=STUDY.experiment_images),
    output:
        table=optional(WITH_SVM, "results/beyond/svm_ablation.csv"),
    log:
        log("collect_svm_ablation"),
    params:
        call("engine.store.gather_rows"),


use rule job as plot_svm_ablation with:
    input:
        table="results/beyond/svm_ablation.csv",
        trials=trial_files(STUDY.experiment_images, [EXPERIMENTS.sigma], ["gsm", "svm-wiener"]),
    output:
        **figure(
            "beyond/svm_ablation",
            data=["results/beyond/svm_ablation.csv"],
            findings=True,
            shown=WITH_SVM,
        ),
    log:
        log("plot_svm_ablation"),
    params:
        call(
            "beyond.ablation_figure.plot_svm_ablation",
            labels=lambda _: labels(map(builtin, ["gsm", "svm-wiener"])),
        ),


use rule job as try_noise with:
    input:
        prepared="results/images/{image}.npz",
    output:
        rows="results/experiments/noise/{noise}/{image}.json",
    log:
        log("try_noise", "noise", "image"),
    resources:
        **needs(
            lambda wildcards: costs.trial_seconds(
                quick_svm(wildcards), 1e6 * megapixels(wildcards.image)
            ),
            lambda wildcards: costs.trial_megabytes(1e6 * megapixels(wildcards.image), kept=40),
        ),
    params:
        call(
            "beyond.other_noise.try_noise",
            label=lambda wildcards: STUDY.noises[wildcards.noise][0],
            measured=lambda wildcards: STUDY.noises[wildcards.noise][1],
            sigma=EXPERIMENTS.sigma,
            seed=STUDY.seed,
            gsm=lambda _: under_protocol("gsm"),
            svm=quick_svm,
        ),


use rule job as collect_other_noise with:
    input:
        parts=expand(
            "results/experiments/noise/{noise}/{image}.json",
            noise=STUDY.noises,
            image=STUDY.experiment_images,
        ),
    output:
        table=optional(WITH_NOISES, "results/beyond/other_noise.csv"),
    log:
        log("collect_other_noise"),
    params:
        call("engine.store.gather_rows"),


use rule job as plot_other_noise with:
    input:
        table="results/beyond/other_noise.csv",
    output:
        **figure(
            "beyond/other_noise",
            data=["results/beyond/other_noise.csv"],
            findings=True,
            shown=WITH_NOISES,
        ),
    log:
        log("plot_other_noise"),
    params:
        call("beyond.other_noise_figure.plot_other_noise"),


use rule job as plot_quality_time with:
    input:
        trials=trial_files(STUDY.experiment_images, [EXPERIMENTS.sigma], TIMED),
    output:
        **figure(
            "beyond/quality_time",
            data=["results/beyond/quality_time.csv"],
            findings=True,
            shown=EXPERIMENTS.beyond,
        ),
        table=beyond("quality_time.csv"),
    log:
        log("plot_quality_time"),
    params:
        call(
            "beyond.quality_time_figure.plot_quality_time",
            labels={name: CATALOG[name].label if name in CATALOG else name for name in TIMED},
            ours=[
                name for name, entry in CATALOG.items() if entry.module not in ("peers", "bm3d")
            ],
        ),
