"""The `gousseau2005:` section of the config."""

from typing import Annotated

from pydantic import Field

from leafwave.leaves.cutoff import CUTOFF
from leafwave.study.config.schema import (
    Alpha,
    Count,
    Index,
    Interval,
    Levels,
    NotNegative,
    Numbers,
    Positive,
    Section,
    Sigma,
)
from leafwave.study.gousseau2005.protocol import ALPHA_BOX, C_BOX, Protocol


class Settings(Section):
    alphas: Numbers[Alpha] = [2.3, 2.8]
    simulations: Annotated[Count, Field(ge=2, le=100_000)] = 100
    size: Annotated[Count, Field(ge=64, le=4096)] = 1024
    radii: Interval[Annotated[NotNegative, Field(le=1e9)]] = (1, 2048)
    simulation_sigmas: Numbers[Annotated[NotNegative, Field(le=1000)]] = [0, 5, 10, 20, 30, 40]
    curve_sigmas: Numbers[Sigma] = [5, 10, 20, 30, 40]
    cutoff: tuple[Count, Index] = CUTOFF
    levels: Levels = 4
    oracle_alpha: Interval[Alpha] = ALPHA_BOX
    oracle_C: Interval[Positive] = C_BOX
    photograph: str = "camera"

    @property
    def protocol(self) -> Protocol:
        return Protocol(self.cutoff, self.levels, self.oracle_alpha, self.oracle_C)
