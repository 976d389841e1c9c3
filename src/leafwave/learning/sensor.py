"""A colour camera: light on a Bayer mosaic, photon and read noise, and development to RGB."""

import torch
from torch import Tensor

from leafwave.learning.dice import Dice, mixed


def exposed(scene: Tensor, photon: Tensor) -> tuple[Tensor, Tensor]:
    """A noisy and a noiseless photograph of an RGB scene. One photon is `photon` of full scale."""
    dice = Dice(scene)
    gamma, toe = dice.uniform(1.9, 2.6), dice.log_uniform(0.001, 0.03)
    black, white = toe ** (1 / gamma), (1 + toe) ** (1 / gamma)
    matrix = _colour_matrix(dice)
    balance = dice.log_uniform(1.1, 2.7, 3)
    balance[:, 1] = 1
    contrast = dice.maybe(0.6, dice.uniform(0, 0.9))
    sites = _bayer_sites(scene)
    is_steered, steering = dice.chance(0.4), dice.log_uniform(0.5, 8)
    leaning = dice.maybe(0.25, dice.uniform(-0.5, 1).relu(), 1)

    def developed(raw: Tensor) -> Tensor:
        balanced = (raw * (sites * balance).sum(1, keepdim=True)).clamp(max=1)
        steered = _steered_demosaic(balanced, sites, steering)
        filled = torch.where(is_steered, steered, _linear_demosaic(balanced, sites, leaning))
        light = mixed(matrix, filled).clamp(0, 1)
        shown = ((light + toe) ** (1 / gamma) - black) / (white - black)
        return shown.lerp(shown.square() * (3 - 2 * shown), contrast)

    light = (scene.clamp(0, 1) * (white - black) + black) ** gamma - toe
    sensed = mixed(torch.linalg.inv_ex(matrix).inverse, light) / balance
    raw = (sensed * sites).sum(1, keepdim=True).clamp(min=0)
    read = torch.randn_like(raw) + dice.maybe(0.2, dice.uniform(0, 0.2)) * torch.randn_like(
        raw[..., :1]
    )
    noisy = photon * (torch.poisson(raw / photon) + dice.log_uniform(0.4, 5) * read)
    return developed(dice.maybe(0.7, noisy.clamp(min=0), noisy)), developed(raw)


def _colour_matrix(dice: Dice) -> Tensor:
    """From the sensor's broad filters to display primaries. Rows sum to 1, so grey stays grey."""
    gain = (dice.uniform(0, 0.9) * dice.uniform(0.6, 1.2, 3)).flatten(1)
    red, green, blue = dice.uniform(0, 1, 3).flatten(1).T
    own = torch.ones_like(red)
    rows = [
        [own, -0.6 - 0.5 * red, -0.4 + 0.5 * red],
        [-0.2 - 0.5 * green, own, -0.8 + 0.5 * green],
        [-0.3 + 0.4 * blue, -0.7 - 0.4 * blue, own],
    ]
    differences = torch.stack([torch.stack(row, 1) for row in rows], 1)
    return torch.eye(3, device=dice.device) + gain[..., None] * differences


def _bayer_sites(scene: Tensor) -> Tensor:
    """1 where the sensor sees each channel."""
    rows, columns = (torch.arange(side, device=scene.device) % 2 for side in scene.shape[2:])
    channel = rows[:, None] + columns
    return (channel == torch.arange(3, device=scene.device)[:, None, None]).float()[None]


def _linear_demosaic(mosaic: Tensor, sites: Tensor, leaning: Tensor) -> Tensor:
    """Bilinear interpolation, plus `leaning` times the corrections of Malvar, He and Cutler."""
    down, along = (2 * mosaic - _neighbours(mosaic, axis, 2) for axis in (2, 3))
    diagonal = 4 * mosaic - _neighbours(_neighbours(mosaic, 2), 3)
    is_green = sites[:, 1:2]
    around = (_neighbours(mosaic, 2) + _neighbours(mosaic, 3)) / 4
    green = (around + leaning * (down + along) / 8).lerp(mosaic, is_green)
    own = sites[:, ::2]
    correction = (
        own.roll(1, 3) * (diagonal + along - down / 2) / 8
        + own.roll(1, 2) * (diagonal + down - along / 2) / 8
        + own.flip(1) * (down + along) * 3 / 16
    )
    red, blue = (_bilinear(mosaic * own) + leaning * correction).split(1, 1)
    return torch.cat([red, green, blue], 1)


def _steered_demosaic(mosaic: Tensor, sites: Tensor, steering: Tensor) -> Tensor:
    """Green along rows or columns, whichever is smoother; then red and blue as offsets from it."""
    guesses, roughness = [], []
    for axis in (2, 3):
        curvature = 2 * mosaic - _neighbours(mosaic, axis, 2)
        slope = mosaic.roll(1, axis) - mosaic.roll(-1, axis)
        guesses.append(_neighbours(mosaic, axis) / 2 + curvature / 4)
        roughness.append((slope.abs() + curvature.abs() + 1e-6).log())
    guess = guesses[0].lerp(guesses[1], (steering * (roughness[0] - roughness[1])).sigmoid())
    green = guess.lerp(mosaic, sites[:, 1:2])
    red, blue = (green + _bilinear((mosaic - green) * sites[:, ::2])).split(1, 1)
    return torch.cat([red, green, blue], 1)


def _bilinear(sparse: Tensor) -> Tensor:
    """Fill in planes that are known at every other row and column, and zero elsewhere."""
    for axis in (2, 3):
        sparse = sparse + _neighbours(sparse, axis) / 2
    return sparse


def _neighbours(planes: Tensor, axis: int, distance: int = 1) -> Tensor:
    return planes.roll(distance, axis) + planes.roll(-distance, axis)
