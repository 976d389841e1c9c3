"""Support vector regression in a steerable pyramid, chosen by KLD (Laparra et al. 2008)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from leafwave.noise import Noise
from leafwave.svr.descent import descend
from leafwave.svr.grid import PAIR_REACH, PENALTIES, TAUS, WIDTHS, Point
from leafwave.svr.search import Memory, Search
from leafwave.svr.selection import Divergence, narrowed_on_sample, with_noise_overlap

Observer = Callable[[Point, float, np.ndarray], None]


def svm(
    image: np.ndarray,
    noise: Noise,
    advance: Callable[[float], None] = lambda _: None,
    *,
    taus: Sequence[float] = TAUS,
    widths: Sequence[float] = WIDTHS,
    penalties: Sequence[float] = PENALTIES,
    highpass: str = "denoise",
    pair_reach: int = PAIR_REACH,
    safeguard: bool | None = None,
    exhaustive: bool | None = None,
    observer: Observer | None = None,
    memory: Memory | None = None,
) -> tuple[np.ndarray, dict[str, float]]:
    """The estimate, on the grid, whose removed noise is most like the true noise.

    At low noise, removing that much takes more detail than noise. So `safeguard` subtracts only
    the share that SURE finds best; it is on unless the high-pass is zeroed or kept, as in the
    paper. `exhaustive` solves every grid point, and is on if the high-pass is zeroed. `observer` is
    shown each point that is solved, its KLD and its removed noise. `memory` is as in `Search`.
    """
    search = Search(taus, widths, penalties, highpass, memory=memory)
    divergence = Divergence(noise, pair_reach)
    best: tuple[tuple[float, ...], Point, np.ndarray] | None = None
    solved = 0

    def solve(part: Search) -> Iterator[tuple[Point, float]]:
        nonlocal best, solved
        for point, removed in part.removed_noise(image, noise):
            kld = divergence(removed)
            if observer:
                observer(point, kld, removed)
            rank = kld, -point.width, point.C, point.tau  # a tie ends alike in any order of search
            if best is None or rank < best[0]:
                best = rank, point, removed
            solved += 1
            advance(1 / len(search))
            yield point, kld

    if highpass == "zero" if exhaustive is None else exhaustive:
        list(solve(search))
    else:
        descend(
            search.taus,
            search.widths,
            search.penalties,
            lambda taus, w, C: solve(replace(search, taus=taus, widths=[w], penalties=[C])),
        )
        advance(1 - solved / len(search))
    assert best is not None
    (kld, *_), point, removed = best
    parameters = {**point._asdict(), "kld": kld}
    if highpass not in ("zero", "keep") if safeguard is None else safeguard:
        chosen = partial(search.only(point).removed_noise, noise=noise)
        _, _, overlap = next(with_noise_overlap(chosen, image, noise))
        power = np.mean(np.square(removed), dtype=float)
        parameters["share"] = float(np.clip(overlap / power, 0, 1)) if power else 0.0
    return image - parameters.get("share", 1) * removed, parameters


choose_on_sample = partial(narrowed_on_sample, svm)
