"""Figure 1 of Laparra et al.: one subband patch, and its fits across the grid."""

from itertools import chain

import numpy as np

from leafwave.metrics import rmse
from leafwave.noise import Noise
from leafwave.study.benchmark.copies import load_copies
from leafwave.study.benchmark.entries import Options
from leafwave.study.engine.store import save_arrays
from leafwave.svr.search import Search, to_patches
from leafwave.svr.selection import Divergence
from leafwave.svr.solver import fit
from leafwave.transforms.steerable import spectrum_of, steerable_pyramid

_LAYER = 1  # the finest oriented scale


def fit_patch(noise: str, sigma: float, fits: str, options: Options) -> None:
    """The ends and middle of the tau and width grids, at the largest C.

    Then those widths at the middle tau and the least C.
    """
    copies = load_copies(noise, sigma)
    image, white = copies.noisy(), Noise(sigma)
    pyramid = steerable_pyramid(image.shape)
    clean, observed = (
        np.concatenate([to_patches(band) for band in pyramid.layers[_LAYER].analyse(spectrum)])
        for spectrum in map(spectrum_of, (copies.clean, image))
    )
    band_sigma = float(pyramid.band_sigmas(white)[_LAYER][0])
    # The patch with the most coefficients that stand out from the noise, on the quietest ground.
    size = np.abs(clean) / band_sigma
    index = np.argmax(np.sum(size > 2.5, axis=(1, 2)) * np.mean(size < 0.5, axis=(1, 2)) ** 2)
    taus, widths = (
        [grid[0], grid[(len(grid) - 1) // 2], grid[-1]]
        for grid in (options["taus"], options["widths"])
    )
    penalties, highpass = options["penalties"], options["highpass"]
    searches = [Search(taus, widths, penalties[-1:], highpass)]
    searches += [Search(taus[1:2], widths, penalties[:1], highpass)] * (len(penalties) > 1)
    divergence = Divergence(white, options["pair_reach"])
    cells, fitted = [], []
    for point, removed in chain(*(search.removed_noise(image, white) for search in searches)):
        fitted.append(fit(observed[[index]], point.width, point.tau * band_sigma, point.C)[0])
        error = rmse(clean[index], fitted[-1])
        cells.append({**point._asdict(), "kld": divergence(removed), "rmse": error})
    # What zeroing the high-pass removes from the clean image: an error that noise did not cause.
    finest = pyramid.layers[0]
    lost = pyramid.collapse([finest.synthesise(finest.analyse(spectrum_of(copies.clean)))])
    about = {
        "image": copies.name,
        "sigma": sigma,
        "cells": cells,
        "highpass_rmse": float(lost.std()),
    }
    save_arrays(fits, about, clean=clean[index], noisy=observed[index], fitted=fitted)
