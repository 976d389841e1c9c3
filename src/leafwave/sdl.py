"""The scaling dead leaves (SDL) model of Gousseau and Roueff (2005), equation by equation."""

from leafwave.denoisers.sdl import nonzero_mode, sdl_threshold
from leafwave.leaves.estimation import Contrast, edge_probability, level_energies
from leafwave.leaves.model import LeafModel

__all__ = [
    "Contrast",
    "LeafModel",
    "edge_probability",
    "level_energies",
    "nonzero_mode",
    "sdl_threshold",
]
