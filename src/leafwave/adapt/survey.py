"""What noise an image has, judged by leafnet's blind network on a sample of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from leafwave.adapt.missing import fill
from leafwave.adapt.outliers import level_outliers
from leafwave.arrays import root_mean_square, sample_of_tiles
from leafwave.denoisers.catalog import CATALOG
from leafwave.noise import Noise
from leafwave.noise.level import noise_sigma
from leafwave.noise.poisson import PoissonGaussian

# The network describes the noise in blocks of this side, and needs a few of them.
_BLOCK, _FEWEST_BLOCKS = 8, 16
# Noise is found where the network removes at least this share of the image's fine detail.
_FAINTEST = 0.02
# The network takes white noise of up to twice this share of the range for a photograph's own grain.
_GRAIN = 0.011
_LEAST_CORRELATION = 0.15
_LEAST_WHITENESS = -5
_MOST_MISFIT = 0.2
# Fine texture imitates correlated noise, but leaves no place where noise is nearly all the detail.
# Between these shares doubt fades; in full doubt, the change is at most this share of the range.
_DOUBT_IN_GREY, _DOUBT_IN_COLOUR, _HARMLESS = (0.82, 0.9), (0.66, 0.76), 0.008


class Survey(NamedTuple):
    """`kind` is "none", "white", "photon", "correlated" or "uneven", and `sigma` its level.

    `found` is the sample's noise, if correlated. `growth` is how it rises with brightness, if it
    does. `trust` is the share of it that is safe to remove.
    """

    kind: str
    sigma: float
    found: list[np.ndarray] | None = None
    growth: PoissonGaussian | None = None
    trust: float = 1
    by_channel: bool = False  # whether each channel has a level of its own

    def in_units(self, black: float, span: float) -> "Survey":
        """From a scale of 0 to 1."""
        law = self.growth and PoissonGaussian(
            span * self.growth.gain, 0.0, black + span * self.growth.offset
        )
        found = self.found and [span * plane for plane in self.found]
        return self._replace(sigma=span * self.sigma, found=found, growth=law)

    @property
    def suits_all_channels(self) -> bool:
        """Three channels have no noise, or share it, as demosaiced colours do."""
        if self.found is None:
            return self.kind == "none"
        products = np.corrcoef([plane.ravel() for plane in self.found])
        return bool(np.abs(products[np.triu_indices(3, 1)]).max() > _LEAST_CORRELATION)


class _Blocks(NamedTuple):
    """One value for each block that has data, is not flat, and so may show noise."""

    level: np.ndarray
    correlation: np.ndarray
    whiteness: np.ndarray
    brightness: np.ndarray
    still: np.ndarray  # the share of pixels that are clipped, or equal to their neighbours
    removed: np.ndarray  # the mean square of the noise found
    detail: np.ndarray  # the mean squared difference between neighbours, down plus along
    explained: np.ndarray  # the share of the fine detail that was found to be noise
    roughness: np.ndarray  # the fine detail that is left

    def where(self, chosen: np.ndarray) -> "_Blocks":
        return _Blocks(*(values[chosen] for values in self))


def survey(channels: Sequence[np.ndarray]) -> Survey:
    """Of one grey channel, or of red, green and blue."""
    sigmas = np.array([noise_sigma([channel]) for channel in channels])
    white = root_mean_square(sigmas)
    sample = np.array([sample_of_tiles(channel) for channel in channels], float)
    height, width = (side // (2 * _BLOCK) * 2 * _BLOCK for side in sample.shape[1:])
    sample = sample[:, :height, :width]
    if sample.size == 0 or (known := _means(np.isnan(sample)) < 0.5).sum() < _FEWEST_BLOCKS:
        return Survey("white", white)
    for seed, plane in enumerate(sample):
        fill(plane, Noise(white), seed)
        level_outliers(plane, white)
    low, span = sample.min(), np.ptp(sample)
    sample = (sample - low) / (span or 1)
    detail = _detail(sample)
    if not (live := known & (detail > 0)).any():
        return Survey("none", 0.0)
    if white:
        sigmas /= span
    else:  # most of the image is flat
        flat = ~np.kron(live, np.ones((_BLOCK, _BLOCK), bool))
        sigmas = np.array([noise_sigma([np.where(flat, np.nan, plane)]) for plane in sample])
    blocks, found, estimate = _examined(sample, detail, live)
    judged = _judged(blocks, found, estimate, sigmas).in_units(float(low), float(span))
    # A large image may have noise between the sample's tiles.
    is_clean = judged.kind == "none" and channels[0].size <= 2 * sample[0].size
    return judged._replace(trust=0) if is_clean else judged


def _examined(
    sample: np.ndarray, detail: np.ndarray, live: np.ndarray
) -> tuple[_Blocks, np.ndarray, np.ndarray]:
    """The live blocks, the noise that the network finds, and the rest, of a sample on 0..1."""
    # By name, so that a job which is told the noise does not depend on the network.
    found, *reports = (
        output.astype(float) for output in CATALOG["leafnet"].load("examine")(sample)
    )
    estimate = sample - found
    still, corner = (sample == 0) | (sample == 1), sample[:, 1:, 1:]
    still[:, 1:, 1:] |= (corner == sample[:, 1:, :-1]) & (corner == sample[:, :-1, 1:])
    maps = [report[0] for report in reports]
    maps += [_means(estimate), _means(still), _means(found**2), detail]
    maps += [_detail(found) / np.where(live, detail, 1), _detail(estimate)]
    return _Blocks(*maps).where(live), found, estimate


def _judged(blocks: _Blocks, found: np.ndarray, estimate: np.ndarray, sigmas: np.ndarray) -> Survey:
    """`sigmas` are the channels' levels of noise, if it is white."""
    sigma, white = root_mean_square(blocks.level), root_mean_square(sigmas)
    evidence = np.quantile(blocks.explained, 0.98)
    is_even = sigmas.max() <= 1.25 * sigmas.min()
    share = 0.2 if white < _GRAIN else 0.4  # a change that shows needs more proof
    if is_even and 0 < white < 2 * _GRAIN and _is_plain_grain(blocks, white, share):
        return Survey("white", 1.01 * white)
    if evidence < _FAINTEST:
        return Survey("none", 0.0)
    growth = _growth(blocks, _means(estimate).min())
    # The network's own figure counts the offset that clipping leaves, so the noise must agree.
    correlation = np.average(blocks.correlation, weights=blocks.level + 1e-30)
    if min(correlation, _neighbour_correlation(found) + 0.05) > _LEAST_CORRELATION:
        cautious = min(_HARMLESS / np.sqrt(blocks.removed.mean()), 1)
        doubt = _DOUBT_IN_GREY if len(found) == 1 else _DOUBT_IN_COLOUR
        trust = np.interp(evidence, doubt, [cautious, 1])
        return Survey("correlated", sigma, list(found), growth, float(trust))
    free = blocks.where(blocks.still < 0.07)
    if is_even and _is_white(free, white, growth):
        return Survey("white", _white_level(free, white))
    if growth and evidence > _DOUBT_IN_COLOUR[0] and _obeys(found, estimate, growth):
        return Survey("photon", sigma, None, growth)
    return Survey("uneven", sigma, by_channel=not is_even)


def _is_plain_grain(blocks: _Blocks, white: float, share: float = 0.2) -> bool:
    """This share of the blocks show white noise of this level and nothing else."""
    ratios = blocks.detail / (4 * white**2)
    quiet, usual = np.quantile(ratios, [0.03, share])
    return bool(quiet > 0.55 and usual < 1.1)


def _white_level(free: _Blocks, white: float) -> float:
    """In the smoothest blocks `white` counts texture as noise, and the network errs the other way.

    Too low a level costs most where the image is flat, and there all of the noise is found.
    """
    smoothest = free.where(free.roughness <= np.quantile(free.roughness, 0.05))
    seen = np.clip(1.03 * np.sqrt(smoothest.removed.mean()), 0.5 * white, white)
    return float(max((white + seen) / 2, 1.01 * np.sqrt(np.median(free.removed))))


def _is_white(free: _Blocks, white: float, growth: PoissonGaussian | None) -> bool:
    """The network says so; or, where nothing is clipped, the level is the same everywhere."""
    if len(free.level) < _FEWEST_BLOCKS / 2 or np.sqrt(free.removed.mean()) < 0.4 * white:
        return False
    low, middle, high = np.quantile(free.level, [0.1, 0.5, 0.9])
    if growth and free.whiteness.mean() < 0:  # clipping too lowers the level in the dark
        darker, brighter = np.quantile(free.brightness, [0.25, 0.75])
        ends = free.level[free.brightness <= darker], free.level[free.brightness >= brighter]
        if np.median(ends[1]) > 1.12 * np.median(ends[0]):
            return False
    if _is_plain_grain(free, white) and high < 2.5 * white:  # the rest is texture
        return True
    is_uniform = free.whiteness.mean() > _LEAST_WHITENESS or high < 1.7 * low
    return bool(is_uniform and 0.7 * middle < white < 1.3 * middle)


def _growth(blocks: _Blocks, darkest: float) -> PoissonGaussian | None:
    """A line of variance against brightness, if one fits and it rises by over a half.

    Each twelfth of the blocks, by brightness, gives one point from its smoothest quarter.
    """
    points = []
    for band in np.array_split(blocks.brightness.argsort(), 12):
        ranked = band[np.argsort(blocks.roughness[band] / (blocks.level[band] ** 2 + 1e-30))]
        smooth = blocks.where(ranked[: max(len(band) // 4, 2)])
        points += [(smooth.brightness.mean(), 1.04 * smooth.removed.mean())] if len(band) else []
    brightness, variance = np.transpose(points)
    if not np.ptp(brightness) or not variance.all():
        return None
    position = (brightness - darkest) / (brightness.max() - darkest)
    design, expected = np.column_stack([np.ones_like(position), position]), variance
    for _ in range(4):  # errors are in proportion to the variance, and texture makes outliers
        spread = np.hypot(expected, 5 * (variance - expected))
        floor, rise = np.linalg.lstsq(design / spread[:, None], variance / spread)[0]
        expected = np.maximum(floor + rise * position, 0.05 * variance.mean())
    misfit = np.median(abs(variance - np.maximum(floor + rise * position, 0)) / expected)
    if expected[-1] < 1.5 * expected[0] or misfit > _MOST_MISFIT:
        return None
    gain = float(rise / (brightness.max() - darkest))
    return PoissonGaussian(gain, 0.0, float(darkest - max(floor, 0) / gain))


def _obeys(found: np.ndarray, estimate: np.ndarray, law: PoissonGaussian) -> bool:
    """No channel has much more noise anywhere than the law allows, and a few stray photons."""
    seen, brightness = (_in_blocks(planes).mean(axis=(2, 4)) for planes in (found**2, estimate))
    allowed = 1.6 * law.gain * (brightness - law.offset) + 3 * law.gain**2 / _BLOCK**2
    excess = np.maximum(seen - allowed, 0).sum(axis=(1, 2))
    return bool((excess <= 0.025 * seen.sum(axis=(1, 2))).all())


def _neighbour_correlation(noise: np.ndarray) -> float:
    """From the differences 1 and 4 pixels apart, which no slow offset affects."""
    near, far = (
        np.mean((noise[:, lag:] - noise[:, :-lag]) ** 2)
        + np.mean((noise[..., lag:] - noise[..., :-lag]) ** 2)
        for lag in (1, 4)
    )
    return float(1 - near / far)


def _detail(planes: np.ndarray) -> np.ndarray:
    blocks = _in_blocks(planes)
    down, along = (np.square(np.diff(blocks, axis=axis)).mean(axis=(0, 2, 4)) for axis in (2, 4))
    return down + along


def _means(planes: np.ndarray) -> np.ndarray:
    return _in_blocks(planes).mean(axis=(0, 2, 4))


def _in_blocks(planes: np.ndarray) -> np.ndarray:
    return planes.reshape(len(planes), planes.shape[1] // _BLOCK, _BLOCK, -1, _BLOCK)
