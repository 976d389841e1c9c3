"""How close an estimate is to the clean image."""

import numpy as np
from skimage.metrics import structural_similarity

SSIM_WINDOW = 11


def rmse(clean: np.ndarray, estimate: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(np.subtract(clean, estimate, dtype=float)))))


def psnr(clean: np.ndarray, estimate: np.ndarray, data_range: float = 255) -> float:
    error = rmse(clean, estimate)
    return float(20 * np.log10(data_range / error)) if error else np.inf


def ssim(clean: np.ndarray, estimate: np.ndarray, data_range: float = 255) -> float:
    """Wang's SSIM: a Gaussian window of sigma 1.5, population covariance, no downsampling."""
    side = min(clean.shape)
    return float(
        structural_similarity(
            np.asarray(clean, float),
            np.asarray(estimate, float),
            data_range=data_range,
            win_size=min(SSIM_WINDOW, side - 1 + side % 2),
            gaussian_weights=True,
            sigma=1.5,
            use_sample_covariance=False,
        )
    )


def scores(clean: np.ndarray, estimate: np.ndarray) -> dict[str, float]:
    """The study's three scores, for images on the 0..255 scale."""
    return {metric.__name__: metric(clean, estimate) for metric in (ssim, rmse, psnr)}
