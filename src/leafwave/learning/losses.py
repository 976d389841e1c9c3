"""What training minimises."""

import torch
from torch import Tensor
from torch.nn import functional

from leafwave.learning.examples import Examples
from leafwave.learning.network import REPORT_BLOCK, Network

# Errors below this share of the noise's variance count for less, or flat crops would dominate.
_NOISE_FLOOR = 0.05
# A blind network may change a clean image by about this much, as a share of its range.
_HARMLESS = 0.7 / 255
_REPORT_WEIGHT = 0.1


def loss_of(network: Network, examples: Examples) -> Tensor:
    """The logarithm of each crop's squared error, as PSNR is; plus a blind network's report."""
    noise = examples.noise
    variance = _mean(noise.square())
    if not network.blind:
        error = _mean((network(examples.image, examples.sigma) - noise).square())
        return (error / variance + _NOISE_FLOOR).log().mean()
    found = network(examples.image)
    is_noisy = variance > 1e-9
    reference = torch.where(is_noisy, variance, _HARMLESS**2 / _NOISE_FLOOR)
    error = (_mean((found.noise - noise).square()) / reference + _NOISE_FLOOR).log()

    true_level = functional.avg_pool2d(noise.square().mean(1, keepdim=True), REPORT_BLOCK).sqrt()
    true_level, level = true_level / reference.sqrt(), found.level / reference.sqrt() + 0.01
    products = _mean(noise[..., 1:] * noise[..., :-1]) + _mean(noise[:, :, 1:] * noise[:, :, :-1])
    is_white = examples.is_white.expand_as(found.whiteness)
    report = (
        2 * (level - (true_level + 0.01) * level.log())  # least at the mean of the true level
        + (found.correlation - products / 2 / reference).square() * is_noisy
        + 0.3
        * functional.binary_cross_entropy_with_logits(found.whiteness, is_white, reduction="none")
    )
    return error.mean() + _REPORT_WEIGHT * report.mean()


def _mean(images: Tensor) -> Tensor:
    return images.mean((1, 2, 3), keepdim=True)
