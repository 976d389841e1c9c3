"""Errors on two small squares of an image, where the paper says that the SVM does better."""

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter, uniform_filter

from leafwave.metrics import rmse
from leafwave.study.engine.store import Row, load_about, load_arrays, save_table
from leafwave.study.laparra2008.published import BARBARAS_DETAILS, DETAIL_SIDE


def score_details(
    prepared: list[str], trials: list[str], table: str, methods: list[str], barbara: list[str]
) -> None:
    """`barbara` has the names under which the paper's crop of her was run."""
    files = {load_about(path)["name"]: path for path in prepared}
    rows: list[Row] = []
    for trial in map(load_arrays, trials):
        name = trial.about[0]["image"]
        clean = load_arrays(files[name], "crop")["crop"]
        side = min(DETAIL_SIDE, *clean.shape)
        corners = BARBARAS_DETAILS if name in barbara else detail_corners(clean, side)
        for row, estimate in zip(trial.about, trial["estimates"], strict=True):
            key = {k: row[k] for k in ("image", "method", "sigma", "repeat")}
            for detail, (top, left) in corners.items() if row["method"] in methods else []:
                window = np.s_[top : top + side, left : left + side]
                place = {"detail": detail, "top": top, "left": left, "side": side}
                rows.append({**key, **place, "rmse": rmse(clean[window], estimate[window])})
    save_table(table, pd.DataFrame(rows))


def detail_corners(clean: np.ndarray, side: int) -> dict[str, tuple[int, int]]:
    """The square with the most fine structure, and that whose structure is most purely coarse."""
    whole = tuple(slice(side // 2, length - (side - 1) // 2) for length in clean.shape)
    smooth = gaussian_filter(clean, 1.5)
    fine, coarse = (
        uniform_filter(band**2, side)[whole]
        for band in (clean - smooth, smooth - gaussian_filter(clean, 6))
    )
    # The floor, in squared grey levels, keeps an empty sky from counting as coarse.
    scores = {"fine detail": fine, "coarse detail": coarse / (fine + 25)}
    return {name: divmod(int(np.argmax(score)), fine.shape[1]) for name, score in scores.items()}
