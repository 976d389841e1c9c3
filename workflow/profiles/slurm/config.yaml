# pip install ".[slurm]"; snakemake --profile workflow/profiles/slurm
# Add slurm_account and slurm_partition under default-resources if your cluster needs them.
executor: slurm
jobs: 200
latency-wait: 60
default-resources:
  runtime: 30
