"""The Snakemake workflow's plan and jobs. Within a folder, computing and drawing are kept apart."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; a checkout has it at its root.
PROJECT = PACKAGE / "_project" if (PACKAGE / "_project").is_dir() else PACKAGE.parents[1]
# What a study's Snakefile includes.
WORKFLOW = str(PROJECT / "workflow/rules/study.smk")
