"""The jobs of the Snakemake workflow. They read and write files; `report` draws from those."""
