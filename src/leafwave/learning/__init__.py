"""Training `leafnet`. Only this package needs PyTorch, from the `train` extra."""
