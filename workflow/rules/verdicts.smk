# Every paper's verdicts, and how they move with each fitted setting.

PAPERS = {key: chapter for key, chapter in CHAPTERS.items() if chapter.claims}
CHAPTERS["sensitivity"] = story("verdicts")


use rule job as judge_claims with:
    input:
        papers=[paper.claims for paper in PAPERS.values()],
    output:
        table=report(
            "results/claims.csv",
            caption=str(PACKAGE / "study/verdicts/captions/claims.rst"),
            category="verdicts",
        ),
    log:
        log("judge_claims"),
    params:
        call("verdicts.judging.gather_claims"),


use rule job as judge_variants with:
    input:
        papers=[paper.sensitivity for paper in PAPERS.values() if paper.sensitivity],
    output:
        table=optional(EXPERIMENTS.sensitivity, "results/sensitivity/verdicts.csv"),
    log:
        log("judge_variants"),
    params:
        call("verdicts.sensitivity.gather_variants"),


use rule job as plot_sensitivity with:
    input:
        verdicts="results/sensitivity/verdicts.csv",
    output:
        **figure(
            "sensitivity/panel",
            data=["results/sensitivity/verdicts.csv"],
            shown=EXPERIMENTS.sensitivity,
            folder="verdicts",
        ),
    log:
        log("plot_sensitivity"),
    params:
        call("verdicts.figures.plot_sensitivity"),
