# Edit, then run `snakemake --cores 8`. Only what changed is computed. See docs/config.md.

# Built-in names, files, folders, or entries with options:
#   - camera
#   - data/my photos
#   - {path: data/cell.tif, name: cell, crop: none}
images:
  - barbara
  - boats
  - lena

# Noise levels on the 0..255 scale. These are the paper's variances 100, 200 and 400.
sigmas: [10, 14.142, 20]

# Noisy copies of each image at each level.
repeats: 3

# Any that `leafwave methods` lists, one of those with options, or your own function(noisy, sigma):
#   - {name: soft-ti, method: soft, options: {translation_invariant: true}}
#   - {name: median, function: "my_denoisers.py:median"}
methods:
  - hard
  - soft
  - bayes-gauss
  - bayes-laplace
  - gsm
  - svm
  - leafnet

seed: 0

# Whole images, each method's own defaults, and a table for a paper in results/benchmarks/NAME/.
# `snakemake --cores 8 benchmarks` makes only these. What an entry leaves out comes from above.
#   - {name: classic, images: [set12], sigmas: [15, 25, 50], methods: [gsm, leafnet]}
#   - {name: lab, noisy: data/lab/raw, clean: data/lab/averaged, methods: [gsm, leafnet]}
benchmarks:
  - name: grey
    images: [astronaut, brick, camera, chelsea, coffee, grass, gravel, rocket]
    colour: false
    sigmas: [15, 25, 50]
    repeats: 1
    methods: [bayesshrink, sdl-posterior, gsm, leafnet]
  - name: colour
    images: [astronaut, chelsea, coffee, rocket]
    sigmas: [15, 25, 50]
    repeats: 1
    methods: [bayesshrink, sdl-posterior, gsm, leafnet]

# Settings marked "fitted" were chosen because they match a paper's result.
gousseau2005:
  alphas: [2.3, 2.8]
  simulations: 100
  size: 1024
  radii: [1, 2048]
  simulation_sigmas: [0, 5, 10, 20, 30, 40] # Figure 3, with `sigmas`
  curve_sigmas: [5, 10, 20, 30, 40] # Figure 4, with `sigmas`
  cutoff: [3, 3] # fitted: the estimator's finest level and coarsest octave
  levels: 4 # fitted
  oracle_alpha: [2, 3.5] # fitted: the oracle searches Figure 2's box
  oracle_C: [0.05, 1.55]
  photograph: camera # Figure 5

laparra2008:
  wavelet: sym8 # fitted: of HT, ST, BG and BL
  levels: 4 # fitted
  hard_threshold: 3 # fitted: in sigmas
  soft_threshold: 1.2 # fitted
  taus: [0.4, 0.6, 0.8, 1.0, 1.2, 1.4, 1.6, 1.8, 2.0, 2.2, 2.4, 2.6]
  widths: [0.01, 0.5, 1, 2, 3.5]
  C: [10, 100, 1000, 10000]
  highpass: zero # fitted
  pair_reach: 2 # fitted: the KLD pools pixel pairs up to this far apart

# The sensitivity panel and results/beyond/, at one noise level and one repeat.
experiments:
  sensitivity: true
  beyond: true
  sigma: 20
  # Claims are also judged on the free images: all of them, or those listed here.
  # free_images: [camera, coffee]
  # Kinds, or the path of a measured noise image.
  noises: [uniform, laplacian, correlated, striped, poisson-gaussian]
