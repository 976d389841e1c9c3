"""PFM: the Netpbm format of floats."""

from leafwave.images.netpbm import read, write  # noqa: F401

DTYPES, HOLDS = ("float32",), {"colour", "NaN or no-data"}
