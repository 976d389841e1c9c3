"""Which channels belong together: copies of one, the colours of one scene, or unrelated stains."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations

import numpy as np

from leafwave.adapt.missing import filled
from leafwave.arrays import mix
from leafwave.noise import Noise
from leafwave.noise.level import cosine_basis, noise_sigma

# Mixing spreads the noisiest channel's errors over the rest. Past this ratio of sigmas, the
# quietest loses more by that than it gains from the others' edges.
_MOST_UNEQUAL_NOISE = 2.2
# The least concordance of two channels' edges at which mixing them lowers the error.
_LEAST_CONCORDANCE, _LEAST_JOINT_CONCORDANCE = 0.45, 0.14
# Edges are steps between the means of blocks of this side, which divides white noise by as much.
_BLOCK = 4
_ROUGH_BLOCKS = 1024
_STRIPS = 16


@contextmanager
def distinct_channels(frame: np.ndarray) -> Iterator[list[int]]:
    """The channels that need denoising: not a constant one, nor a copy of an earlier one.

    After the block, each copy is again equal to its original.
    """
    originals: dict[int, int] = {}
    for index, channel in enumerate(frame):
        if varies(channel):
            same = (other for other in originals if _equal(channel, frame[other]))
            originals[index] = next(same, index)
    yield sorted(set(originals.values()))
    for index, original in originals.items():
        if index != original:
            frame[index] = frame[original]


def varies(plane: np.ndarray) -> bool:
    parts = (plane[len(plane) // 2], plane)  # one row settles most planes
    return any(np.fmin.reduce(part, None) < np.fmax.reduce(part, None) for part in parts)


def _equal(first: np.ndarray, second: np.ndarray) -> bool:
    rows = (len(first) // 2, slice(None))  # one row settles most pairs
    return all(np.array_equal(first[part], second[part], equal_nan=True) for part in rows)


def channel_noises(
    channels: Sequence[np.ndarray], sigma: float | None, samples: Sequence[np.ndarray] | None
) -> list[Noise]:
    """Each channel's own noise. Of several, a rough estimate is enough to compare and fill them."""
    if samples:
        return [Noise.like(sample, sigma) for sample in samples]
    if sigma is not None:
        return [Noise(sigma)] * len(channels)
    if len(channels) == 1:
        return [Noise(noise_sigma(channels))]
    return [Noise(noise_sigma([channel], most_blocks=_ROUGH_BLOCKS)) for channel in channels]


def related_groups(
    channels: Sequence[np.ndarray],
    sigma: float | None,
    samples: Sequence[np.ndarray] | None,
    jointly: bool = False,
) -> list[list[int]]:
    """The channels, in groups that gain by being mixed: like edges, and like levels of noise.

    `jointly` is for a method that takes three colours at once, and gains from fainter likeness.
    """
    groups = [[index] for index in range(len(channels))]
    if len(channels) < 2 or min(channels[0].shape) < 2 * _BLOCK:
        return groups
    noises = channel_noises(channels, sigma, samples)
    sigmas = np.array([noise.sigma for noise in noises])
    with filled(channels, noises):
        edges, from_noise = _clear_edges(channels, noises)
    concordance = _concordance(edges, from_noise)
    if jointly and len(channels) == 3 and sigmas.max() <= _MOST_UNEQUAL_NOISE * sigmas.min():
        pairs = _concordance(_widespread(edges), from_noise)[[0, 0, 1], [1, 2, 2]]
        if np.median(pairs) > _LEAST_JOINT_CONCORDANCE:
            return [[0, 1, 2]]
    # A camera's colours share their noise, which can be coarse enough to hide their edges.
    if len(channels) == 3 and sigmas.all():
        for first, second in combinations(range(3), 2):
            if concordance[first, second] <= _LEAST_CONCORDANCE:
                concordance[first, second] = _noise_concordance(channels[first], channels[second])
    for pair in np.argsort(-concordance, axis=None, kind="stable"):
        if not concordance.flat[pair] > _LEAST_CONCORDANCE:
            break
        ends = divmod(pair, len(channels))
        joined = sorted(i for group in groups if not set(group).isdisjoint(ends) for i in group)
        if sigmas[joined].max() <= _MOST_UNEQUAL_NOISE * sigmas[joined].min():
            groups = [group for group in groups if group[0] not in joined] + [joined]
    return sorted(groups)


def _clear_edges(
    channels: Sequence[np.ndarray], noises: Sequence[Noise]
) -> tuple[np.ndarray, np.ndarray]:
    """Each channel's edges, and the variance that its noise gives them."""
    unit = max(noise.sigma for noise in noises)
    if not unit:
        return np.zeros((len(channels), _STRIPS)), np.zeros(len(channels))
    # An edge far above the noise costs a method no more than a clear one. Without this limit, a
    # scale bar drawn across unrelated stains would outweigh them.
    edges = np.clip([_edges(channel) / unit for channel in channels], -2, 2)
    return edges, np.array([np.mean((_edges(n.field((128, 128))) / unit) ** 2) for n in noises])


def _widespread(edges: np.ndarray) -> np.ndarray:
    """Less the strips where the channels agree most, such as those that hold a scale bar."""
    strips = np.array_split(edges, _STRIPS, axis=1)
    strips.sort(key=lambda strip: np.sum(strip * np.roll(strip, 1, axis=0)))
    return np.hstack(strips[: 3 * _STRIPS // 4])


def _concordance(edges: np.ndarray, from_noise: np.ndarray) -> np.ndarray:
    """2 cov(a, b) / (var a + var b) of each two channels' edges, less what is noise."""
    covariance = edges @ edges.T / max(edges.shape[1], 1)
    variances = np.maximum(np.diag(covariance) - from_noise, from_noise / 4 + 1e-12)
    return 2 * covariance / np.add.outer(variances, variances)


def _noise_concordance(first: np.ndarray, second: np.ndarray) -> float:
    """The same measure of two channels' noise, from that of their sum and their difference."""
    total, difference = (
        noise_sigma([first, second], (1, sign), most_blocks=_ROUGH_BLOCKS) for sign in (1, -1)
    )
    return 2 / (1 + (difference / total) ** 2) - 1 if total else 0.0


def _edges(plane: np.ndarray) -> np.ndarray:
    height, width = (side // _BLOCK * _BLOCK for side in plane.shape)
    rows = np.sum(plane[:height, :width].reshape(-1, _BLOCK, width), axis=1, dtype=float)
    means = sum(rows[:, column::_BLOCK] for column in range(_BLOCK)) / _BLOCK**2
    return np.concatenate([np.diff(means, axis=axis).ravel() for axis in (0, 1)])


def opponent_noises(channels: Sequence[np.ndarray], own: list[Noise], told: bool) -> list[Noise]:
    """The noise in each plane of `cosine_basis`, from each channel's `own`.

    Channels may share their noise, as a tinted or annotated grey image does. It then adds up in
    the first plane, so a sigma that was `told` for each channel is too low there.
    """
    if len(channels) == 1:
        return own
    basis = cosine_basis(len(channels))
    if samples := [noise.sample for noise in own if noise.sample is not None]:
        if all(np.array_equal(sample, samples[0]) for sample in samples):
            return own  # one grey sample stands for independent noise in each channel
        return [Noise.like(mix(samples, weights)) for weights in basis]
    if not told:
        return [Noise(noise_sigma(channels, weights)) for weights in basis]
    sigma = own[0].sigma
    if noise_sigma(channels, basis[1], most_blocks=64) > 0.75 * sigma:  # plainly not shared
        return own
    first, *others = (noise_sigma(channels, w, most_blocks=_ROUGH_BLOCKS) for w in basis)
    if first > sigma and max(others) < sigma / 2:
        return [Noise(np.sqrt(len(channels) * sigma**2 - np.sum(np.square(others)))), *own[1:]]
    return own
