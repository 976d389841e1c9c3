"""Finding the grid point of least KLD without solving them all.

Along tau the KLD has one minimum, which moves little from one width to the next. Along the width
it falls and then rises steeply. The largest C is best or nearly so. So each width in turn gets a
descent along tau at the largest C, and only the widths that come close are tried at a smaller C.
"""

from collections.abc import Callable, Iterable, Sequence

from leafwave.svr.grid import Point

# Solves some taus, from the largest down, at one width and C; gives each point with its KLD.
Solve = Callable[[Sequence[float], float, float], Iterable[tuple[Point, float]]]

_FIRST_TAU = 1.8
# KLDs, as multiples of the least so far: close enough for a smaller C to matter; too far for a
# wider kernel to recover; and too far for another tau to.
_CLOSE, _PAST_THE_BEST, _HOPELESS = 1.5, 2, 20


def descend(
    taus: Sequence[float], widths: Sequence[float], penalties: Sequence[float], solve: Solve
) -> None:
    """Call `solve` on the points that may be best. `taus` and `penalties` descend."""
    klds: dict[Point, float] = {}

    def along_tau(start: int, width: float, C: float) -> tuple[float, int]:
        """The least KLD of a row, and its place among the taus."""
        row = [Point(tau, width, C) for tau in taus]
        place = start
        while new := [p.tau for p in row[max(place - 1, 0) : place + 2] if p not in klds]:
            klds.update(solve(new, width, C))
            kld, place = min((klds[p], index) for index, p in enumerate(row) if p in klds)
            if kld > _HOPELESS * min(klds.values()):
                break
        return klds[row[place]], place

    place = min(range(len(taus)), key=lambda index: abs(taus[index] - _FIRST_TAU))
    rows = {}
    for width in widths:
        kld, place = rows[width] = along_tau(place, width, penalties[0])
        if kld > _PAST_THE_BEST * min(klds.values()):
            break
    for width, (kld, place) in sorted(rows.items(), key=lambda row: row[1]):
        for C in penalties[1:]:
            if kld > _CLOSE * min(klds.values()):
                break
            kld, place = along_tau(place, width, C)
