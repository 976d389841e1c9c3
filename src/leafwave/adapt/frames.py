"""One image, with all its channels: which go together, and what the method is told of the noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from leafwave.adapt.colour import (
    channel_noises,
    distinct_channels,
    opponent_noises,
    related_groups,
    varies,
)
from leafwave.adapt.missing import filled
from leafwave.adapt.mosaic import unmixed
from leafwave.adapt.planes import Advance, PlaneDenoiser
from leafwave.adapt.survey import Survey, survey
from leafwave.arrays import mix, root_mean_square
from leafwave.noise import Noise
from leafwave.noise.clipping import clipping_limits, unclip
from leafwave.noise.level import cosine_basis, noise_sigma
from leafwave.noise.poisson import PoissonGaussian

Channels = list[np.ndarray]

# Up to this ratio of the opponent planes' sigmas, one sigma describes the noise of a colour image.
_MOST_UNEVEN = 1.2


class Found(NamedTuple):
    """The noise of one plane: its kind, its level, and the law of its photons if it has one."""

    kind: str
    sigma: float
    growth: PoissonGaussian | None = None


class Told(NamedTuple):
    """What the caller knows of the noise. `sample` is (channel, row, column)."""

    sigma: float | None
    sample: np.ndarray | None
    gain: float | None
    offset: float


@dataclass(frozen=True)
class FrameDenoiser:
    """Its methods work in place, and return what they found in each plane."""

    denoiser: PlaneDenoiser
    told: Told
    data_range: float | None
    advance: Advance

    def __call__(self, frame: np.ndarray) -> list[Found]:
        with distinct_channels(frame) as live:
            channels, sample = [frame[index] for index in live], self.told.sample
            if sample is not None:
                samples = [sample[index % len(sample)] for index in live]
                return self._stationary(channels, self.told.sigma, samples, self.data_range)
            if len(channels) == 1:
                planes = filter(varies, unmixed(channels[0]))
                return [found for plane in planes for found in self._any([plane])]
            return self._any(channels)

    def _any(self, channels: Channels) -> list[Found]:
        sigma, _, gain, offset = self.told
        if gain is not None:
            reads = [
                noise_sigma([c], gain=gain, offset=offset) if sigma is None else sigma
                for c in channels
            ]
            laws = [PoissonGaussian(gain, read, offset) for read in reads]
            self._counts(channels, laws)
            return [Found("photon", law.sigma, law) for law in laws]
        # A user's own network gets the noise that it was trained for.
        is_own = self.denoiser.options.get("model") and not self.denoiser.abilities.blind
        if sigma is not None or is_own:
            return self._stationary(channels, sigma, None, self.data_range)
        return self._unknown(channels)

    def _unknown(self, channels: Channels) -> list[Found]:
        """Stains, unlike colours, may each have noise of their own kind."""
        whole = survey(channels) if len(channels) in (1, 3) else None
        if whole and (len(channels) == 1 or whole.suits_all_channels):
            return self._surveyed(channels, whole)
        found, sigma = [], whole.sigma if whole and whole.kind == "white" else None
        for group in related_groups(channels, sigma, None, self.denoiser.abilities.colour):
            members = [channels[index] for index in group]
            if whole and len(members) == len(channels):
                return self._surveyed(channels, whole)
            surveys = [survey([member]) for member in members]
            if len(members) > 1 and all(each.kind == "white" for each in surveys):
                found += self._related(members, None, None, self.data_range)
            else:
                for member, each in zip(members, surveys, strict=True):
                    found += self._surveyed([member], each)
        return found

    def _surveyed(self, channels: Channels, noise: Survey) -> list[Found]:
        """For one channel, or for several that are known to belong together."""
        if noise.kind == "white":
            limits = [clipping_limits(channel) for channel in channels]
            self._related(channels, noise.sigma, None, self.data_range)
            for channel, own in zip(channels, limits, strict=True):
                unclip(channel, own, noise.sigma)
        elif noise.kind != "photon" and self.denoiser.abilities.blind and noise.trust:
            unknown = Noise(noise.sigma, noise.found[0] if noise.found else None, is_unknown=True)
            with filled(channels, channel_noises(channels, noise.sigma, noise.found)):
                self._together(channels, unknown, noise.trust)
        elif noise.kind == "none":
            self.advance(sum(channel.size for channel in channels))
        elif noise.growth:
            self._counts(channels, [noise.growth] * len(channels), noise.found)
        else:
            sigma = None if noise.by_channel else noise.sigma
            self._stationary(channels, sigma, noise.found, self.data_range)
        return [Found(noise.kind, noise.sigma, noise.growth)] * len(channels)

    def _counts(
        self, channels: Channels, laws: Sequence[PoissonGaussian], samples: Channels | None = None
    ) -> None:
        for channel, law in zip(channels, laws, strict=True):
            channel[...] = law.stabilise(channel)
        self._stationary(channels, 1.0, samples, None)
        for channel, law in zip(channels, laws, strict=True):
            channel[...] = law.invert(channel)

    def _stationary(
        self,
        channels: Channels,
        sigma: float | None,
        samples: Channels | None,
        data_range: float | None,
    ) -> list[Found]:
        """For noise that is the same everywhere: white, or like the samples."""
        found = []
        for group in related_groups(channels, sigma, samples, self.denoiser.abilities.colour):
            own_samples = samples and [samples[index] for index in group]
            found += self._related([channels[i] for i in group], sigma, own_samples, data_range)
        return found

    def _related(
        self,
        channels: Channels,
        sigma: float | None,
        samples: Channels | None,
        data_range: float | None,
    ) -> list[Found]:
        """The same, for one of the groups of channels that gain by being mixed."""
        own = channel_noises(channels, sigma, samples)
        noises = opponent_noises(channels, own, told=sigma is not None)
        levels = np.array([noise.sigma for noise in noises])
        is_even = len(channels) == 3 and levels.max() <= _MOST_UNEVEN * levels.min()
        with filled(channels, own):
            if is_even and self.denoiser.abilities.colour:
                self._together(channels, Noise(root_mean_square(levels)))
            else:
                self._opponents(channels, noises, data_range)
        return [Found("sampled" if samples else "white", level) for level in levels.tolist()]

    def _together(self, channels: Channels, noise: Noise, share: float = 1) -> None:
        """All channels in one call, in single precision."""
        low = min(channel.min() for channel in channels)
        span = max(channel.max() for channel in channels) - low
        planes = np.empty((len(channels), *channels[0].shape), np.float32)
        for index, channel in enumerate(channels):
            for rows in (np.s_[top : top + 64] for top in range(0, len(channel), 64)):
                planes[index, rows] = (channel[rows] - low) / span
        for place, found in self.denoiser.find_noise(
            planes, noise.scaled(1 / span), None, self.advance
        ):
            for channel, part in zip(channels, found, strict=True):
                channel[place] -= np.multiply(part, share * span, dtype=channel.dtype)

    def _opponents(self, channels: Channels, noises: list[Noise], data_range: float | None) -> None:
        """Plane by plane of an orthonormal colour space."""
        plane_range = data_range and data_range * np.sqrt(len(channels))
        for weights, noise in zip(cosine_basis(len(channels)), noises, strict=True):
            plane = mix(channels, weights)
            for place, found in self.denoiser.find_noise(plane, noise, plane_range, self.advance):
                for channel, weight in zip(channels, weights, strict=True):
                    channel[place] -= found * weight
            del plane
