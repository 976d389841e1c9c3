from snakemake.utils import min_version

min_version("9.10")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"  # reads and checks config.yaml
include: "workflow/rules/images.smk"
include: "workflow/rules/denoising.smk"
include: "workflow/rules/gousseau2005.smk"
include: "workflow/rules/laparra2008.smk"
include: "workflow/rules/claims.smk"
include: "workflow/rules/beyond_svm.smk"
include: "workflow/rules/beyond_scaling.smk"
include: "workflow/rules/leafnet.smk"
include: "workflow/rules/page.smk"


rule all:
    default_target: True
    input:
        "results/index.html",
        "results/replication.md",
        "results/timings.csv",
        expand("results/denoised/{image}", image=STUDY.displayed),


rule papers:
    """The two papers' figures, tables and verdicts, without the further experiments."""
    input:
        exhibit_files(PAPER_EXHIBITS),
        "results/claims.csv",
