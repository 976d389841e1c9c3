# Gousseau and Roueff (2005): the scaling dead leaves prior.

CHAPTERS["gousseau2005"] = story(
    "gousseau2005",
    claims="results/gousseau2005/claims.csv",
    evidence="results/illustrations/gousseau2005/evidence.json",
    sensitivity="results/sensitivity/gousseau2005.csv",
    notes="results/illustrations/gousseau2005/notes.md",
)
GOUSSEAU = STUDY.config.gousseau2005
PHOTOGRAPH = checked(STUDY.pictured_image, "gousseau2005.photograph", GOUSSEAU.photograph)
LEAF_ENERGIES = [f"results/simulations/alpha{number_label(a)}.npz" for a in GOUSSEAU.alphas]
LEAF_MEGAPIXELS = GOUSSEAU.size**2 / 1e6
# The one image of this paper that we have.
LENA = [key for key in STUDY.images if STUDY.sources[key].paper == "lena"]
LENA_NAMES = [STUDY.sources[key].name for key in LENA]
VARIED_IMAGES = LENA or STUDY.experiment_images
FURTHER_SIGMAS = [number_label(s) for s in STUDY.sigmas if s not in GOUSSEAU.curve_sigmas]
SWEEPS = expand(
    "results/sweeps/{image}/{sigma}.json", image=STUDY.images, sigma=["curve", *FURTHER_SIGMAS]
)


def swept_sigmas(wildcards):
    if wildcards.sigma == "once":
        return sorted({*GOUSSEAU.curve_sigmas, *STUDY.sigmas})
    return GOUSSEAU.curve_sigmas if wildcards.sigma == "curve" else [float(wildcards.sigma)]


# Keeps each image's wavelet energies, from which those at any noise level follow.
use rule job as synthesize_leaves with:
    output:
        energies="results/simulations/alpha{alpha}.npz",
    log:
        log("synthesize_leaves", "alpha"),
    resources:
        **needs(0.065 * GOUSSEAU.simulations * LEAF_MEGAPIXELS, 60 * LEAF_MEGAPIXELS),
    params:
        call(
            "gousseau2005.simulations.synthesize_leaves",
            simulations=GOUSSEAU.simulations,
            side=GOUSSEAU.size,
            radii=GOUSSEAU.radii,
            seed=STUDY.seed,
        ),


use rule job as estimate_hyperparameters with:
    input:
        energies=LEAF_ENERGIES,
    output:
        table="results/gousseau2005/simulations.csv",
    log:
        log("estimate_hyperparameters"),
    params:
        call(
            "gousseau2005.simulations.estimate_hyperparameters",
            sigmas=sorted({*GOUSSEAU.simulation_sigmas, *STUDY.sigmas}),
            cutoff=GOUSSEAU.cutoff,
        ),


use rule job as survey_photographs with:
    input:
        prepared=prepared(STUDY.judged),
    output:
        table="results/gousseau2005/photographs.csv",
    log:
        log("survey_photographs"),
    params:
        call("gousseau2005.photographs.survey_photographs", cutoff=GOUSSEAU.cutoff),


# One job for all of `curve_sigmas`, named curve, and one for each further sigma. A free
# image that the config does not list has one job for them all, named once, with one repeat.
use rule job as sweep_oracles with:
    input:
        prepared="results/images/{image}.npz",
    output:
        rows="results/sweeps/{image}/{sigma}.json",
    log:
        log("sweep_oracles", "image", "sigma"),
    resources:
        **needs(1, 300),
    params:
        call(
            "gousseau2005.curves.sweep_oracles",
            sigmas=swept_sigmas,
            repeats=lambda wildcards: 1 if wildcards.sigma == "once" else STUDY.repeats,
            seed=STUDY.seed,
            protocol=GOUSSEAU.protocol,
        ),


use rule job as collect_curves with:
    input:
        parts=SWEEPS,
    output:
        table="results/gousseau2005/curves.csv",
    log:
        log("collect_curves"),
    params:
        call("benchmark.scores.collect_rows"),


use rule job as collect_all_curves with:
    input:
        parts=SWEEPS + expand("results/sweeps/{image}/once.json", image=STUDY.unlisted),
    output:
        table="results/gousseau2005/all_curves.csv",
    log:
        log("collect_all_curves"),
    params:
        call("benchmark.scores.collect_rows"),


use rule job as draw_examples with:
    output:
        examples="results/simulations/examples.npz",
    log:
        log("draw_examples"),
    params:
        call("gousseau2005.simulations.draw_examples", seed=STUDY.seed),


use rule job as trace_contrast with:
    input:
        prepared=f"results/images/{VARIED_IMAGES[0]}.npz",
    output:
        trace="results/illustrations/contrast.npz",
    log:
        log("trace_contrast"),
    params:
        call("gousseau2005.photographs.trace_contrast", seed=STUDY.seed, cutoff=GOUSSEAU.cutoff),


use rule job as denoise_photograph with:
    input:
        fetched(PHOTOGRAPH),
    output:
        views="results/illustrations/photograph.npz",
    log:
        log("denoise_photograph"),
    resources:
        **needs(2, lambda _: 500 + costs.reading_megabytes(PHOTOGRAPH)),
    params:
        call(
            "gousseau2005.flat_zones.denoise_photograph",
            source=PHOTOGRAPH,
            seed=STUDY.seed,
            protocol=GOUSSEAU.protocol,
        ),


use rule job as score_flat_zones with:
    input:
        prepared="results/images/{image}.npz",
    output:
        rows="results/experiments/flat_zones/{image}.json",
    log:
        log("score_flat_zones", "image"),
    resources:
        **needs(1, 200),
    params:
        call(
            "gousseau2005.flat_zones.score_flat_zones", seed=STUDY.seed, protocol=GOUSSEAU.protocol
        ),


use rule job as collect_flat_zones with:
    input:
        parts=expand("results/experiments/flat_zones/{image}.json", image=STUDY.judged),
    output:
        table="results/gousseau2005/flat_zones.csv",
    log:
        log("collect_flat_zones"),
    params:
        call("engine.store.gather_rows"),


use rule job as measure_steadiness with:
    input:
        prepared="results/images/{image}.npz",
    output:
        rows="results/experiments/steadiness/{image}.json",
    log:
        log("measure_steadiness", "image"),
    params:
        call("gousseau2005.steadiness.measure_steadiness", seed=STUDY.seed, cutoff=GOUSSEAU.cutoff),


use rule job as collect_steadiness with:
    input:
        parts=expand("results/experiments/steadiness/{image}.json", image=STUDY.judged),
    output:
        table="results/gousseau2005/steadiness.csv",
    log:
        log("collect_steadiness"),
    params:
        call("engine.store.gather_rows"),


use rule job as compare_regularity with:
    input:
        prepared=prepared(STUDY.judged),
    output:
        table="results/gousseau2005/regularity.csv",
    log:
        log("compare_regularity"),
    resources:
        **needs(5),
    params:
        call(
            "gousseau2005.regularity.compare_regularity",
            simulations=min(GOUSSEAU.simulations, 8),
            side=min(GOUSSEAU.size, 512),
            seed=STUDY.seed,
            cutoff=GOUSSEAU.cutoff,
        ),


use rule job as plot_leaves with:
    input:
        examples="results/simulations/examples.npz",
    output:
        **figure("gousseau2005/figure1"),
    log:
        log("plot_leaves"),
    params:
        call("gousseau2005.figures.plot_leaves"),


use rule job as plot_contrast with:
    input:
        trace="results/illustrations/contrast.npz",
    output:
        **figure("gousseau2005/figure2"),
    log:
        log("plot_contrast"),
    params:
        call("gousseau2005.figures.plot_contrast"),


use rule job as plot_estimates with:
    input:
        simulations="results/gousseau2005/simulations.csv",
    output:
        **figure("gousseau2005/figure3", data=["results/gousseau2005/simulations.csv"]),
    log:
        log("plot_estimates"),
    params:
        call("gousseau2005.figures.plot_estimates"),


use rule job as plot_curves with:
    input:
        curves="results/gousseau2005/curves.csv",
    output:
        **figure(
            "gousseau2005/figure4",
            data=["results/gousseau2005/curves.csv"],
            digest=True,
            describes_images=True,
        ),
    log:
        log("plot_curves"),
    resources:
        **needs(1, 500),
    params:
        call("gousseau2005.figures.plot_curves", papers_images=LENA_NAMES),


use rule job as plot_photograph with:
    input:
        views="results/illustrations/photograph.npz",
    output:
        **figure("gousseau2005/figure5", data=["results/gousseau2005/flat_zones.csv"]),
    log:
        log("plot_photograph"),
    resources:
        **needs(1, 500),
    params:
        call("gousseau2005.figures.plot_photograph"),


use rule job as plot_steadiness with:
    input:
        table="results/gousseau2005/steadiness.csv",
    output:
        **figure(
            "gousseau2005/steadiness", data=["results/gousseau2005/steadiness.csv"], findings=True
        ),
    log:
        log("plot_steadiness"),
    params:
        call("gousseau2005.remark_figures.plot_steadiness"),


use rule job as plot_regularity with:
    input:
        table="results/gousseau2005/regularity.csv",
    output:
        **figure(
            "gousseau2005/regularity",
            data=["results/gousseau2005/regularity.csv", "results/gousseau2005/photographs.csv"],
            findings=True,
        ),
    log:
        log("plot_regularity"),
    params:
        call("gousseau2005.remark_figures.plot_regularity"),


use rule job as judge_gousseau2005 with:
    input:
        simulations="results/gousseau2005/simulations.csv",
        photographs="results/gousseau2005/photographs.csv",
        curves="results/gousseau2005/all_curves.csv",
        flat_zones="results/gousseau2005/flat_zones.csv",
        steadiness="results/gousseau2005/steadiness.csv",
    output:
        table=CHAPTERS["gousseau2005"].claims,
        evidence=CHAPTERS["gousseau2005"].evidence,
    log:
        log("judge_gousseau2005"),
    params:
        call("gousseau2005.claims.judge_paper", papers_images=LENA_NAMES),


use rule job as vary_curves with:
    input:
        prepared="results/images/{image}.npz",
    output:
        rows="results/sensitivity/curves/{image}.json",
    log:
        log("vary_curves", "image"),
    resources:
        **needs(1.7 * len(GOUSSEAU.curve_sigmas), 500),
    params:
        call(
            "gousseau2005.curves.vary_curves",
            sigmas=GOUSSEAU.curve_sigmas,
            seed=STUDY.seed,
            variants=GOUSSEAU.protocol.variants(),
        ),


use rule job as vary_gousseau2005 with:
    input:
        energies=LEAF_ENERGIES,
        prepared=prepared(STUDY.judged),
        curves=expand("results/sensitivity/curves/{image}.json", image=VARIED_IMAGES),
    output:
        table=optional(EXPERIMENTS.sensitivity, CHAPTERS["gousseau2005"].sensitivity),
    log:
        log("vary_gousseau2005"),
    resources:
        **needs(5),
    params:
        call(
            "gousseau2005.sensitivity.judge_variants",
            sigmas=GOUSSEAU.simulation_sigmas,
            variants=GOUSSEAU.protocol.variants(),
            papers_images=LENA_NAMES,
        ),


use rule job as note_gousseau2005 with:
    output:
        notes=CHAPTERS["gousseau2005"].notes,
    log:
        log("note_gousseau2005"),
    params:
        call("gousseau2005.notes.write_notes", protocol=GOUSSEAU.protocol),
