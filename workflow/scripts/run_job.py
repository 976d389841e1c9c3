from leafwave.study.runner import run_job

run_job(snakemake)
