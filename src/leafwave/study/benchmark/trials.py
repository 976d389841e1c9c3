"""One method on one noisy image. It gets that image and sigma; the clean one only scores it."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from leafwave.api import restore
from leafwave.arrays import checked_array
from leafwave.errors import InputError
from leafwave.metrics import scores
from leafwave.study.benchmark.entries import Method
from leafwave.study.benchmark.functions import load_function
from leafwave.study.engine.store import Row

_WARM_UP = np.s_[:16, :16]


class Trial(NamedTuple):
    estimate: np.ndarray
    scores: dict[str, float]
    parameters: Row  # what the method chose
    cpu_seconds: float


class Denoiser:
    """A method, ready to be timed."""

    def __init__(self, method: Method) -> None:
        self.method = method
        self.function: Callable[..., Any] | None = None
        if method.function:
            self.function = load_function(method.function)
        self.warm_for: set[tuple[int, ...]] = set()

    def trial(
        self, clean: np.ndarray, noisy: np.ndarray, sigma: float | None, clip: bool, **extra: Any
    ) -> Trial:
        """Images are (H, W) or (H, W, C), on 0..255. `extra` options join the method's."""
        if not self.function and noisy.shape[2:] not in self.warm_for:
            # Loads compiled code and models, which is no part of the time that is reported.
            self.run(noisy[_WARM_UP], sigma)
            self.warm_for.add(noisy.shape[2:])
        started = time.process_time()
        estimate, parameters = self.run(noisy, sigma, **extra)
        seconds = time.process_time() - started
        return Trial(estimate, scores(clean, estimate, clip), parameters, seconds)

    def run(self, noisy: np.ndarray, sigma: float | None, **extra: Any) -> tuple[np.ndarray, Row]:
        options = {**self.method.options, **extra}
        if not self.function:
            options.setdefault("channel_axis", -1 if noisy.ndim == 3 else None)
            result = restore(noisy, self.method.builtin, sigma, **options)
            return result.image, result.parameters
        name = f"the result of {self.method.function}"
        estimate = checked_array(self.function(noisy.copy(), sigma, **options), name)
        if estimate.shape != noisy.shape:
            raise InputError(f"{name} has shape {estimate.shape}, not the image's {noisy.shape}")
        return estimate, {}
