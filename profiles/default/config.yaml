# Snakemake reads this without being asked. It lets the same command finish a run that was killed.
rerun-incomplete: true
# Snakemake's lock outlives a killed run. The Snakefile holds one that the system releases.
nolock: true
# The default scheduler solves an integer program for each batch of jobs.
scheduler: greedy
# So that a copy which has lost its dates is recognised by its contents.
max-checksum-file-size: 50MB
