from leafwave.study.engine.runner import run_job

run_job(snakemake)
