heading: Benchmarks
idea: |
  The papers compare a few methods on a few grey crops. These comparisons use whole images, in colour
  where they have it, and each method's own defaults. The `benchmarks` section of `config.yaml` lists
  them, and takes your own images and methods.
