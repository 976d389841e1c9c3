# Past the first paper: its estimator's bias, and the true marginal of a wavelet coefficient.

CHAPTERS["beyond"] = story("beyond")


def beyond(name):
    return optional(EXPERIMENTS.beyond, f"results/beyond/{name}")


def marginal_methods(wildcards):
    return {
        "sdl": builtin("sdl"),
        "sdl-posterior, local=False": builtin("sdl-posterior").with_options({"local": False}),
        "sdl-posterior": builtin("sdl-posterior"),
        "bayesshrink": builtin("bayesshrink"),
    }


use rule job as measure_bias with:
    output:
        estimates=beyond("bias.csv"),
        causes=beyond("bias_causes.csv"),
    log:
        log("measure_bias"),
    resources:
        **needs(0.28 * GOUSSEAU.simulations * LEAF_MEGAPIXELS, 250 + 60 * LEAF_MEGAPIXELS),
    params:
        call(
            "beyond.bias.measure_bias",
            simulations=GOUSSEAU.simulations,
            size=GOUSSEAU.size,
            radii=GOUSSEAU.radii,
            cutoff=GOUSSEAU.cutoff,
            seed=STUDY.seed,
        ),


use rule job as plot_bias with:
    input:
        estimates="results/beyond/bias.csv",
        causes="results/beyond/bias_causes.csv",
    output:
        **figure(
            "beyond/bias",
            data=["results/beyond/bias.csv", "results/beyond/bias_causes.csv"],
            findings=True,
            shown=EXPERIMENTS.beyond,
        ),
    log:
        log("plot_bias"),
    params:
        call("beyond.bias_figure.plot_bias"),


# With the default config, this is the table that the package ships.
use rule job as tabulate_marginals with:
    output:
        table="results/beyond/marginals.npz",
    log:
        log("tabulate_marginals"),
    resources:
        **needs(0.125 * GOUSSEAU.simulations * LEAF_MEGAPIXELS),
    params:
        call(
            "beyond.marginals.tabulate_marginals",
            simulations=2 * GOUSSEAU.simulations,
            size=max(GOUSSEAU.size // 2, 64),
            seed=STUDY.seed,
        ),


use rule job as compare_marginals with:
    input:
        table="results/beyond/marginals.npz",
    output:
        laws="results/illustrations/marginals.npz",
        scores=beyond("marginals.csv"),
    log:
        log("compare_marginals"),
    resources:
        **needs(2, 100),
    params:
        call(
            "beyond.marginals.compare_marginals",
            photographs=list(STUDY.free.values()),
            methods=marginal_methods,
            seed=STUDY.seed,
        ),


use rule job as plot_marginals with:
    input:
        laws="results/illustrations/marginals.npz",
        scores="results/beyond/marginals.csv",
    output:
        **figure(
            "beyond/marginals",
            data=["results/beyond/marginals.csv"],
            findings=True,
            shown=EXPERIMENTS.beyond,
        ),
    log:
        log("plot_marginals"),
    params:
        call("beyond.marginals_figure.plot_marginals"),


# On request: the networks that the package ships as leaves/calibration.npz.
use rule job as calibrate_estimator with:
    output:
        networks="results/models/calibration.npz",
    log:
        log("calibrate_estimator"),
    resources:
        **needs(360, 300),
    params:
        call(
            "beyond.bias.calibrate_estimator",
            paper_scenes=1100,
            varied_scenes=2200,
            seed=STUDY.seed,
        ),
