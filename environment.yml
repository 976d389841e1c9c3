name: leafwave
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  # The same pins as `make`. Snakemake is not on conda-forge.
  - pip:
      - --requirement requirements.txt
      - --editable .
