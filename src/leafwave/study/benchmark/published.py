"""Mean PSNRs in dB that others have published on the named sets. They are only ever shown."""

WHITE_NOISE_SOURCE = (
    "the tables in the SwinIR repository (JingyunLiang/SwinIR), and cszn/FFDNet for BM3D on "
    "Kodak24 at σ 25. All but BM3D were trained on photographs"
)
REAL_NOISE_SOURCE = (
    "Table 3 of the DMID paper, as shown in Li-Tong-621/DMID. Restormer was trained on other real "
    "pairs"
)

_SIGMAS = (15, 25, 50)
_WHITE_NOISE = {
    "set12": {
        "BM3D": (32.37, 29.97, 26.72),
        "DnCNN": (32.86, 30.44, 27.18),
        "FFDNet": (32.75, 30.43, 27.32),
        "DRUNet": (33.25, 30.94, 27.90),
    },
    "bsd68": {
        "BM3D": (31.08, 28.57, 25.60),
        "DnCNN": (31.73, 29.23, 26.23),
        "FFDNet": (31.63, 29.19, 26.29),
        "DRUNet": (31.91, 29.48, 26.59),
    },
    "cbsd68": {
        "BM3D": (33.52, 30.71, 27.38),
        "DnCNN": (33.90, 31.24, 27.95),
        "FFDNet": (33.87, 31.21, 27.96),
        "DRUNet": (34.30, 31.69, 28.51),
    },
    "kodak24": {
        "BM3D": (34.28, 31.68, 28.46),
        "DnCNN": (34.60, 32.14, 28.95),
        "FFDNet": (34.63, 32.13, 28.98),
        "DRUNet": (35.31, 32.89, 29.86),
    },
    "mcmaster": {
        "BM3D": (34.06, 31.66, 28.51),
        "DnCNN": (33.45, 31.52, 28.62),
        "FFDNet": (34.66, 32.35, 29.18),
        "DRUNet": (35.40, 33.14, 30.08),
    },
}
_REAL_METHODS = ("Zero-Shot Noise2Noise", "Restormer", "Self2Self", "DMID-d")
_REAL_NOISE = {
    "cc15": (33.51, 36.27, 37.52, 37.99),
    "polyu": (35.99, 37.51, 38.37, 38.62),
    "fmd": (31.65, 31.81, 30.76, 33.40),
}


def published_psnr(dataset: str, sigma: float) -> dict[str, float]:
    """By method, on the whole set; empty where there is none. Real noise ignores `sigma`."""
    if dataset in _REAL_NOISE:
        return dict(zip(_REAL_METHODS, _REAL_NOISE[dataset], strict=True))
    if sigma not in _SIGMAS:
        return {}
    return {method: row[_SIGMAS.index(sigma)] for method, row in _WHITE_NOISE[dataset].items()}
