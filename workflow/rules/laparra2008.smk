# Laparra et al. (2008): support vector regression in a steerable pyramid. Table 2's trials are in
# denoising.smk.

from leafwave.study.laparra2008.published import PAPER_METHODS
from leafwave.study.laparra2008.variants import VARIANTS

CHAPTERS["laparra2008"] = Chapter(
    "Laparra et al. (2008)",
    claims="results/laparra2008/claims.csv",
    sensitivity="results/sensitivity/laparra2008.csv",
    notes="results/illustrations/laparra2008/notes.md",
)
SHOWCASE_NOISE = f"results/noise/{STUDY.showcase}.npz"
# Only the paper's crop of the paper's image is compared with its Table 2.
PAPER_NAMES = {
    source.name: source.paper
    for source in STUDY.sources.values()
    if source.paper and source.crop == PAPER_IMAGES[source.paper].crop
}
COMPARED = [name for name in PAPER_METHODS if name in METHOD_NAMES]
VARIED_TRIALS = [
    f"results/sensitivity/trials/{key}/{family}/{image}.json"
    for key, variant in VARIANTS.items()
    for family in sorted(set(map(family_of, COMPARED)))
    if variant.family in (family, None)
    for image in STUDY.experiment_images
]


def varied_methods(wildcards):
    changes = VARIANTS[wildcards.variant].options
    return [m.with_options(changes) for m in family_methods(wildcards.family) if m.name in COMPARED]


use rule job as tabulate_properties with:
    output:
        **tables("laparra2008/table1"),
    log:
        log("tabulate_properties"),
    params:
        call("laparra2008.tables.tabulate_properties"),


use rule job as fit_patch with:
    input:
        noise=SHOWCASE_NOISE,
    output:
        fits="results/illustrations/patch.npz",
    log:
        log("fit_patch"),
    resources:
        **needs(
            lambda _: 20 * megapixels(STUDY.showcase),
            lambda _: (400 + 8 * STUDY.repeats) * megapixels(STUDY.showcase),
        ),
    params:
        call("laparra2008.patch.fit_patch", sigma=EXPERIMENTS.sigma, options=LAPARRA.options("svm")),


use rule job as plot_patch with:
    input:
        fits="results/illustrations/patch.npz",
    output:
        **figure("laparra2008/figure1"),
    log:
        log("plot_patch"),
    params:
        call("laparra2008.figures.plot_patch"),


use rule job as plot_algorithm with:
    output:
        **figure("laparra2008/figure2"),
    log:
        log("plot_algorithm"),
    params:
        call("laparra2008.figures.plot_algorithm"),


use rule job as tabulate_scores with:
    input:
        metrics="results/metrics.csv",
    output:
        by_image="results/laparra2008/table2.csv",
        means="results/laparra2008/table2_means.csv",
    log:
        log("tabulate_scores"),
    params:
        call("laparra2008.scores.tabulate_scores", paper_names=PAPER_NAMES),


use rule job as format_scores with:
    input:
        by_image="results/laparra2008/table2.csv",
        means="results/laparra2008/table2_means.csv",
        prepared=prepared(STUDY.images),
    output:
        **tables("laparra2008/table2", "tex"),
    log:
        log("format_scores"),
    params:
        call("laparra2008.tables.format_scores", labels=labels(STUDY.methods)),


use rule job as plot_comparison with:
    input:
        noise=SHOWCASE_NOISE,
        trials=trial_files([STUDY.showcase], [EXPERIMENTS.sigma], METHOD_NAMES),
    output:
        **figure("laparra2008/figure3", describes_images=True),
    log:
        log("plot_comparison"),
    resources:
        **needs(
            1,
            lambda _: (120 + 48 * STUDY.repeats + 8 * len(METHOD_NAMES))
            * megapixels(STUDY.showcase),
        ),
    params:
        call(
            "laparra2008.figures.plot_comparison",
            sigma=EXPERIMENTS.sigma,
            labels=labels(STUDY.methods),
        ),


use rule job as judge_laparra2008 with:
    input:
        metrics="results/metrics.csv",
    output:
        table=CHAPTERS["laparra2008"].claims,
    log:
        log("judge_laparra2008"),
    params:
        call("laparra2008.claims.judge_paper", paper_names=PAPER_NAMES),


use rule job as vary_trial with:
    input:
        prepared="results/images/{image}.npz",
        noise="results/noise/{image}.npz",
    output:
        rows="results/sensitivity/trials/{variant}/{family}/{image}.json",
    log:
        log("vary_trial", "variant", "family", "image"),
    resources:
        **trial_needs(varied_methods, repeats=1),
    params:
        call(
            "laparra2008.trials.vary_trial",
            sigma=EXPERIMENTS.sigma,
            methods=varied_methods,
            variant=lambda wildcards: VARIANTS[wildcards.variant].label,
            other_crop=lambda wildcards: VARIANTS[wildcards.variant].other_crop,
        ),


use rule job as vary_laparra2008 with:
    input:
        trials=trial_files(STUDY.experiment_images, [EXPERIMENTS.sigma], COMPARED),
        varied=VARIED_TRIALS,
    output:
        table=optional(EXPERIMENTS.sensitivity, CHAPTERS["laparra2008"].sensitivity),
    log:
        log("vary_laparra2008"),
    params:
        call("laparra2008.sensitivity.judge_variants", methods=COMPARED, paper_names=PAPER_NAMES),


use rule job as note_laparra2008 with:
    input:
        metrics="results/metrics.csv",
        by_image="results/laparra2008/table2.csv",
        fits="results/illustrations/patch.npz",
    output:
        notes=CHAPTERS["laparra2008"].notes,
    log:
        log("note_laparra2008"),
    params:
        call(
            "laparra2008.notes.write_notes",
            labels=labels(STUDY.methods),
            settings=LAPARRA.model_dump(),
        ),
