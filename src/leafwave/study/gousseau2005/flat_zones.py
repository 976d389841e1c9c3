"""How clean each translation-invariant method leaves the flat zones of an image, and Figure 5."""

import numpy as np
from scipy.ndimage import gaussian_gradient_magnitude, maximum_filter, uniform_filter

from leafwave.denoisers.thresholding import sure
from leafwave.metrics import rmse
from leafwave.noise import Noise
from leafwave.study.benchmark.copies import noisy_copy
from leafwave.study.benchmark.entries import Source
from leafwave.study.benchmark.images import fit_to_levels, read_grey
from leafwave.study.engine.store import Row, load_arrays, save_arrays, save_json
from leafwave.study.gousseau2005.curves import sdl_under
from leafwave.study.gousseau2005.oracles import Resynthesis, threshold_rule
from leafwave.study.gousseau2005.protocol import Protocol
from leafwave.transforms.wavelet import Basis

SIGMA = 10
_LARGEST_SIDE = 1536
_DETAIL_SIDE = 112
_FLAT_SHARE = 0.25


def score_flat_zones(prepared: str, rows: str, seed: int, protocol: Protocol) -> None:
    image = load_arrays(prepared, "whole")
    clean = fit_to_levels(image["whole"], protocol.levels)
    save_json(rows, _compare(clean, image.about["name"], seed, protocol)[0])


def denoise_photograph(source: Source, views: str, seed: int, protocol: Protocol) -> None:
    clean = fit_to_levels(read_grey(source.clean.path)[0], protocol.levels, _LARGEST_SIDE)
    rows, pictures = _compare(clean, source.name, seed, protocol)
    about = {"sigma": SIGMA, "scores": rows, "detail": detail_window(clean)}
    shown = {name: picture.astype(np.float32) for name, picture in pictures.items()}
    save_arrays(views, about, flat=flat_zones(clean), **shown)


def _compare(
    clean: np.ndarray, name: str, seed: int, protocol: Protocol
) -> tuple[list[Row], dict[str, np.ndarray]]:
    protocol = protocol._replace(translation_invariant=True)
    noisy, flat = noisy_copy(clean, SIGMA, seed, name, 0), flat_zones(clean)
    search = Resynthesis(clean, noisy, SIGMA, Basis(**protocol.basis_options))
    best = search.best_threshold("hard").parameters
    estimates = {
        "sdl": sdl_under(protocol, noisy, SIGMA)[0],
        "oracle-hard": search.estimate(threshold_rule("hard", **best)),
        "sure": sure(noisy, Noise(SIGMA), **protocol.basis_options),
    }
    rows: list[Row] = []
    for method, estimate in estimates.items():
        errors = {"rmse": rmse(clean, estimate), "flat_rmse": rmse(clean[flat], estimate[flat])}
        rows.append({"image": name, "method": method, "repeat": 0, **errors})
    return rows, {"clean": clean, "noisy": noisy, **estimates}


def _slope(clean: np.ndarray) -> np.ndarray:
    return gaussian_gradient_magnitude(clean, 1.5)


def flat_zones(clean: np.ndarray) -> np.ndarray:
    """The quarter of the pixels with the gentlest slopes within 7 pixels."""
    steepest_nearby = maximum_filter(_slope(clean), 15)
    # A black mask or a burnt-out sky is flat, but no part of the scene.
    exposed = (clean > 5) & (clean < 250)
    exposed |= not exposed.any()
    return exposed & (steepest_nearby <= np.quantile(steepest_nearby[exposed], _FLAT_SHARE))


def detail_window(clean: np.ndarray) -> list[int]:
    """(top, left, side) of the square with the most edges, among those that are half flat zone.

    If there is none, it is the flattest.
    """
    side = min(_DETAIL_SIDE, *clean.shape)
    whole = tuple(slice(side // 2, length - (side - 1) // 2) for length in clean.shape)
    flat, edges = (uniform_filter(1.0 * a, side)[whole] for a in (flat_zones(clean), _slope(clean)))
    best = np.argmax(np.where(flat >= min(0.5, flat.max()), edges, -1))
    return [*map(int, np.unravel_index(best, flat.shape)), side]
