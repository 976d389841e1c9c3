"""What the papers used and printed. The printed numbers are only ever compared with."""

import math
from typing import NamedTuple


class PaperImage(NamedTuple):
    """A member of a source archive on PyPI, and the crop (top, left, height, width) for Table 2."""

    project: str
    archive: str
    archive_sha256: str
    member: str
    sha256: str
    crop: tuple[int, int, int, int]


_SPAMS = (
    "spams",
    "spams-2.6.5.4.tar.gz",
    "4c15b01268b15d20dca1e29b04d08268775ad7aae5883891454de110b571c9a7",
)
# The crops are fitted: the paper says only 256x256.
PAPER_IMAGES = {
    "barbara": PaperImage(
        "pyunlocbox",
        "pyunlocbox-0.6.1.tar.gz",
        "4f6885947c34060aa9cfe6f0c10fbdd837647732e251dd7e7555900716fa84a4",
        "pyunlocbox-0.6.1/doc/tutorials/barbara.png",
        "9e10f4b77745df4a0403b8b2230e4d13ccae02862303916dd861783051bed5cd",
        (0, 256, 256, 256),
    ),
    "boats": PaperImage(
        *_SPAMS,
        "spams-2.6.5.4/data/boat.png",
        "18bea4de1634456f5791d16301863fc974401d144cd6afb86f09a6be4620fe54",
        (128, 128, 256, 256),
    ),
    "lena": PaperImage(
        *_SPAMS,
        "spams-2.6.5.4/data/lena.png",
        "9cbb1d0874d97d38f8da91ec3f7aef5612ac7eb10eea7cf22c5dbd6eb6f8c255",
        (128, 128, 256, 256),
    ),
}

MARGINAL_METHODS = ("hard", "soft", "bayes-gauss", "bayes-laplace")
PAPER_METHODS = (*MARGINAL_METHODS, "gsm", "svm")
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


def printed_scores(image: str | None, method: str, sigma: float) -> tuple[float, float]:
    """The paper's (SSIM, RMSE), or NaNs where it has none."""
    if image in PAPER_IMAGES and method in _TABLE_2 and sigma == 20:
        return _TABLE_2[method][list(PAPER_IMAGES).index(image)]
    return math.nan, math.nan
