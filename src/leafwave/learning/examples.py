"""Training examples: crops of rich dead leaves with fresh noise, made on the training device."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from leafwave.errors import InputError
from leafwave.learning import sources
from leafwave.learning.dice import Dice, filtered, gaussian
from leafwave.leaves.rich import rich_leaves
from leafwave.threads import parallel_map

IMAGE_SIDE = 256
SMALLEST_SAMPLE = 80
# Filters wrap around, and JPEG and the mosaic have a grid. A crop within this margin hides both.
_MARGIN = 16
_WHITE_LEVEL = 2**15 - 1

# Sigma, on the 0..255 scale, is log-uniform between these quantiles. The tails teach the network
# about 16-bit data and about planes with almost no contrast.
_SIGMA_QUANTILES = {0: 0.05, 0.02: 1.5, 0.14: 10, 0.96: 70, 1: 600}


class Source(NamedTuple):
    """`shares` are sixteenths of a grey and a colour batch. Scenes are enlarged up to `zoom`."""

    draw: Callable[[Tensor, int], sources.Pair]
    shares: tuple[int, int]
    zoom: float


SOURCES = (
    Source(sources.noiseless, (3, 2), 1.3),
    Source(sources.white, (3, 2), 1.3),
    Source(sources.grainy, (2, 1), 2),
    Source(sources.photon_counts, (6, 1), 2.5),
    Source(sources.raw_photograph, (1, 4), 6),
    Source(sources.camera_jpeg, (1, 6), 3),
)


class Examples(NamedTuple):
    """`image` runs from 0 to 1, and `noise` is in its units. The others have one value an image."""

    image: Tensor
    noise: Tensor
    sigma: Tensor
    is_white: Tensor


def render_image(index: int, seed: int, without: Collection[str]) -> np.ndarray:
    """(3, side, side), in 16 bits to save memory."""
    rng = np.random.default_rng([seed, 0, index])
    image = rich_leaves(IMAGE_SIDE, seed=rng, colour=True, without=without).image
    return np.round(np.moveaxis(image, -1, 0) * _WHITE_LEVEL).astype(np.int16, order="C")


def render_pool(count: int, seed: int, without: Collection[str] = ()) -> Tensor:
    images = parallel_map(lambda index: render_image(index, seed, without), range(count))
    return torch.from_numpy(np.array(images))


def known_noise(
    pool: Tensor, count: int, side: int, channels: int, sample: Tensor | None = None
) -> Examples:
    """The noise is white and Gaussian, or else like `sample`, from `standardised_sample`."""
    clean = sources.in_channels(sources.stained(_crops(pool, count, side, 0.3), 0.02), channels)
    strata = (np.arange(count) + torch.rand(count).numpy()) / count
    logarithms = np.interp(strata, [*_SIGMA_QUANTILES], np.log([*_SIGMA_QUANTILES.values()]))
    sigma = (
        torch.tensor(np.exp(logarithms) / 255, dtype=clean.dtype).view(-1, 1, 1, 1).to(clean.device)
    )
    noise = torch.randn_like(clean)
    if sample is not None:
        noise = _imitated(_windows(sample.expand(count, 1, -1, -1), side), noise)
    return _normalised(clean + sigma * noise, clean, sigma, torch.ones_like(sigma))


def unknown_noise(pool: Tensor, count: int, side: int, channels: int) -> Examples:
    """Each of `SOURCES` in its share, rounded up."""
    parts = []
    for source in SOURCES:
        number = -(-count * source.shares[channels == 3] // 16)
        scenes = _scenes(pool, number, side + _MARGIN, source.zoom)
        pair = _windows(torch.cat(source.draw(scenes, channels), 1)[..., 4:-4, 4:-4], side)
        noisy, clean, is_framed = _framed(*_turned(pair).split(channels, 1))
        clipped = ((noisy == 0) | (noisy == 1)).float().mean((1, 2, 3), keepdim=True)
        is_white = ~is_framed & (clipped < 0.01) & (source.draw is sources.white)
        parts.append((noisy, clean, torch.zeros_like(clipped), is_white.float()))
    return _normalised(*map(torch.cat, zip(*parts, strict=True)))


def standardised_sample(sample: np.ndarray) -> Tensor:
    """A measured noise image, with mean 0 and variance 1."""
    sample = np.asarray(sample, float)
    if sample.ndim != 2 or min(sample.shape) < SMALLEST_SAMPLE:
        raise InputError(
            f"the noise sample must be grey and at least {SMALLEST_SAMPLE}x{SMALLEST_SAMPLE}, "
            f"not of shape {sample.shape}"
        )
    if not np.isfinite(sample).all() or not np.ptp(sample):
        raise InputError("the noise sample must be finite and not constant")
    return torch.tensor((sample - sample.mean()) / sample.std(), dtype=torch.float32)


def _crops(pool: Tensor, count: int, side: int, reduced_share: float) -> Tensor:
    """Some are from reduced images, which are as busy and sharp as small photographs."""
    images = pool[torch.randint(len(pool), (count,), device=pool.device)]
    crops = _windows(images, side).float()
    if number := round(reduced_share * count):
        size = int(torch.randint(max(side, IMAGE_SIDE // 2), IMAGE_SIDE * 3 // 4, ()))
        reduced = functional.interpolate(images[:number].float(), size, mode="bicubic")
        chosen = torch.randperm(count, device=pool.device)[:number]
        crops[chosen] = _windows(reduced, side).clamp(0, _WHITE_LEVEL)
    crops = _turned(crops / _WHITE_LEVEL)
    return Dice(crops).maybe(0.5, crops.flip(1), crops)


def _windows(images: Tensor, side: int) -> Tensor:
    """A square from each image, anywhere."""
    windows = images.unfold(2, side, 1).unfold(3, side, 1)
    top, left = (torch.randint(n, (len(images),), device=images.device) for n in windows.shape[2:4])
    return windows[torch.arange(len(images), device=images.device), :, top, left]


def _turned(images: Tensor) -> Tensor:
    dice = Dice(images)
    images = dice.maybe(0.5, images.flip(2), images)
    images = dice.maybe(0.5, images.flip(3), images)
    return dice.maybe(0.5, images.transpose(2, 3), images).contiguous()


def _scenes(pool: Tensor, count: int, side: int, most_zoom: float) -> Tensor:
    """Crops as varied as what people bring: enlarged and soft, faint, or as stark as a drawing."""
    crops = _crops(pool, count, side, 0.5 / most_zoom**2)
    dice = Dice(crops)
    shrinking = torch.eye(2, 3, device=pool.device) / dice.log_uniform(1, most_zoom)[:, 0]
    grid = functional.affine_grid(shrinking, list(crops.shape), align_corners=False)
    enlarged = functional.grid_sample(crops, grid, "bicubic", "border", align_corners=False)
    softened = filtered(enlarged, gaussian(crops, dice.uniform(0, 0.3 * most_zoom)))
    scenes = dice.maybe(min(0.35 * most_zoom - 0.25, 0.9), softened, crops)
    mean = scenes.mean((2, 3), keepdim=True)
    scenes = mean + (scenes - mean) * dice.maybe(0.25, dice.log_uniform(0.1, 1), 1)
    grey = scenes.mean(1, keepdim=True)
    middle = grey.mean((2, 3), keepdim=True) + dice.uniform(-2.5, 2.5) * grey.std(
        (2, 3), keepdim=True
    )
    stark = 0.5 + (dice.maybe(0.7, grey, scenes) - middle) * dice.log_uniform(2, 60)
    return dice.maybe(0.15 / most_zoom, stark, scenes).clamp(0, 1)


def _framed(noisy: Tensor, clean: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Some images in a round or straight frame, which is flat or has faint noise of its own."""
    dice = Dice(noisy)
    position = torch.linspace(-1, 1, noisy.shape[-1], device=noisy.device)
    down, along = position[:, None] + dice.uniform(-1, 1), position + dice.uniform(-1, 1)
    distance = (down**2 * dice.chance(0.7) + along**2 * dice.chance(0.7)).sqrt()
    outside = (distance > dice.uniform(0.6, 1.4)) & dice.chance(0.08)
    frame = dice.maybe(0.5, dice.uniform(-0.2, 1.3).clamp(0, 1))
    faint = dice.maybe(0.4, dice.uniform(0, 2) / 255) * torch.randn_like(noisy)
    is_framed = outside.flatten(1).any(1).view(-1, 1, 1, 1)
    return torch.where(outside, frame + faint, noisy), torch.where(outside, frame, clean), is_framed


def _normalised(noisy: Tensor, clean: Tensor, sigma: Tensor, is_white: Tensor) -> Examples:
    """On the range of an imagined whole image, which may be wider than that of its crop."""
    dice = Dice(noisy)
    low, high = noisy.amin((1, 2, 3), keepdim=True), noisy.amax((1, 2, 3), keepdim=True)
    below, above = clean.amin((1, 2, 3), keepdim=True), 1 - clean.amax((1, 2, 3), keepdim=True)
    above = above.relu() + dice.maybe(0.05, dice.log_uniform(0.3, 20))
    low = low - below.relu() * dice.uniform(-0.3, 1.5).clamp(0, 1) * (low != 0)
    span = high + above * dice.uniform(-0.3, 1.5).clamp(0, 1) * (high != 1) - low
    span = span.clamp(min=1 / 255)
    return Examples((noisy - low) / span, (noisy - clean) / span, sigma / span, is_white)


def _imitated(measured: Tensor, white: Tensor) -> Tensor:
    """New noise with the values of `measured` and about its spectrum: none is learnt by heart."""
    shaped = filtered(
        white, torch.fft.rfft2(measured).abs() / torch.fft.rfft2(white).abs().clamp(min=1e-9)
    )
    values = measured.flatten(1).sort().values
    return torch.empty_like(values).scatter_(1, shaped.flatten(1).argsort(), values).view_as(white)
