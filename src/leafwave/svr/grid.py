"""The grid of Laparra et al. (2008), and the choices that the paper leaves open."""

from typing import NamedTuple

TAUS = tuple(tenths / 10 for tenths in range(4, 27, 2))
WIDTHS = (0.01, 0.5, 1.0, 2.0, 3.5)
PENALTIES = (10.0, 100.0, 1000.0, 10000.0)
HIGHPASS = ("zero", "keep", "denoise", "oriented")
PAIR_REACH = 2


class Point(NamedTuple):
    """Epsilon is tau times the band's noise. C is in the pyramid's units for a 0..255 image."""

    tau: float
    width: float
    C: float
