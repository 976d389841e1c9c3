"""Support vector regression (SVR) as in Laparra et al. (2008), and the criterion that tunes it."""

import lazy_loader

# The solver needs numba, which is slow to import; the config needs only the grid.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
