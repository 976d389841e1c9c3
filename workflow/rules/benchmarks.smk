# Any methods on any images, with each method's own defaults.

import re

CHAPTERS["benchmarks"] = story("benchmark")
BENCHMARK = "results/benchmarks/{benchmark}"
BENCHMARK_TRIALS = "results/trials/benchmarks/{benchmark}"
BENCHMARK_VIEW = "results/illustrations/benchmarks/{benchmark}.json"
BENCHMARK_CAPTIONS = PACKAGE / "study/benchmark/captions"

for key, entry in STUDY.benchmarks.items():
    for kind, file, names in [
        ("table", BENCHMARK_VIEW, ["scores.csv", "summary.csv", "table.md", "table.tex"]),
        ("plot", f"{BENCHMARK}/plot.png", ["plot.png", "plot.pdf"]),
    ]:
        caption = f"Benchmark {entry.name}. " + (BENCHMARK_CAPTIONS / f"{kind}.rst").read_text(
            "utf-8"
        )
        outputs = [f"results/benchmarks/{key}/{name}" for name in names]
        data = [f"results/benchmarks/{key}/summary.csv"] * (kind == "plot")
        CHAPTERS["benchmarks"].exhibits.append(
            Exhibit(f"benchmarks/{key}/{kind}", caption, file.format(benchmark=key), outputs, data)
        )


def benchmark_of(wildcards):
    return STUDY.benchmarks[wildcards.benchmark]


def batch_of(wildcards):
    return benchmark_of(wildcards).batches[wildcards.method, wildcards.batch]


def batch_files(key):
    folder = BENCHMARK_TRIALS.format(benchmark=key)
    return [f"{folder}/{method}/{batch}.npz" for method, batch in STUDY.benchmarks[key].batches]


def reported(name):
    caption = str(BENCHMARK_CAPTIONS / f"{Path(name).stem}.rst")
    labels = {"name": "{benchmark}", "kind": Path(name).stem}
    return report(f"{BENCHMARK}/{name}", caption=caption, category="benchmarks", labels=labels)


wildcard_constraints:
    benchmark="|".join(map(re.escape, STUDY.benchmarks)) or "(?!)",
    method="[^/]+",


use rule job as run_benchmark with:
    input:
        lambda wildcards: fetched(*batch_of(wildcards).sources),
    output:
        trials=BENCHMARK_TRIALS + "/{method}/{batch}.npz",
    log:
        log("run_benchmark", "benchmark", "method", "batch"),
    resources:
        **needs(
            lambda wildcards: benchmark_of(wildcards).seconds(batch_of(wildcards)),
            lambda wildcards: benchmark_of(wildcards).megabytes(batch_of(wildcards)),
        ),
    params:
        call(
            "benchmark.batches.run_batch",
            method=lambda wildcards: batch_of(wildcards).method,
            sources=lambda wildcards: batch_of(wildcards).sources,
            sigmas=lambda wildcards: batch_of(wildcards).sigmas,
            colour=lambda wildcards: benchmark_of(wildcards).colour,
            repeats=lambda wildcards: benchmark_of(wildcards).repeats,
            seed=STUDY.seed,
        ),


use rule job as score_benchmark with:
    input:
        batches=lambda wildcards: batch_files(wildcards.benchmark),
    output:
        scores=f"{BENCHMARK}/scores.csv",
        summary=f"{BENCHMARK}/summary.csv",
        facts=f"{BENCHMARK_TRIALS}/facts.json",
    log:
        log("score_benchmark", "benchmark"),
    params:
        call(
            "benchmark.scores.score_benchmark",
            methods=lambda wildcards: list(labels(benchmark_of(wildcards).methods)),
        ),


use rule job as draw_benchmark with:
    input:
        scores=f"{BENCHMARK}/scores.csv",
        summary=f"{BENCHMARK}/summary.csv",
        facts=f"{BENCHMARK_TRIALS}/facts.json",
    output:
        tables=[reported("table.md"), f"{BENCHMARK}/table.tex", BENCHMARK_VIEW],
        figure=[reported("plot.png"), f"{BENCHMARK}/plot.pdf"],
    log:
        log("draw_benchmark", "benchmark"),
    params:
        call(
            "benchmark.figures.draw_benchmark",
            name=lambda wildcards: benchmark_of(wildcards).name,
            labels=lambda wildcards: labels(benchmark_of(wildcards).methods),
            credits=lambda wildcards: benchmark_of(wildcards).credits,
            whole_set=lambda wildcards: benchmark_of(wildcards).whole_set,
        ),
