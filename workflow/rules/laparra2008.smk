# Laparra et al. (2008): support vector regression in a steerable pyramid. Table 2's trials are in
# denoising.smk.

from leafwave.study.benchmark.datasets import SET12_HOUSE
from leafwave.study.config.sources import stored_copy
from leafwave.study.laparra2008.published import PAPER_METHODS, VARIANCES
from leafwave.study.laparra2008.variants import VARIANTS

CHAPTERS["laparra2008"] = story(
    "laparra2008",
    claims="results/laparra2008/claims.csv",
    evidence="results/illustrations/laparra2008/evidence.json",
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
VARIED_TRIALS = expand(
    "results/sensitivity/trials/{family}/{image}.json",
    family=sorted(set(map(family_of, COMPARED))),
    image=STUDY.experiment_images,
)


def varied_methods(wildcards):
    return [method for method in family_methods(wildcards.family) if method.name in COMPARED]


def varied_cases(wildcards):
    return [
        (variant.label, variant.other_crop, variant.applied_to(method))
        for variant in VARIANTS
        if variant.family in (wildcards.family, None)
        for method in varied_methods(wildcards)
    ]


def varying_megabytes(wildcards):
    """The SVM keeps a spectrum for each point of its grid, of at most 512x512 pixels."""
    points = len(LAPARRA.taus) * len(LAPARRA.widths) * len(LAPARRA.C) * (wildcards.family == "svm")
    size = megapixels(wildcards.image)
    return costs.trial_megabytes(1e6 * size, 1, 16 + 8 * STUDY.repeats) + 10 * points * min(
        size, 0.27
    )


# The SVM is slow, so the free images get one of the paper's noise levels, and any that is new.
MAIN_SIGMA = min(STUDY.sigmas, key=lambda sigma: abs(sigma - EXPERIMENTS.sigma))
NEW_SIGMAS = [s for s in STUDY.sigmas if all(abs(s**2 / v - 1) > 0.01 for v in VARIANCES)]
SURVEYED = {"svm": ["svm"], "rivals": [name for name in COMPARED if name != "svm"]}
HAS_DETAILS = {"svm", "gsm"} <= set(COMPARED)
BARBARA = [name for name, paper in PAPER_NAMES.items() if paper == "barbara"]


def survey_files(sigmas):
    return [
        f"results/trials/survey/{group}/{image}/{number_label(sigma)}.npz"
        for group, names in SURVEYED.items()
        if names and "svm" in COMPARED
        for image in STUDY.unlisted
        for sigma in sorted(set(sigmas))
    ]


def surveyed_methods(wildcards):
    return [under_protocol(name) for name in SURVEYED[wildcards.group]]


def toolbox_images(wildcards):
    """The paper's pinned images, and Set12's House if it is in data/."""
    found = {s.paper: s for s in STUDY.sources.values() if s.name in PAPER_NAMES and is_pinned(s)}
    house = stored_copy("set12", SET12_HOUSE)
    return found | ({"house": house} if house else {})


def example_methods(wildcards):
    return [under_protocol("hard"), quick_svm(wildcards), under_protocol("gsm")]


use rule job as denoise_example with:
    input:
        prepared=f"results/images/{STUDY.example}.npz",
    output:
        trial="results/illustrations/example.npz",
    log:
        log("denoise_example"),
    resources:
        **needs(
            lambda _: 40 * megapixels(STUDY.example),
            lambda _: costs.trial_megabytes(1e6 * megapixels(STUDY.example)),
        ),
    params:
        call("laparra2008.trials.survey_trials", sigma=20, methods=example_methods, seed=STUDY.seed),


use rule job as plot_overview with:
    input:
        noise=f"results/noise/{STUDY.example}.npz",
        trial="results/illustrations/example.npz",
    output:
        **figure("laparra2008/overview"),
    log:
        log("plot_overview"),
    resources:
        **needs(1, lambda _: (200 + 8 * STUDY.repeats) * megapixels(STUDY.example)),
    params:
        call(
            "laparra2008.figures.plot_overview",
            labels=lambda wildcards: labels(example_methods(wildcards)),
        ),


use rule job as tabulate_properties with:
    output:
        **tables("laparra2008/table1", "csv", "tex"),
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
        **figure("laparra2008/figure1", pictures_images=True),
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
        **tables(
            "laparra2008/table2",
            "tex",
            data=["results/laparra2008/table2.csv", "results/laparra2008/table2_means.csv"],
        ),
    log:
        log("format_scores"),
    params:
        call("laparra2008.tables.format_scores", labels=labels(STUDY.methods)),


use rule job as score_showcase with:
    input:
        prepared=prepared([STUDY.showcase]),
        trials=trial_files([STUDY.showcase], [EXPERIMENTS.sigma], METHOD_NAMES),
    output:
        table="results/illustrations/showcase.csv",
    log:
        log("score_showcase"),
    resources:
        **needs(1, lambda _: (80 + 48 * STUDY.repeats) * megapixels(STUDY.showcase)),
    params:
        call("laparra2008.details.score_details", methods=METHOD_NAMES, barbara=BARBARA),


use rule job as plot_comparison with:
    input:
        noise=SHOWCASE_NOISE,
        trials=trial_files([STUDY.showcase], [EXPERIMENTS.sigma], METHOD_NAMES),
        details="results/illustrations/showcase.csv",
    output:
        **figure(
            "laparra2008/figure3",
            data=["results/illustrations/showcase.csv"],
            pictures_images=True,
            describes_images=True,
        ),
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


use rule job as survey_trials with:
    input:
        prepared="results/images/{image}.npz",
    output:
        trial="results/trials/survey/{group}/{image}/{sigma}.npz",
    log:
        log("survey_trials", "group", "image", "sigma"),
    resources:
        **trial_needs(surveyed_methods, repeats=1),
    params:
        call("laparra2008.trials.survey_trials", methods=surveyed_methods, seed=STUDY.seed),


use rule job as collect_all_metrics with:
    input:
        parts=trial_files(STUDY.images, STUDY.sigmas, METHOD_NAMES)
        + survey_files([MAIN_SIGMA, *NEW_SIGMAS]),
    output:
        table="results/laparra2008/all_metrics.csv",
    log:
        log("collect_all_metrics"),
    params:
        call("benchmark.scores.collect_rows", methods=METHOD_NAMES),


use rule job as score_details with:
    input:
        prepared=prepared(STUDY.judged),
        trials=trial_files(STUDY.images, [MAIN_SIGMA], ["svm", "gsm"]) + survey_files([MAIN_SIGMA]),
    output:
        table=optional(HAS_DETAILS, "results/laparra2008/details.csv"),
    log:
        log("score_details"),
    resources:
        **needs(1, lambda _: (80 + 8 * STUDY.repeats) * max(map(megapixels, STUDY.images))),
    params:
        call("laparra2008.details.score_details", methods=["svm", "gsm"], barbara=BARBARA),


use rule job as measure_information with:
    input:
        prepared=prepared(STUDY.judged),
    output:
        table="results/laparra2008/information.csv",
    log:
        log("measure_information"),
    resources:
        **needs(0.1 * len(STUDY.judged), lambda _: 16 * max(map(megapixels, STUDY.images))),
    params:
        call("laparra2008.information.measure_information", seed=STUDY.seed),


use rule job as plot_information with:
    input:
        table="results/laparra2008/information.csv",
    output:
        **figure(
            "laparra2008/information", data=["results/laparra2008/information.csv"], findings=True
        ),
    log:
        log("plot_information"),
    params:
        call("laparra2008.figures.plot_information"),


use rule job as check_gsm with:
    input:
        lambda wildcards: fetched(*toolbox_images(wildcards).values()),
    output:
        table="results/laparra2008/gsm_check.csv",
    log:
        log("check_gsm"),
    params:
        call(
            "laparra2008.toolbox.check_gsm",
            sources=toolbox_images,
            gsm=lambda _: under_protocol("gsm"),
        ),


use rule job as judge_laparra2008 with:
    input:
        metrics="results/laparra2008/all_metrics.csv",
        details=["results/laparra2008/details.csv"] * HAS_DETAILS,
        information="results/laparra2008/information.csv",
    output:
        table=CHAPTERS["laparra2008"].claims,
        evidence=CHAPTERS["laparra2008"].evidence,
    log:
        log("judge_laparra2008"),
    params:
        call("laparra2008.claims.judge_paper", paper_names=PAPER_NAMES),


use rule job as vary_trials with:
    input:
        prepared="results/images/{image}.npz",
        noise="results/noise/{image}.npz",
    output:
        rows="results/sensitivity/trials/{family}/{image}.json",
    log:
        log("vary_trials", "family", "image"),
    resources:
        **needs(trial_needs(varied_methods, repeats=3)["cpu_s"], varying_megabytes),
    params:
        call(
            "laparra2008.trials.vary_trials",
            sigma=EXPERIMENTS.sigma,
            cases=varied_cases,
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
        fits="results/illustrations/patch.npz",
        check="results/laparra2008/gsm_check.csv",
    output:
        notes=CHAPTERS["laparra2008"].notes,
    log:
        log("note_laparra2008"),
    params:
        call(
            "laparra2008.notes.write_notes",
            settings=LAPARRA.model_dump(),
        ),
