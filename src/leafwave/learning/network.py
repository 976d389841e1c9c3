"""One U-Net for grey and colour, told the noise's level or blind to it. It returns the noise."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

# Features saturate here, so that any contrast, however high, resembles one met in training.
_SATURATION = 8.0
# The level of the U-Net at which a blind network describes the noise: blocks of 8x8 pixels.
_REPORTING_LEVEL = 2
REPORT_BLOCK = 2 ** (_REPORTING_LEVEL + 1)


class Shape(NamedTuple):
    """Level k has `widths[k]` features at 1 / 2^(k+1) of the image's resolution.

    `down` and `up` count each level's blocks on the way down and on the way back up.
    """

    widths: Sequence[int]
    down: Sequence[int]
    up: Sequence[int]


_WIDE = Shape((48, 64, 96, 128), (1, 1, 1, 1), (1, 2, 2))
_DEEP = Shape((32, 64, 96, 128), (1, 2, 1, 1), (2, 2, 2))


class Finding(NamedTuple):
    """What a blind network returns. All but `noise` have one value a block."""

    noise: Tensor
    level: Tensor  # the noise's root mean square
    correlation: Tensor  # between the noise of neighbouring pixels
    whiteness: Tensor  # log odds that the noise is white, unclipped and the same everywhere


class Network(nn.Module):
    """The image runs from 0 (black) to 1 (white), and its sides are multiples of 16.

    Each level reads the image's detail at its own scale, in units of the noise.
    """

    def __init__(self, channels: int, blind: bool) -> None:
        super().__init__()
        widths, down, up = _DEEP if blind and channels == 1 else _WIDE
        steps = list(pairwise(widths))
        self.read = nn.ModuleList(_ZeroSumFilters(channels, width) for width in widths)
        self.read_tone = nn.Sequential(
            nn.Conv2d(channels * (3 if blind else 1), 16, 1), nn.ReLU(), nn.Conv2d(16, widths[1], 1)
        )
        self.encode = nn.ModuleList(_blocks(*level) for level in zip(widths, down, strict=True))
        self.shrink = nn.ModuleList(nn.Conv2d(fine, coarse, 2, 2) for fine, coarse in steps)
        self.grow = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in steps)
        self.decode = nn.ModuleList(_blocks(*level) for level in zip(widths, up, strict=False))
        self.write = nn.Conv2d(widths[0], 4 * channels, 3, padding=1)
        nn.init.zeros_(self.write.weight)
        self.channels, self.blind = channels, blind
        if blind:
            for level in (1, 2, 3):
                self.encode[level].append(_Overview(widths[level]))  # type: ignore[operator]
            self.write_report = nn.Conv2d(widths[_REPORTING_LEVEL], 3, 1)

    def forward(self, image: Tensor, sigma: Tensor | None = None) -> Tensor | Finding:
        """`sigma`, of shape (batch, 1, 1, 1), is for a network that is not blind."""
        unit = _typical_detail(image) if sigma is None else sigma
        scaled = (image - image.mean((2, 3), keepdim=True)) / unit
        decoded = self._decode(self._encode(scaled, self._tone(image)))
        is_narrow = self.channels == 1 and torch.onnx.is_in_onnx_export()
        noise = (_in_fours(self.write, decoded[0]) if is_narrow else self.write(decoded[0])).float()
        if not self.blind:
            return functional.pixel_shuffle(noise * (unit * _trust(scaled)), 2)
        level, *others = self.write_report(decoded[_REPORTING_LEVEL]).float().split(1, 1)
        noise = functional.pixel_shuffle(noise * unit, 2)
        return Finding(noise, functional.softplus(level) * unit, *others)

    def _tone(self, image: Tensor) -> Tensor:
        """The local colour, and for a blind network the shares of pixels at black and at white."""
        planes = [4 * functional.avg_pool2d(image, 4) - 2]
        if self.blind:
            for at_limit in (image < 1e-6, image > 1 - 1e-6):
                planes.append(4 * functional.avg_pool2d(at_limit.float(), 4))
        return self.read_tone(torch.cat(planes, 1).contiguous(memory_format=torch.channels_last))

    def _encode(self, scaled: Tensor, tone: Tensor) -> list[Tensor]:
        levels = [self.encode[0](self.read[0](scaled))]
        for level in range(1, len(self.read)):
            scaled = functional.avg_pool2d(scaled, 2)
            features = self.shrink[level - 1](levels[-1]) + self.read[level](scaled)
            levels.append(self.encode[level](features + tone if level == 1 else features))
        return levels

    def _decode(self, levels: list[Tensor]) -> list[Tensor]:
        for level in reversed(range(len(self.decode))):
            grown = _doubled(self.grow[level](levels[level + 1]))
            levels[level] = self.decode[level](levels[level] + grown)
        return levels


@torch.autocast("cuda", enabled=False)  # which would widen the features to single precision
def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2)


def _in_fours(filters: nn.Conv2d, features: Tensor) -> Tensor:
    """Four 3x3 filters, at 2x2 places at once. ONNX Runtime always pays for 16 outputs."""
    assert filters.bias is not None
    shifted = [functional.pad(filters.weight, (x, 1 - x, y, 1 - y)) for y in (0, 1) for x in (0, 1)]
    weight = torch.stack(shifted, 1).reshape(16, filters.in_channels, 4, 4)
    bias = torch.stack([filters.bias] * 4, 1).reshape(16)
    return functional.pixel_shuffle(functional.conv2d(features, weight, bias, 2, 1), 2)


def _detail_energy(image: Tensor) -> Tensor:
    """The variance within each block of 2x2 pixels, averaged over the channels."""
    blocks = functional.pixel_unshuffle(image, 2).unflatten(1, (-1, 4))
    return (blocks - blocks.mean(2, keepdim=True)).square().mean((1, 2))[:, None]


def _typical_detail(image: Tensor) -> Tensor:
    """A rough unit of noise: the geometric mean of the detail in the blocks that are not flat."""
    energy = functional.avg_pool2d(_detail_energy(functional.avg_pool2d(image, 2)), 2)
    weights = energy / (energy + 1e-13) + 1e-6
    total = (weights * (energy + 1e-13).log()).mean((2, 3), keepdim=True)
    return 1.5 * (total / weights.mean((2, 3), keepdim=True) / 2).exp()


def _trust(scaled: Tensor) -> Tensor:
    """Near 1, but 0 where the image is flat, or so steep that its noise does not matter."""
    energy = functional.avg_pool2d(_detail_energy(scaled), 3, 1, 1, count_include_pad=False)
    return energy / (energy + 1e-3) / (1 + energy / 2000)


def grey_from(colour: Network) -> Network:
    """A grey network that starts as the colour one's response to luminance, the sum / sqrt(3)."""
    weights = colour.state_dict()
    for name, weight in weights.items():
        if name.startswith("read."):
            weights[name] = weight.sum(1, keepdim=True) / 3**0.5
        elif name.startswith("write."):
            weights[name] = weight.unflatten(0, (3, 4)).sum(0) / 3**0.5
    weights["read_tone.0.weight"] = weights["read_tone.0.weight"].sum(1, keepdim=True)
    grey = Network(1, blind=False)
    grey.load_state_dict(weights)
    return grey


class _ZeroSumFilters(nn.Module):
    """Filters of 6x6 pixels, at every other pixel, that ignore each channel's offset."""

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(width, channels, 6, 6) / (12 * channels**0.5))

    def forward(self, image: Tensor) -> Tensor:
        padded = functional.pad(image, (2, 2, 2, 2), "replicate")
        weight = self.weight - self.weight.mean((2, 3), keepdim=True)
        # In half precision, faint noise would be lost beside the image's own values.
        with torch.autocast(image.device.type, enabled=False):
            responses = functional.conv2d(padded, weight, stride=2)
        if torch.is_autocast_enabled(image.device.type):
            responses = responses.bfloat16()
        responses = responses.contiguous(memory_format=torch.channels_last)
        return functional.hardtanh(responses, -_SATURATION, _SATURATION)


class _Block(nn.Module):
    """Scales each feature by a gain of 0 to 2, as a shrinkage rule does, and adds a correction."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.context = nn.Conv2d(width, width, 3, padding=1)
        self.gain = nn.Conv2d(width, width, 3, padding=1)
        self.correction = nn.Conv2d(width, width, 1)
        nn.init.ones_(self.gain.bias)  # type: ignore[arg-type]

    def forward(self, features: Tensor) -> Tensor:
        context = self.context(features).relu_()
        return self.correction(context) + features * functional.hardtanh(self.gain(context), 0, 2)


class _Overview(nn.Module):
    """Tells every place what the whole image shows, since smooth areas reveal the noise best."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.value = nn.Conv2d(width, 32, 1)
        self.attention = nn.Conv2d(width, 32, 1)
        self.message = nn.Sequential(nn.Conv2d(32, 64, 1), nn.ReLU(), nn.Conv2d(64, width, 1))

    def forward(self, features: Tensor) -> Tensor:
        weights = self.attention(features).sigmoid()
        pooled = functional.adaptive_avg_pool2d(weights * self.value(features).relu(), 1)
        return features + self.message(pooled / (functional.adaptive_avg_pool2d(weights, 1) + 1e-3))


def _blocks(width: int, count: int) -> nn.Sequential:
    return nn.Sequential(*(_Block(width) for _ in range(count)))
