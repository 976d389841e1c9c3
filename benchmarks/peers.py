"""Simulation, oracles, cycle spinning and GSM, each beside its peer."""

import itertools
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pywt
from skimage.restoration import cycle_spin

from benchmarks.timing import SIGMA, Row, add_noise, comparison, photograph, require, timed
from leafwave import dead_leaves, denoise
from leafwave.denoisers.catalog import CATALOG
from leafwave.denoisers.sdl import sdl_rule
from leafwave.metrics import psnr, rmse
from leafwave.study.gousseau2005.oracles import (
    THRESHOLDS,
    Resynthesis,
    box_grid,
    oracles,
    threshold_rule,
)
from leafwave.study.gousseau2005.protocol import ALPHA_BOX, C_BOX
from leafwave.transforms.wavelet import Basis

BOX = ALPHA_BOX, C_BOX


def run() -> list[Row]:
    clean = photograph()
    noisy = add_noise(clean)
    return [*_leaves(), _oracles(clean, noisy), _cycle_spinning(noisy), *_bm3d(clean, noisy)]


def _leaves() -> Iterator[Row]:
    seeds = itertools.count()
    ours, image = timed(lambda: dead_leaves(1024, 2.8, seed=next(seeds)), 31)
    transform, _ = timed(lambda: pywt.wavedec2(image, "db3", level=7), 31)
    work = "`dead_leaves`, 1024x1024"
    yield comparison(work, ours, "one DWT", transform, "a yardstick")
    if find_spec("deadleaves"):
        import_module("deadleaves")
        theirs, _ = timed(_deadleaves_package)
        yield comparison(work, ours, "`deadleaves`", theirs, "different random images")


def _deadleaves_package() -> None:
    """Its geometry alone, for the same law: radii in r^-2.8 are areas in a^-1.9."""
    from deadleaves import LeafGeometryGenerator

    areas = {"powerlaw": {"low": np.pi, "high": np.pi * 2048**2, "k": 1.9}}
    LeafGeometryGenerator(
        "circular", {"area": areas}, (1024, 1024), device="cpu"
    ).generate_segmentation()


def _oracles(clean: np.ndarray, noisy: np.ndarray) -> Row:
    basis = Basis("db3", 4)
    ours, found = timed(lambda: oracles(clean, noisy, SIGMA, basis, *BOX), 9)

    def one_at_a_time() -> dict[str, float]:
        error = Resynthesis(clean, noisy, SIGMA, basis).error
        least = {n: min(error(threshold_rule(n, t)) for t in THRESHOLDS) for n in ("hard", "soft")}
        box = itertools.product(*map(np.ravel, box_grid(*BOX)))
        return least | {"sdl": min(error(sdl_rule(*point, clean.shape)) for point in box)}

    theirs, least = timed(one_at_a_time)
    check = require(
        all(abs(found[name].rmse - least[name]) < 1e-9 for name in least), "same optima"
    )
    return comparison("Three oracle sweeps, 512x512", ours, "re-synthesis", theirs, check)


def _cycle_spinning(noisy: np.ndarray) -> Row:
    def decimated(image: np.ndarray) -> np.ndarray:
        kept, *details = pywt.wavedec2(image, "db3", "periodization", 4)
        details = [[pywt.threshold(band, 3 * SIGMA, "hard") for band in bands] for bands in details]
        return pywt.waverec2([kept, *details], "db3", "periodization")

    options = {"wavelet": "db3", "translation_invariant": True, "boundary": "periodic"}
    ours, estimate = timed(lambda: denoise(noisy, "hard", SIGMA, **options), 15)
    theirs, spun = timed(lambda: cycle_spin(noisy, decimated, max_shifts=15, workers=1))
    check = require(rmse(estimate, spun) < 1e-9, "same image")
    return comparison("Translation invariance, 512x512", ours, "`cycle_spin`", theirs, check)


def _bm3d(clean: np.ndarray, noisy: np.ndarray) -> Iterator[Row]:
    if not CATALOG["bm3d"].installed:
        print('bm3d is left out; to include it: pip install ".[bm3d]"')
        return
    denoise(noisy[:32, :32], "bm3d", SIGMA)
    theirs, reference = timed(lambda: denoise(noisy, "bm3d", SIGMA))
    ours, estimate = timed(partial(denoise, noisy, "gsm", SIGMA), 9)
    gap = psnr(clean, estimate, 255) - psnr(clean, reference, 255)
    check = require(gap > -1, f"PSNR {gap:+.2f} dB")
    yield comparison("`gsm`, 512x512", ours, "`bm3d`", theirs, check)
