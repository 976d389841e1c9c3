"""Table 2's trials. A method gets the noisy image and sigma; the clean one only scores it."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from leafwave.api import restore
from leafwave.arrays import checked_array
from leafwave.errors import InputError
from leafwave.metrics import rmse, scores
from leafwave.study.custom import load_function
from leafwave.study.store import Row, load_noisy, save_arrays

PROTOCOL: dict[str, Any] = {"data_range": 255, "boundary": "periodic"}

Denoiser = Callable[[np.ndarray, float], tuple[np.ndarray, Row]]


def denoise_family(noise: str, sigma: float, trial: str, options: dict[str, Row]) -> None:
    copies = load_noisy(noise, sigma)
    denoisers: dict[str, Denoiser] = {}
    for method, chosen in options.items():
        # Loads compiled code and models, which is no part of the time that is reported.
        restore(copies["noisy"][0, :16, :16], method, sigma, **PROTOCOL, **chosen)
        denoisers[method] = partial(run_protocol, method, chosen, copies["clean"])
    _save_trials(copies, denoisers, trial)


def denoise_custom(noise: str, sigma: float, trial: str, custom: Row) -> None:
    function = load_function(custom["function"])

    def denoiser(image: np.ndarray, sigma: float) -> tuple[np.ndarray, Row]:
        name = f"the result of {custom['function']}"
        estimate = checked_array(function(image.copy(), sigma, **custom["options"]), name)
        if estimate.shape != image.shape:
            raise InputError(f"{name} has shape {estimate.shape}, not the image's {image.shape}")
        return estimate, {}

    _save_trials(load_noisy(noise, sigma), {custom["name"]: denoiser}, trial)


def run_protocol(
    method: str, options: Row, clean: np.ndarray, image: np.ndarray, sigma: float
) -> tuple[np.ndarray, Row]:
    """An estimate under the papers' protocol, with the parameters that the method chose.

    For the SVM, the least error anywhere on its grid is noted too, to judge the choice by.
    """
    errors = []

    def note_error(point: object, kld: float, removed: np.ndarray) -> None:
        if removed.shape == image.shape:  # not a tile or a sample of a large image
            errors.append(rmse(clean, image - removed))

    watch: Row = {"observer": note_error} if method == "svm" else {}
    result = restore(image, method, sigma, **PROTOCOL, **options, **watch)
    return result.image, result.parameters | ({"oracle_rmse": min(errors)} if errors[1:] else {})


def _save_trials(copies: Row, denoisers: dict[str, Denoiser], trial: str) -> None:
    rows, seconds, estimates = [], [], []
    for method, denoiser in denoisers.items():
        for repeat, image in enumerate(copies["noisy"]):
            started = time.process_time()
            estimate, parameters = denoiser(image, copies["about"]["sigma"])
            seconds.append(time.process_time() - started)
            key = {**copies["about"], "method": method, "repeat": repeat}
            rows.append(key | scores(copies["clean"], estimate) | parameters)
            estimates.append(estimate.astype(np.float32))
    save_arrays(trial, rows, estimates=estimates, cpu_seconds=seconds)
