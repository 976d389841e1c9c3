# Every rule, offline, in about two minutes. Too small to judge the papers by.
images:
  - {name: camera, crop: [100, 180, 64, 64]}
sigmas: [20]
repeats: 2
benchmarks:
  - {name: grey, images: [camera, chelsea], colour: false, repeats: 1, methods: [soft, gsm]}
  - {name: colour, images: [chelsea, rocket], repeats: 1, methods: [soft, leafnet]}
gousseau2005:
  simulations: 4
  size: 128
  simulation_sigmas: [0, 20]
  curve_sigmas: [10, 20]
laparra2008:
  taus: [1.0, 1.4, 2.0]
  widths: [0.01, 1, 2]
  C: [10, 1000]
experiments:
  free_images: [chelsea, coffee]
  noises: [striped, poisson-gaussian]
