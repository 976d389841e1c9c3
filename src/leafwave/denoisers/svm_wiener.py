"""The SVR as the first estimate of a Wiener pass, chosen by SURE of the final result.

The grid is what the ablation leaves worth searching: wide and oriented kernels and a small C add
nothing once the Wiener pass follows.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from leafwave.denoisers.wiener import wiener_pass
from leafwave.noise import Noise
from leafwave.svr.grid import Point
from leafwave.svr.search import Search
from leafwave.svr.selection import narrowed_on_sample, stein_risk, with_noise_overlap


def svm_wiener(
    image: np.ndarray,
    noise: Noise,
    *,
    taus: Sequence[float] = (1.6, 2.0, 2.4),
    widths: Sequence[float] = (0.01, 1.0),
    penalties: Sequence[float] = (1e5,),
) -> tuple[np.ndarray, dict[str, float]]:
    search = Search(taus, widths, penalties, "oriented")

    def refined(observed: np.ndarray) -> Iterator[tuple[Point, np.ndarray]]:
        for point, removed in search.removed_noise(observed, noise):
            yield point, observed - wiener_pass(observed, observed - removed, noise)

    if len(search) == 1:
        point, removed = next(refined(image))
    else:
        candidates = with_noise_overlap(refined, image, noise)
        point, removed, _ = min(candidates, key=lambda c: stein_risk(c[1], c[2], noise))
    return image - removed, point._asdict()


choose_on_sample = partial(narrowed_on_sample, svm_wiener)
