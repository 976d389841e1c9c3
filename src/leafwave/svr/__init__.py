"""Support vector regression on 16x16 patches, without a bias term."""

import lazy_loader

# The solver needs numba, which is slow to import; the config needs only the grid.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
