# The whole workflow. A study's Snakefile includes this file.

from snakemake.utils import min_version

min_version("9.10")


include: "common.smk"  # reads and checks config.yaml
include: "images.smk"
include: "gousseau2005.smk"
include: "denoising.smk"
include: "laparra2008.smk"
include: "verdicts.smk"
include: "benchmarks.smk"
include: "beyond_scaling.smk"
include: "beyond_svm.smk"
include: "leafnet.smk"
include: "overview.smk"
