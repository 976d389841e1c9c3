"""Each method with its defaults, at one size and at ten times the pixels."""

from functools import partial

import numpy as np

from benchmarks.timing import SIGMA, Row, add_noise, duration, photograph, timed
from leafwave import denoise
from leafwave.denoisers.catalog import CATALOG

SIDES = (256, 810, 2560)


def run() -> list[Row]:
    clean = np.pad(photograph("astronaut.png"), (0, SIDES[-1]), "symmetric")
    images = [add_noise(clean[:side, :side]) for side in SIDES]
    rows = []
    for method in (name for name in CATALOG if name != "bm3d"):
        denoise(images[0][:16, :16], method, SIGMA)
        seconds = []
        for image in images:
            call = partial(denoise, image, method, SIGMA)
            first, _ = timed(call)
            seconds.append(first if first > 2 else timed(call, 5)[0])
        growth = np.max(np.divide(seconds[1:], seconds[:-1]))
        times = {f"{side}x{side}": duration(s) for side, s in zip(SIDES, seconds, strict=True)}
        rows.append({"Method": f"`{method}`", **times, "Worst step": f"{growth:.1f}x"})
    return rows
