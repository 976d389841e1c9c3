"""The estimator's cut-off, which the config reads without loading any numerics."""

# The finest level and the coarsest octave used. Fitted: they give the paper's bias of +0.1.
CUTOFF = (3, 3)
