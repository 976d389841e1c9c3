"""What the paper compared and printed. The printed numbers are only ever compared with."""

import math

MARGINAL_METHODS = ("hard", "soft", "bayes-gauss", "bayes-laplace")
PAPER_METHODS = (*MARGINAL_METHODS, "gsm", "svm")
LABELS = dict(zip(PAPER_METHODS, ("HT", "ST", "BG", "BL", "GSM", "SVM"), strict=True))
IMAGES = ("barbara", "boats", "lena")
VARIANCES = (100, 200, 400)

# Table 2 of Laparra et al. (2008), at variance 400: (SSIM, RMSE) for Barbara, Boats and Lena.
_TABLE_2 = {
    "hard": ((0.74, 13.69), (0.72, 13.00), (0.73, 11.84)),
    "soft": ((0.74, 11.96), (0.72, 11.75), (0.71, 10.78)),
    "bayes-gauss": ((0.75, 11.99), (0.73, 11.64), (0.73, 10.68)),
    "bayes-laplace": ((0.75, 11.45), (0.77, 10.27), (0.72, 12.36)),
    "gsm": ((0.87, 8.72), (0.84, 8.47), (0.85, 7.99)),
    "svm": ((0.85, 9.76), (0.81, 11.01), (0.81, 9.95)),
}
# (top, left) of two squares in Barbara's crop, where the paper says that the SVM keeps more detail.
DETAIL_SIDE = 48
BARBARAS_DETAILS = {"scarf": (190, 90), "nose": (100, 88)}
# RMSE of the BLS-GSM toolbox 1.0.3 by Portilla, under Octave, with its paper's settings. The input
# is Set12's crop plus default_rng(0).normal(0, 20, (256, 256)).
GSM_TOOLBOX = {"barbara": 7.691, "boats": 8.370, "lena": 7.508, "house": 6.124}


def printed_scores(image: str | None, method: str, sigma: float) -> tuple[float, float]:
    """The paper's (SSIM, RMSE), or NaNs where it has none."""
    if image in IMAGES and method in _TABLE_2 and sigma == 20:
        return _TABLE_2[method][IMAGES.index(image)]
    return math.nan, math.nan
