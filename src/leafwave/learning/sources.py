"""The kinds of image that a blind network learns from. Each returns a noisy and a clean batch.

Scenes are RGB from 0 to 1, and levels of noise are written in 8-bit grey levels.
"""

import torch
from torch import Tensor

from leafwave.learning import compression, sensor
from leafwave.learning.dice import Dice, filtered, gaussian, rms

Pair = tuple[Tensor, Tensor]


def in_channels(scene: Tensor, channels: int) -> Tensor:
    return scene if channels == 3 else compression.to_ycbcr(scene)[:, :1]


def stained(scene: Tensor, probability: float) -> Tensor:
    """Some scenes with each channel from another, as a microscope's stains are unrelated."""
    unrelated = torch.stack([scene[:, channel].roll(2 * channel, 0) for channel in range(3)], 1)
    return Dice(scene).maybe(probability, unrelated, scene)


def noiseless(scene: Tensor, channels: int) -> Pair:
    """Photographs and drawings to leave alone, with the faint grain and JPEG of good ones."""
    dice = Dice(scene)
    scene = in_channels(scene, channels)
    scene = scene + dice.maybe(0.4, dice.log_uniform(0.3, 1.6) / 255) * _grain(scene)
    packed, _ = compression.compressed(scene, scene, dice.uniform(70, 98))
    scene = dice.maybe(0.3, packed, scene).clamp(0, 1)
    scene = dice.maybe(0.8, _in_8_bits(scene), scene)
    return scene, scene


def white(scene: Tensor, channels: int) -> Pair:
    """White Gaussian noise, as it is or clipped by an 8-bit file."""
    dice = Dice(scene)
    clean = in_channels(scene, channels)
    noisy = clean + dice.log_uniform(3, 70) / 255 * torch.randn_like(clean)
    return dice.maybe(0.6, _in_8_bits(noisy), noisy), clean


def raw_photograph(scene: Tensor, channels: int) -> Pair:
    """A camera's raw data, developed with no noise reduction."""
    dice = Dice(scene)
    exposure = dice.maybe(0.5, dice.log_uniform(0.1, 1), 1)
    pair = sensor.exposed(exposure * scene, dice.log_uniform(3e-4, 6e-2) * exposure**0.7)
    noisy, clean = (in_channels(image, channels) for image in pair)
    return _saved(noisy, clean, 0.15, dice.uniform(80, 100))


def camera_jpeg(scene: Tensor, channels: int) -> Pair:
    """A camera's own JPEG: it has smoothed the noise, most of all in chroma, and sharpened."""
    dice = Dice(scene)
    exposure = dice.maybe(0.4, dice.log_uniform(0.35, 1), 1)
    pair = sensor.exposed(exposure * scene, dice.log_uniform(1e-4, 4e-3))
    noisy, clean = (compression.to_ycbcr(image)[:, :channels] for image in pair)
    sharpening = 1 + dice.maybe(0.7, dice.uniform(0, 1.3)) * (
        1 - gaussian(scene, dice.uniform(0.6, 1.8))
    )
    luma_loss = gaussian(scene, dice.uniform(0.15, 1))
    chroma_loss = gaussian(scene, dice.log_uniform(0.7, 3.5)).lerp(
        luma_loss, dice.maybe(0.4, dice.uniform(0, 0.25))
    )

    def response(luma: Tensor, chroma: Tensor) -> Tensor:
        return torch.cat([sharpening * luma, chroma, chroma], 1)[:, :channels]

    noise = filtered(noisy - clean, response(luma_loss, chroma_loss * dice.log_uniform(0.5, 2.6)))
    # Noise reduction spares edges: the scene is blurred less than the noise, which lingers there.
    spared = dice.uniform(0.1, 1)
    clean = filtered(clean, response(luma_loss**spared, chroma_loss**spared))
    noise = noise / rms(compression.to_rgb(noise))
    level = dice.log_uniform(2, 13) / 255
    noise = _cored(noise, dice.maybe(0.35, dice.uniform(0, 0.9))) * level
    noise = noise * (1 + dice.maybe(0.5, dice.uniform(0, 0.8)) * _edges(clean[:, :1], level))
    noisy, clean = compression.to_rgb(clean + noise), compression.to_rgb(clean).clamp(0, 1)
    return _saved(noisy, clean, 0.85, 100 - dice.log_uniform(1, 22))


def grainy(scene: Tensor, channels: int) -> Pair:
    """Film, resized pictures and the rest: any short correlation, and any law of brightness."""
    dice = Dice(scene)
    clean = in_channels(scene, channels)
    brightness = compression.to_ycbcr(clean)[:, :1].clamp(0, 1)
    profile = dice.uniform(-1.5, 1.5) * brightness + dice.uniform(-4, 0.5) * (brightness - 0.5) ** 2
    noise = (
        _grain(clean)
        * dice.maybe(0.7, profile.exp(), 1)
        * dice.maybe(0.3, dice.log_uniform(0.5, 2, channels), 1)
    )
    noisy = clean + dice.log_uniform(4, 35) / 255 * noise / rms(noise)
    return _saved(noisy, clean, 0.4, dice.uniform(60, 98))


def photon_counts(scene: Tensor, channels: int) -> Pair:
    """A microscope or telescope: few photons, often from sparse objects on a dark ground."""
    dice = Dice(scene)
    scene = in_channels(stained(scene, 0.5 * (channels == 3)), channels)
    layers = scene + dice.maybe(0.5, dice.uniform()) * scene.roll(1, 0)  # light adds up
    floor = layers.mean((2, 3), keepdim=True) + dice.uniform(-2, 1.7) * layers.std(
        (2, 3), keepdim=True
    )
    glow = (layers - floor).relu() ** dice.uniform(1, 2.2)
    haze = dice.maybe(0.6, dice.uniform(0, 0.6))
    spread = gaussian(scene, dice.log_uniform(0.4, 2.5)).lerp(
        gaussian(scene, dice.uniform(2, 5)), haze
    )
    glow = filtered(glow, spread).relu()
    glow = glow / (glow.amax((1, 2, 3), keepdim=True) + 1e-6) * dice.log_uniform(0.15, 1.3)
    clean = dice.maybe(0.75, glow + dice.log_uniform(0.001, 0.15), scene.clamp(min=0))

    photon = 1 / dice.log_uniform(3, 1000)
    counts = torch.poisson(clean / photon)
    # Photomultipliers amplify each photon by a different amount.
    variance = (
        dice.maybe(0.5, dice.uniform(0, 0.5)) * counts
        + dice.maybe(0.65, dice.log_uniform(0.05, 4)) ** 2
    )
    noise = photon * (counts + variance.sqrt() * torch.randn_like(counts)) - clean
    # Colour sensors interpolate, and scanners smear along the line.
    width = dice.maybe(0.35, dice.uniform(0.35, 0.95))
    smeared = filtered(
        noise, gaussian(scene, width, width.maximum(dice.maybe(0.15, dice.uniform(0.2, 0.7))))
    )
    noise = torch.where((smeared - noise).abs() > 1e-5, smeared, noise)
    lines = torch.randn_like(noise[..., :1]) * dice.maybe(0.15, dice.uniform(0, 0.15)) * rms(noise)
    offset = dice.maybe(0.4, dice.uniform(0, 0.1))
    noisy, clean, is_8_bit = clean + noise + lines + offset, clean + offset, dice.chance(0.5)
    return torch.where(is_8_bit, _in_8_bits(noisy), noisy), torch.where(
        is_8_bit, clean.clamp(0, 1), clean
    )


def _grain(images: Tensor) -> Tensor:
    """Gaussian noise of variance 1, from white to blurred and from grey to coloured."""
    dice = Dice(images)
    noise = torch.randn_like(images)
    noise = noise.lerp(
        noise.mean(1, keepdim=True), dice.maybe(0.7, dice.uniform(0, 1.3)).clamp(max=1)
    )
    width = dice.maybe(0.75, dice.uniform(0.15, 1.1))
    response = gaussian(images, width * dice.uniform(0.85, 1.15), width)
    noise = filtered(
        noise, response.lerp(gaussian(images, 2 * width), dice.maybe(0.3, dice.uniform(0, 0.6)))
    )
    return noise / rms(noise)


def _cored(noise: Tensor, share: Tensor) -> Tensor:
    """Fine noise under a threshold is partly removed, which leaves specks and blotches."""
    fine = noise - filtered(noise, gaussian(noise, 1.5))
    bound = 1.5 * fine.std((2, 3), keepdim=True)
    noise = noise - share * fine.clamp(-bound, bound)
    return noise / rms(compression.to_rgb(noise))


def _edges(luma: Tensor, level: Tensor) -> Tensor:
    """From 0 where detail is fainter than `level`, to 1 where it is far stronger."""
    blur = gaussian(luma, 1.5)
    energy = filtered((luma - filtered(luma, blur)).square(), blur).relu()
    return energy / (energy + level**2)


def _saved(noisy: Tensor, clean: Tensor, probability: float, quality: Tensor) -> Pair:
    """In an 8-bit file, which with this probability is a JPEG."""
    chosen = Dice(noisy).chance(probability)
    packed, softened = compression.compressed(noisy, clean, quality)
    return _in_8_bits(torch.where(chosen, packed, noisy)), torch.where(
        chosen, softened, clean
    ).clamp(0, 1)


def _in_8_bits(images: Tensor) -> Tensor:
    return (255 * images).round().clamp(0, 255) / 255
