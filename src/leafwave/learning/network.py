"""A small U-Net that is given an image in units of sigma and returns the noise in it."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

# Features saturate here, so that any contrast, however high, resembles one met in training.
_SATURATION = 5.0


class Network(nn.Module):
    """Level k has `widths[k]` channels at 1 / 2^(k+1) of the image's resolution.

    Each level reads the image, averaged to its scale, through filters that sum to zero, so the
    result ignores the image's offset. `down` and `up` count each level's blocks on either path.
    """

    def __init__(
        self,
        widths: Sequence[int] = (32, 64, 96),
        down: Sequence[int] = (1, 1, 2),
        up: Sequence[int] = (1, 1),
    ) -> None:
        super().__init__()
        steps = list(pairwise(widths))
        self.read = nn.ModuleList(_ZeroSumFilters(width) for width in widths)
        self.encode = nn.ModuleList(_blocks(*level) for level in zip(widths, down, strict=True))
        self.shrink = nn.ModuleList(nn.Conv2d(fine, coarse, 2, 2) for fine, coarse in steps)
        self.grow = nn.ModuleList(nn.Conv2d(coarse, 4 * fine, 1) for fine, coarse in steps)
        self.decode = nn.ModuleList(_blocks(*level) for level in zip(widths, up, strict=False))
        self.write = nn.Conv2d(widths[0], 4, 3, padding=1)
        nn.init.zeros_(self.write.weight)

    def forward(self, image: Tensor) -> Tensor:
        skips: list[Tensor] = []
        scaled = image
        for level, (read, encode) in enumerate(zip(self.read, self.encode, strict=True)):
            features = read(scaled)
            if level:
                features = features + self.shrink[level - 1](skips[-1])
            skips.append(encode(features))
            scaled = functional.avg_pool2d(scaled, 2)
        features = skips.pop()
        for level in reversed(range(len(skips))):
            grown = functional.pixel_shuffle(self.grow[level](features), 2)
            features = self.decode[level](skips[level] + grown)
        return functional.pixel_shuffle(self.write(features) * _trust(image), 2)


def _trust(image: Tensor) -> Tensor:
    """Near 1, but 0 where the image is flat, or so steep that its noise does not matter."""
    blocks = functional.pixel_unshuffle(image, 2)
    energy = (blocks - blocks.mean(1, keepdim=True)).square().mean(1, keepdim=True)
    energy = functional.avg_pool2d(energy, 3, 1, 1, count_include_pad=False)
    return energy / (energy + 1e-3) / (1 + energy / 2000)


class _ZeroSumFilters(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(width, 4, 3, 3) / 12)

    def forward(self, image: Tensor) -> Tensor:
        blocks = functional.pixel_unshuffle(functional.pad(image, (2, 2, 2, 2), "replicate"), 2)
        blocks = blocks.contiguous(memory_format=torch.channels_last)
        weight = self.weight - self.weight.mean((1, 2, 3), keepdim=True)
        return _SATURATION * torch.tanh(functional.conv2d(blocks, weight / _SATURATION))


class _Block(nn.Module):
    """Scales each feature by a gain in (0, 2), as a shrinkage rule does, and adds a correction."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.context = nn.Conv2d(width, width, 3, padding=1)
        self.gain = nn.Conv2d(width, width, 3, padding=1, bias=False)
        self.correction = nn.Conv2d(width, width, 1)

    def forward(self, features: Tensor) -> Tensor:
        context = self.context(features).relu_()
        return (self.correction(context) + features).addcmul_(features, self.gain(context).tanh_())


def _blocks(width: int, count: int) -> nn.Sequential:
    return nn.Sequential(*(_Block(width) for _ in range(count)))
