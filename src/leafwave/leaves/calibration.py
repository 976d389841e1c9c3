"""An estimator of alpha that is calibrated on simulations, with a 90% interval.

Variances are driven by a few huge leaves and their random grey levels. Counts are not, so this
takes a census of spots and edges at each scale. Small networks, fitted to simulations of many
sizes and noise levels, turn the census into alpha and its likely error. They assume radii from
about 1 to about 2048 pixels.
"""

from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
from scipy import ndimage
from scipy.optimize import minimize_scalar

from leafwave.leaves.estimation import LOG_C_BOUNDS, Contrast, Scaling, level_energies

SHIPPED = Path(__file__).with_name("calibration.npz")
COVERAGE = 0.9
# The prior on alpha is uniform here, well beyond 2..3, since estimates shrink near its ends.
ALPHA_RANGE = (1.5, 3.7)

_SCALES = 7
_RING = 3
# A count needs a contrast of hypot(a * the grey span, b * the noise), for each row (a, b).
_SPOT_THRESHOLDS = np.array([(0.02, 2.5), (0.06, 3.6), (0.2, 4.2)])
_EDGE_THRESHOLDS = np.array([(0.03, 5.5), (0.12, 6.5), (0.35, 7.0)])
_STRIP_PIXELS = 2**16
_SCENE_SIDES = (720, 1600)
# A larger image is scored as one of this size with the same densities, which widens its interval.
_MOST_PIXELS = 1400**2
_LOG_PIXELS = -2  # its place in a census
_FOLDS = 5
_EPOCHS = 45

Arrays = dict[str, np.ndarray]


def calibrated_scaling(image: np.ndarray, sigma: float, data_range: float) -> Scaling:
    """The calibrated alpha of a grey image, and the C that minimises eq. 5 at that alpha."""
    alpha, low, high = calibrated_alpha(image, sigma)
    energies = level_energies(image / data_range)
    contrast = Contrast(energies, sigma / data_range)
    best = minimize_scalar(lambda log_c: contrast(alpha, np.exp(log_c)), bounds=LOG_C_BOUNDS)
    C = float(np.exp(best.x))
    observed = data_range**2 * energies.mean_squares
    fitted = data_range**2 * contrast.variances(alpha, C)
    return Scaling(alpha, C, sigma, energies.levels, observed, fitted, contrast.used, (low, high))


def calibrated_alpha(image: np.ndarray, sigma: float) -> list[float]:
    """Alpha and the two ends of its interval."""
    return predict(shipped_calibration(), census(image, sigma)).tolist()


def census(image: np.ndarray, sigma: float) -> np.ndarray:
    """Log densities of spots and edges at each scale, then the noise level and the size.

    Contrasts are relative to the image's own span, so unit, offset and sign do not matter.
    """
    low, unit = image.min(), np.ptp(image) or 1.0
    planes = [((image - low) / unit).astype(np.float32)]
    for scale in range(1, _SCALES):
        # Means of 2^scale pixels a side, at every half of that step.
        plane = planes[-1][::2, ::2] if scale > 1 else planes[0]
        rows = plane[1:] + plane[:-1]
        planes.append((rows[:, 1:] + rows[:, :-1]) / 4)
    span = max(float(np.ptp(planes[2])), 0.01)
    noise = sigma / unit
    counts = [count_shapes(plane, span, noise / 2**scale) for scale, plane in enumerate(planes)]
    pixels = min(image.size, _MOST_PIXELS)
    densities = np.ravel(counts) / image.size + 1 / pixels
    narrowness = min(min(image.shape), _SCENE_SIDES[0])
    return np.log([*densities, min(noise / span, 1) + 0.02, pixels, narrowness])


def count_shapes(plane: np.ndarray, span: float, noise: float) -> np.ndarray:
    """How many samples are spots, and how many are near an edge, at each threshold.

    Each sample has a ring of eight others. A spot is above all of them or below all of them,
    which no straight edge can cause. Near an edge they differ among themselves.
    """
    limits = [np.hypot(*(t * (span, noise)).T) for t in (_SPOT_THRESHOLDS, _EDGE_THRESHOLDS)]
    counts = np.zeros(np.shape(limits))
    rows = max(_STRIP_PIXELS // max(plane.shape[1], 1), 8 * _RING)
    for top in range(0, len(plane) - 2 * _RING, rows):
        strip = plane[top : top + rows + 2 * _RING]
        centre = strip[_RING:-_RING, _RING:-_RING]
        high, low = _over_ring(np.maximum, strip), _over_ring(np.minimum, strip)
        for kind, contrast in enumerate((np.maximum(centre - high, low - centre), high - low)):
            counts[kind] += [np.count_nonzero(contrast > t) for t in limits[kind].tolist()]
    return counts


def _over_ring(extreme: np.ufunc, plane: np.ndarray) -> np.ndarray:
    sides = extreme(plane[:, : -2 * _RING], plane[:, 2 * _RING :])
    rows = extreme(sides, plane[:, _RING:-_RING])
    return extreme(sides[_RING:-_RING], extreme(rows[: -2 * _RING], rows[2 * _RING :]))


def simulate_censuses(scenes: int, seed: int, varied: bool) -> Arrays:
    """The census, true alpha and scene number of several noisy views of each random scene.

    The radii are the paper's, 1 to 2048, unless `varied`, which also blurs some scenes.
    """
    from leafwave.leaves.synthesis import dead_leaves
    from leafwave.leaves.textures import log_uniform

    rows = []
    for scene in range(scenes):
        rng = np.random.default_rng([seed, scene, not varied])
        alpha = rng.uniform(*ALPHA_RANGE)
        height, width = log_uniform(rng, *_SCENE_SIDES, 2).astype(int)
        r_max = float(log_uniform(rng, 2048 / 8, 2048 * 8)) if varied else 2048
        sharp = not varied or rng.random() < 0.75
        r_min = 1.0 if sharp else float(log_uniform(rng, 0.5, 4))
        image = dead_leaves((height, width), alpha, r_min=r_min, r_max=r_max, seed=rng)
        if not sharp:
            image = ndimage.gaussian_filter(image, rng.uniform(0, 1.2), truncate=2.5)
        rows += [(census(*view), alpha, scene) for view in _noisy_views(image, rng)]
    columns = map(np.array, zip(*rows, strict=True))
    return dict(zip(("census", "alpha", "scene"), columns, strict=True))


def _noisy_views(image: np.ndarray, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, float]]:
    """The whole image and crops of it, each with its own noise level, imperfectly known."""
    image = image.astype(np.float32)
    noise = rng.standard_normal(image.shape, np.float32)
    sides = 2 ** (rng.uniform(4, 9.6, (8, 1)) + rng.laplace(0, 0.5, (8, 2)))
    for shape in (image.shape, image.shape, *np.clip(sides, 16, image.shape).astype(int)):
        top, left = rng.integers(np.subtract(image.shape, shape), endpoint=True)
        window = np.s_[top : top + shape[0], left : left + shape[1]]
        sigma = 0.0 if rng.random() < 0.1 else 0.3 * rng.random() ** 1.5
        # An estimate of sigma is a little off, and takes some fine texture for noise.
        texture = rng.uniform(0, 0.06) * (rng.random() < 0.2)
        believed = float(np.hypot(sigma * rng.lognormal(0, 0.02), texture))
        yield image[window] + sigma * noise[window], believed


def fit_calibration(paper: Arrays, varied: Arrays, seed: int) -> Arrays:
    """Networks for alpha, one for the size of their error, and the interval in those sizes.

    Varied scenes keep alpha from resting on the radii. Errors are those on the paper's radii,
    each measured on the fold of scenes that its network did not see.
    """
    paper, varied = _stress_large_views(paper), _stress_large_views(varied)
    simulated = {key: np.concatenate([paper[key], varied[key]]) for key in paper}
    centre, spread = simulated["census"].mean(axis=0), simulated["census"].std(axis=0)
    inputs = ((simulated["census"] - centre) / spread).astype(np.float32)
    alphas, folds = simulated["alpha"], simulated["scene"] % _FOLDS
    calibration = {"centre": centre, "spread": spread}
    errors = np.empty(len(alphas))
    for fold in range(_FOLDS):
        seen, name = folds != fold, f"alpha{fold}"
        calibration |= _fit_network(name, inputs[seen], alphas[seen], (64, 32), seed + fold)
        errors[~seen] = _run_network(calibration, name, inputs[~seen]) - alphas[~seen]
    rows = len(paper["alpha"])
    return calibration | _fit_errors(inputs[:rows], errors[:rows], paper["alpha"], seed)


def _fit_errors(inputs: np.ndarray, errors: np.ndarray, alphas: np.ndarray, seed: int) -> Arrays:
    """The likely size of the error; and its median and tail in each third of the image sizes."""
    log_pixels = inputs[:, _LOG_PIXELS]
    thirds = np.array_split(np.argsort(log_pixels, kind="stable"), 3)
    sizes = np.array([np.median(log_pixels[third]) for third in thirds])
    # Near the prior's ends the error has one sign whatever the estimator.
    inner = (alphas > ALPHA_RANGE[0] + 0.5) & (alphas < ALPHA_RANGE[1] - 0.5)
    biases = np.array([np.median(errors[third][inner[third]]) for third in thirds])
    misses = np.abs(errors - np.interp(log_pixels, sizes, biases))
    network = _fit_network("error", inputs, np.log(misses + 0.003), (12,), seed)
    ratios = misses / np.exp(_run_network(network, "error", inputs))
    reaches = np.array([np.quantile(ratios[third], COVERAGE) for third in thirds])
    return network | {"sizes": sizes, "biases": biases, "reaches": reaches}


def predict(calibration: Arrays, censuses: np.ndarray) -> np.ndarray:
    """Alpha and the two ends of its interval, on a new first axis."""
    inputs = (censuses - calibration["centre"]) / calibration["spread"]
    bias, reach = (
        np.interp(inputs[..., _LOG_PIXELS], calibration["sizes"], calibration[key])
        for key in ("biases", "reaches")
    )
    votes = [_run_network(calibration, f"alpha{fold}", inputs) for fold in range(_FOLDS)]
    alpha = np.clip(np.mean(votes, axis=0) - bias, *ALPHA_RANGE)
    reach *= np.exp(_run_network(calibration, "error", inputs))
    return np.clip([alpha, alpha - reach, alpha + reach], *ALPHA_RANGE)


@cache
def shipped_calibration() -> Arrays:
    with np.load(SHIPPED, allow_pickle=False) as arrays:
        return dict(arrays)


def _stress_large_views(simulated: Arrays) -> Arrays:
    """Count them three times, or the far larger errors on small crops would decide the fit."""
    log_pixels = simulated["census"][:, _LOG_PIXELS]
    repeats = np.where(log_pixels >= 2 * np.log(_SCENE_SIDES[0]), 3, 1)
    return {key: values.repeat(repeats, axis=0) for key, values in simulated.items()}


def _fit_network(
    name: str, inputs: np.ndarray, targets: np.ndarray, widths: tuple[int, ...], seed: int
) -> Arrays:
    """Each layer as one matrix, whose last row is the bias."""
    from sklearn.neural_network import MLPRegressor

    # An integer seed would shuffle every epoch alike.
    state = np.random.RandomState(seed)
    network = MLPRegressor(
        hidden_layer_sizes=widths, alpha=0.007, learning_rate_init=2e-3, random_state=state
    )
    epochs = []
    for _ in range(_EPOCHS):
        network.partial_fit(inputs, (targets - targets.mean()).astype(np.float32))
        epochs.append(list(map(np.vstack, zip(network.coefs_, network.intercepts_, strict=True))))
    # Averaging the weights of the last epochs removes the jitter of stochastic descent.
    layers = [np.mean(history, axis=0) for history in zip(*epochs[-_EPOCHS // 3 :], strict=True)]
    layers[-1][-1] += targets.mean()
    return {f"{name}_{depth}": layer for depth, layer in enumerate(layers)}


def _run_network(calibration: Arrays, name: str, values: np.ndarray) -> np.ndarray:
    for depth in count():
        if (layer := calibration.get(f"{name}_{depth}")) is None:
            break
        values = (np.maximum(values, 0) if depth else values) @ layer[:-1] + layer[-1]
    return values[..., 0]
