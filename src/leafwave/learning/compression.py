"""What JPEG does to an image, for a batch on any device (ITU-T T.81, with Annex K's tables)."""

import io
from functools import cache

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from leafwave.learning.dice import Dice, mixed
from leafwave.noise.level import cosine_basis

_YCBCR = [[0.299, 0.587, 0.114], [-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]]


def to_ycbcr(images: Tensor) -> Tensor:
    """Luma and two differences of colour. A grey image is its own luma."""
    return mixed(_constants(images.device)[0], images) if images.shape[1] == 3 else images


def to_rgb(images: Tensor) -> Tensor:
    return mixed(_constants(images.device)[1], images) if images.shape[1] == 3 else images


def compressed(noisy: Tensor, clean: Tensor, quality: Tensor) -> tuple[Tensor, Tensor]:
    """`noisy` through JPEG, and `clean` with the same loss of chroma resolution but no other.

    Sides are multiples of 16, and `quality` is from 50 to 100.
    """
    dice = Dice(noisy)
    tables = _constants(noisy.device)[3]
    steps = (tables[:, None, None] * (2 - quality[..., None] / 50)).round().clamp(min=1) / 255
    noisy, clean = to_ycbcr(noisy.clamp(0, 1)), to_ycbcr(clean)
    luma = _quantised(noisy[:, :1], steps[:, :1])
    if noisy.shape[1] == 1:
        return luma, clean
    found, kept = _quantised(noisy[:, 1:], steps[:, 1:]), clean[:, 1:]
    for factors, probability in (((2, 2), 0.55), ((1, 2), 0.45)):
        chosen = dice.chance(probability)
        small = _quantised(functional.avg_pool2d(noisy[:, 1:], factors), steps[:, 1:])
        found = torch.where(chosen, _enlarged(small, factors), found)
        softened = _enlarged(functional.avg_pool2d(clean[:, 1:], factors), factors)
        kept = torch.where(chosen, softened, kept)
    return to_rgb(torch.cat([luma, found], 1)), to_rgb(torch.cat([clean[:, :1], kept], 1))


def _enlarged(planes: Tensor, factors: tuple[int, int]) -> Tensor:
    return functional.interpolate(planes, scale_factor=factors, mode="bilinear")


def _quantised(planes: Tensor, steps: Tensor) -> Tensor:
    cosines = _constants(planes.device)[2]
    blocks = planes.unflatten(3, (-1, 8)).unflatten(2, (-1, 8)).transpose(3, 4)
    spectra = (blocks.flatten(4) @ cosines.T / steps).round() * steps
    return (spectra @ cosines).view(blocks.shape).transpose(3, 4).reshape(planes.shape)


@cache
def _constants(device: torch.device) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The colour matrix, its inverse, the 8x8 cosine transform, and the steps at quality 50."""
    file = io.BytesIO()
    Image.new("RGB", (8, 8)).save(file, "JPEG", quality=50)
    luma, chroma = Image.open(file).quantization.values()  # type: ignore[attr-defined]
    matrix, cosines = torch.tensor(_YCBCR), torch.tensor(cosine_basis(8), dtype=torch.float32)
    steps = torch.tensor([luma, chroma], dtype=torch.float32)
    constants = matrix, matrix.inverse(), torch.kron(cosines, cosines), steps
    return tuple(constant.to(device) for constant in constants)  # type: ignore[return-value]
