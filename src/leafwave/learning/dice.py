"""Random settings and filters for a batch of images, with one draw an image."""

import math

import torch
from torch import Tensor


class Dice:
    """Draws of shape (batch, channels, 1, 1), on the device of `images`."""

    def __init__(self, images: Tensor) -> None:
        self.count, self.device = len(images), images.device

    def uniform(self, low: float = 0, high: float = 1, channels: int = 1) -> Tensor:
        return torch.empty(self.count, channels, 1, 1, device=self.device).uniform_(low, high)

    def log_uniform(self, low: float, high: float, channels: int = 1) -> Tensor:
        return self.uniform(math.log(low), math.log(high), channels).exp()

    def chance(self, probability: float) -> Tensor:
        return self.uniform() < probability

    def maybe(self, probability: float, changed: Tensor, usual: Tensor | float = 0) -> Tensor:
        return torch.where(self.chance(probability), changed, usual)


def gaussian(images: Tensor, down: Tensor | float, along: Tensor | float | None = None) -> Tensor:
    """The frequency response of a Gaussian blur of these widths, for `filtered`."""
    rows = torch.fft.fftfreq(images.shape[2], device=images.device)[:, None]
    columns = torch.fft.rfftfreq(images.shape[3], device=images.device)
    along = down if along is None else along
    return torch.exp(-2 * math.pi**2 * ((rows * down) ** 2 + (columns * along) ** 2))


def filtered(images: Tensor, response: Tensor) -> Tensor:
    """The filter wraps around, so its images need a margin."""
    return torch.fft.irfft2(torch.fft.rfft2(images) * response, images.shape[2:])


def rms(images: Tensor) -> Tensor:
    return (images.square().mean((1, 2, 3), keepdim=True) + 1e-20).sqrt()


def mixed(matrix: Tensor, images: Tensor) -> Tensor:
    """The channels times one matrix, or one for each image."""
    return sum(
        (matrix[..., k, None, None] * images[:, k, None] for k in (1, 2)),
        matrix[..., 0, None, None] * images[:, :1],
    )
