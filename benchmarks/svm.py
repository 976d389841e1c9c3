"""The exhaustive search against scikit-learn, and its accuracy against an exact solve."""

import itertools
import time

import numpy as np
from sklearn.svm import SVR

from benchmarks.exact_svr import exact_fit, rbf_matrix
from benchmarks.timing import SIGMA, Row, add_noise, comparison, photograph, require, timed
from leafwave import denoise, svr
from leafwave.metrics import rmse
from leafwave.noise import Noise
from leafwave.svr.grid import PENALTIES, TAUS, WIDTHS
from leafwave.svr.search import to_patches
from leafwave.svr.solver import rbf_kernel, residuals
from leafwave.transforms.steerable import spectrum_of, steerable_pyramid

PATCHES_A_POINT = 12
EXACT_A_POINT = 3
PROTOCOL = {"data_range": 255, "boundary": "periodic", "highpass": "zero"}


def run() -> list[Row]:
    noisy = add_noise(photograph()[128:384, 128:384])
    denoise(noisy[:16, :16], "svm", SIGMA, **PROTOCOL)
    ours, _ = timed(lambda: denoise(noisy, "svm", SIGMA, **PROTOCOL))
    patches, noises = _patches(noisy)
    rng = np.random.default_rng(0)
    taus, penalties = np.array(TAUS[::-1]), np.array(PENALTIES[::-1])
    seconds, from_peer, from_exact = [], [], []
    for width in WIDTHS:
        kernel = rbf_matrix(width)
        for (c, C), (t, tau) in itertools.product(enumerate(penalties), enumerate(taus)):
            for draw, index in enumerate(rng.integers(len(patches), size=PATCHES_A_POINT)):
                y, noise = patches[[index]], noises[index]
                model = SVR(kernel="precomputed", C=C, epsilon=tau * noise, tol=tau * noise / 100)
                started = time.process_time()
                theirs = model.fit(kernel, y.ravel()).predict(kernel)
                seconds.append(time.process_time() - started)
                bias = model.intercept_[0]
                fitted = svr.fit(y - bias, width, tau * noise, C) + bias
                from_peer.append(rmse(theirs, fitted.ravel()) / noise)
                if draw < EXACT_A_POINT:
                    exact = exact_fit(y, kernel, tau * noise, C)
                    path = y - residuals(y, rbf_kernel(width), noise * taus[None], penalties)
                    fits = path[c, t], svr.fit(y, width, tau * noise, C)
                    from_exact += [rmse(exact, fit) / noise for fit in fits]
    typical = np.sqrt(np.mean(np.square(from_peer)))
    check = require(
        typical < 0.05 and max(from_exact) < 0.02,
        f"RMS {typical:.1%} of the band's noise from scikit-learn; "
        f"at most {max(from_exact):.2%} from an exact solve",
    )
    theirs = np.mean(seconds) * len(patches) * len(TAUS) * len(WIDTHS) * len(PENALTIES)
    return [comparison("SVM search, 256x256", ours, "scikit-learn", theirs, check)]


def _patches(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every patch of the oriented bands, and its band's noise."""
    pyramid, spectrum = steerable_pyramid(image.shape), spectrum_of(image)
    pairs = [
        (patch, sigma)
        for layer, sigmas in list(
            zip(pyramid.layers, pyramid.band_sigmas(Noise(SIGMA)), strict=True)
        )[1:]
        for band, sigma in zip(layer.analyse(spectrum), sigmas, strict=True)
        for patch in to_patches(band)
    ]
    return np.array([patch for patch, _ in pairs], float), np.array([sigma for _, sigma in pairs])
