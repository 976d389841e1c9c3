"""scikit-image's denoisers, for comparison. They assume white noise."""

import numpy as np
from skimage import restoration

from leafwave.denoisers import GREY_RANGE
from leafwave.noise import Noise


def bayesshrink(image: np.ndarray, noise: Noise) -> np.ndarray:
    # scikit-image warns about sides that are shorter than the filter, or look like channels.
    padded = np.pad(image, [(0, max(16 - side, 0)) for side in image.shape], "symmetric")
    estimate = restoration.denoise_wavelet(padded, noise.sigma, "db3", method="BayesShrink")
    return estimate[: image.shape[0], : image.shape[1]]


def tv(image: np.ndarray, noise: Noise) -> np.ndarray:
    # scikit-image has no rule for the weight. This one suits the free images from sigma 5 to 40.
    weight = 0.7 * noise.sigma * min(1, (noise.sigma / (0.08 * GREY_RANGE)) ** 0.4)
    return restoration.denoise_tv_chambolle(image, weight)


def nlm(image: np.ndarray, noise: Noise) -> np.ndarray:
    estimate = restoration.denoise_nl_means(
        image, patch_size=5, patch_distance=6, h=0.6 * noise.sigma, sigma=noise.sigma
    )
    return estimate.reshape(image.shape)
