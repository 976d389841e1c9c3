"""Support vector regression on 16x16 patches, without a bias term."""

from leafwave.svr.solver import fit

__all__ = ["fit"]
