heading: Sensitivity
idea: |
  Would other settings have given other verdicts? We move each fitted setting in turn, and judge the
  claims again. To save time this uses one noisy copy, and one noise level for Table 2, so a starting
  verdict can differ from the full run's. The *levels* are the number of wavelet scales, the *cut-off*
  is which of them the estimate of α reads, and the *high-pass* is the pyramid's finest band.
