"""What the SVM contributes: four kernels, four ways to choose, with and without a Wiener pass."""

from functools import partial

import numpy as np

from leafwave.denoisers.wiener import wiener_pass
from leafwave.metrics import psnr, rmse
from leafwave.noise import Noise
from leafwave.study.benchmark.copies import load_copies
from leafwave.study.benchmark.entries import Options
from leafwave.study.engine.store import Row, save_json
from leafwave.svr.search import Search
from leafwave.svr.selection import Divergence, stein_risk, variance_mismatch, with_noise_overlap
from leafwave.svr.solver import laplacian_kernel, oriented_kernel

# Each selection takes the grid point with the least value in its column.
SELECTIONS = {"kld": "kld", "variance": "mismatch", "sure": "risk", "oracle": "rmse"}
NO_KERNEL = 0.01
# The taus, s1 and C that the authors recommended in 2010.
LATER_GRID = [quarters / 4 for quarters in range(2, 13)], [4.8], [1000.0]


def ablate_svm(noise: str, sigma: float, rows: str, options: Options) -> None:
    copies = load_copies(noise, sigma)
    found = ablation(copies.clean, copies.noisy(), sigma, options)
    save_json(rows, [{"image": copies.name, "sigma": sigma, **row} for row in found])


def ablation(clean: np.ndarray, noisy: np.ndarray, sigma: float, options: Options) -> list[Row]:
    """A row for each kernel and grid point, then one with a `selection` for each choice.

    The oriented kernel is searched at the grid's widths from 1, and at its largest C.
    """
    taus, widths, penalties, highpass = (
        options[k] for k in ("taus", "widths", "penalties", "highpass")
    )
    long_widths = [width for width in widths if width >= 1] or widths
    searches = {
        "none": Search(taus, [NO_KERNEL], penalties, highpass),
        "rbf": Search(taus, widths, penalties, highpass),
        "oriented": Search(taus, long_widths, [max(penalties)], highpass, oriented_kernel),
        "later": Search(*LATER_GRID, highpass, laplacian_kernel, scaled_penalties=True),
    }
    noise = Noise(sigma)
    divergence = Divergence(noise, options["pair_reach"])
    rows: list[Row] = []
    for kernel, search in searches.items():
        best: dict[str, tuple[dict[str, float], np.ndarray]] = {}
        candidates = with_noise_overlap(partial(search.removed_noise, noise=noise), noisy, noise)
        for point, removed, overlap in candidates:
            estimate = noisy - removed
            row = {**point._asdict(), "kld": divergence(removed)}
            row |= {"mismatch": variance_mismatch(removed, noise)}
            row |= {"risk": stein_risk(removed, overlap, noise), "rmse": rmse(clean, estimate)}
            rows.append({"kernel": kernel, **row})
            for selection, column in SELECTIONS.items():
                if selection not in best or row[column] <= best[selection][0][column]:
                    best[selection] = row, estimate
        for selection, (row, estimate) in best.items():
            refined = wiener_pass(noisy, estimate, noise)
            quality = {"psnr": psnr(clean, estimate, 255), "wiener_psnr": psnr(clean, refined, 255)}
            rows.append({"kernel": kernel, **row, "selection": selection, **quality})
    return rows
