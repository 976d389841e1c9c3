# Table 2's trials: every method on the same noisy images, under the second paper's protocol. Each
# family of methods has its own jobs and hashes its own code, so editing one reruns no other.

from functools import cache

from leafwave.denoisers.catalog import CATALOG

LAPARRA = STUDY.config.laparra2008
METHOD_NAMES = [method.name for method in STUDY.methods]


def family_of(name):
    """A method's folder under results/trials."""
    return CATALOG[name].family if name in CATALOG else f"custom/{path_key(name)}"


# The methods of a family run together, since they are cheap.
FAMILIES = {}
for name in CATALOG:
    FAMILIES.setdefault(family_of(name), []).append(name)
OWN_METHODS = {
    path_key(m.name): LAPARRA.protocol(m) for m in STUDY.methods if m.name not in CATALOG
}


def under_protocol(name):
    return LAPARRA.protocol(builtin(name))


def quick_svm(wildcards):
    """Without the exhaustive search, for figures on which no claim rests."""
    return under_protocol("svm").with_options({"exhaustive": False})


@cache
def family_methods(family):
    return [under_protocol(name) for name in FAMILIES[family]]


def trial_files(images, sigmas, names):
    return [
        f"results/trials/{family}/{image}/{number_label(sigma)}.npz"
        for family in sorted(set(map(family_of, names)))
        for image in images
        for sigma in sigmas
    ]


def trial_needs(methods, repeats=STUDY.repeats):
    """The resources of a job that runs `methods(wildcards)` on its image."""

    def seconds(wildcards):
        pixels = 1e6 * megapixels(wildcards.image)
        return repeats * sum(costs.trial_seconds(method, pixels) for method in methods(wildcards))

    def megabytes(wildcards):
        kept = 8 * STUDY.repeats + 4 * repeats * len(methods(wildcards))
        return costs.trial_megabytes(1e6 * megapixels(wildcards.image), 1, kept)

    return needs(seconds, megabytes)


for family in FAMILIES:
    name = "search_svm" if family == "svm" else f"denoise_{family}"

    rule:
        name:
            name
        input:
            noise="results/noise/{image}.npz",
        output:
            trial=f"results/trials/{family}/" + "{image}/{sigma}.npz",
        log:
            log(name, "image", "sigma"),
        resources:
            **trial_needs(lambda _, family=family: family_methods(family)),
        params:
            call(
                "laparra2008.trials.run_trials",
                methods=lambda _, family=family: family_methods(family),
            ),
        script:
            RUN_JOB


# A user's function, or a built-in method with options.
use rule job as denoise_custom with:
    input:
        noise="results/noise/{image}.npz",
    output:
        trial="results/trials/custom/{method}/{image}/{sigma}.npz",
    log:
        log("denoise_custom", "method", "image", "sigma"),
    resources:
        **trial_needs(lambda wildcards: [OWN_METHODS[wildcards.method]]),
    params:
        call(
            "laparra2008.trials.run_trials",
            methods=lambda wildcards: [OWN_METHODS[wildcards.method]],
        ),


use rule job as collect_metrics with:
    input:
        parts=trial_files(STUDY.images, STUDY.sigmas, METHOD_NAMES),
    output:
        table="results/metrics.csv",
    log:
        log("collect_metrics"),
    params:
        call("benchmark.scores.collect_rows", methods=METHOD_NAMES),


use rule job as collect_timings with:
    input:
        trials=trial_files(STUDY.images, STUDY.sigmas, METHOD_NAMES),
    output:
        table="results/timings.csv",
    log:
        log("collect_timings"),
    params:
        call("laparra2008.scores.collect_timings", methods=METHOD_NAMES),


use rule job as export_estimates with:
    input:
        noise="results/noise/{image}.npz",
        trials=trial_files(["{image}"], STUDY.sigmas, METHOD_NAMES),
    output:
        folder=directory("results/denoised/{image}"),
    log:
        log("export_estimates", "image"),
    resources:
        **needs(1, lambda wildcards: (40 + 56 * STUDY.repeats) * megapixels(wildcards.image)),
    params:
        call("overview.estimates.export_estimates", sigmas=STUDY.sigmas, methods=METHOD_NAMES),
