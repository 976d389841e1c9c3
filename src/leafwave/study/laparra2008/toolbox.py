"""Our GSM beside its authors' own code, on the inputs that the latter was given."""

import numpy as np
import pandas as pd

from leafwave.api import denoise
from leafwave.metrics import rmse
from leafwave.study.benchmark.entries import Method, Source
from leafwave.study.benchmark.images import crop_window, cut, read_grey
from leafwave.study.engine.store import save_table
from leafwave.study.laparra2008.published import GSM_TOOLBOX, printed_scores

SIGMA = 20


def check_gsm(table: str, sources: dict[str, Source], gsm: Method) -> None:
    rows = [
        (name, gsm_error(source, gsm), GSM_TOOLBOX[name], printed_scores(name, "gsm", SIGMA)[1])
        for name, source in sources.items()
    ]
    save_table(table, pd.DataFrame(rows, columns=["image", "ours", "toolbox", "printed"]))


def gsm_error(source: Source, gsm: Method) -> float:
    grey = read_grey(source.clean.path)[0]
    clean = cut(grey, crop_window(source.crop, grey.shape, source.clean.path))
    noisy = clean + np.random.default_rng(0).normal(0, SIGMA, clean.shape)
    return rmse(clean, denoise(noisy, gsm.builtin, SIGMA, **gsm.options))
