"""Random streams keyed by name, so that no result depends on the order or length of a list."""

import hashlib

import numpy as np


def generator(*names: str | float) -> np.random.Generator:
    """The same stream for the same names; 10 and 10.0 are one name."""
    key = repr([name if isinstance(name, str) else float(name) for name in names])
    return np.random.default_rng(int.from_bytes(hashlib.sha256(key.encode()).digest()))
