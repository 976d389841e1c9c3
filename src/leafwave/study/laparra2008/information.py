"""Mutual information between neighbouring coefficients of the pyramid's finest oriented scale."""

import numpy as np
import pandas as pd
from scipy import fft

from leafwave.study.benchmark.images import CROP_SIDE, fit_to_levels
from leafwave.study.engine.seeds import generator
from leafwave.study.engine.store import load_arrays, save_table
from leafwave.transforms.steerable import resize_spectrum, spectrum_of, steerable_pyramid

BINS = 16


def measure_information(prepared: list[str], table: str, seed: int) -> None:
    """The pyramid's filters overlap, so even `noise`, which is white, has some."""
    white = generator(seed, "information").standard_normal((CROP_SIDE, CROP_SIDE))
    in_noise = neighbour_information(white)
    rows = [
        {"image": image.about["name"], "neighbour": kind, "nats": nats, "noise": in_noise[kind]}
        for image in (load_arrays(path, "crop") for path in prepared)
        for kind, nats in neighbour_information(fit_to_levels(image["crop"], 1, 512)).items()
    ]
    save_table(table, pd.DataFrame(rows))


def neighbour_information(image: np.ndarray) -> dict[str, float]:
    """In nats, on average over orientations: with an adjacent coefficient of the same band, and
    with the one at the same place in the next orientation, and in the next scale."""
    layers, spectrum = steerable_pyramid(image.shape).layers, spectrum_of(image - image.mean())
    bands, coarser = (layer.analyse(spectrum) for layer in layers[1:3])
    parents = [
        fft.irfft2(resize_spectrum(spectrum_of(b), image.shape), image.shape) for b in coarser
    ]
    own, above = [quantile_bins(b) for b in bands], [quantile_bins(b) for b in parents]
    pairs = {
        "band": [(band, np.roll(band, 1, axis)) for band in own for axis in (0, 1)],
        "orientation": list(zip(own, [*own[1:], own[0]], strict=True)),
        "scale": list(zip(own, above, strict=True)),
    }
    return {kind: float(np.mean([information(*p) for p in found])) for kind, found in pairs.items()}


def quantile_bins(values: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.quantile(values, np.arange(1, BINS) / BINS), values)


def information(first: np.ndarray, second: np.ndarray) -> float:
    joint = np.bincount((first * BINS + second).ravel(), minlength=BINS**2) / first.size
    joint = joint.reshape(BINS, BINS)
    independent, seen = np.outer(joint.sum(axis=1), joint.sum(axis=0)), joint > 0
    return float(np.sum(joint[seen] * np.log(joint[seen] / independent[seen])))
