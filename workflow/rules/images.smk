# Downloads, and the grey images and noise of the papers' experiments.

from leafwave.study.benchmark.datasets import DATASETS, PAPER_IMAGES


def missing(names, pattern):
    """What is already in data/ has no rule, so nothing can replace it."""
    return "|".join(name for name in names if not Path(pattern.format(name)).exists()) or "(?!)"


def is_pinned(source):
    return not source.paper or source.clean.sha256 == PAPER_IMAGES[source.paper].sha256


localrules:
    fetch_image,
    fetch_dataset,


use rule job as fetch_image with:
    output:
        file="data/{image}.png",
    log:
        log("fetch_image", "image"),
    wildcard_constraints:
        image=missing(PAPER_IMAGES, "data/{}.png"),
    params:
        call("benchmark.download.fetch_image"),


use rule job as fetch_dataset with:
    output:
        folder=directory("data/{dataset}"),
    log:
        log("fetch_dataset", "dataset"),
    wildcard_constraints:
        dataset=missing(DATASETS, "data/{}"),
    params:
        call("benchmark.download.fetch_dataset"),


use rule job as prepare_image with:
    input:
        lambda wildcards: fetched(STUDY.sources[wildcards.image]),
    output:
        prepared="results/images/{image}.npz",
    log:
        log("prepare_image", "image"),
    resources:
        **needs(0.1, lambda wildcards: costs.reading_megabytes(STUDY.sources[wildcards.image])),
    params:
        call(
            "benchmark.preparation.prepare_image",
            source=lambda wildcards: STUDY.sources[wildcards.image],
            pinned=lambda wildcards: is_pinned(STUDY.sources[wildcards.image]),
        ),


use rule job as draw_noise with:
    input:
        prepared="results/images/{image}.npz",
    output:
        noise="results/noise/{image}.npz",
    log:
        log("draw_noise", "image"),
    resources:
        **needs(0, lambda wildcards: (16 + 16 * STUDY.repeats) * megapixels(wildcards.image)),
    params:
        call("benchmark.copies.draw_noise", repeats=STUDY.repeats, seed=STUDY.seed),
