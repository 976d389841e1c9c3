"""The `laparra2008:` section of the config, and the protocol that follows from it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from leafwave.study.benchmark.entries import Method, Options
from leafwave.study.config.schema import Count, Levels, Numbers, Positive, Section
from leafwave.study.laparra2008.published import MARGINAL_METHODS
from leafwave.svr.grid import PAIR_REACH, PENALTIES, TAUS, WIDTHS


def _orthogonal(name: str) -> str:
    if name != "sym8":  # which spares most runs the import
        from leafwave.transforms.wavelet import Basis

        Basis(name, 1)
    return name


class Settings(Section):
    wavelet: Annotated[str, AfterValidator(_orthogonal)] = "sym8"
    levels: Levels = 4
    hard_threshold: Positive = 3
    soft_threshold: Positive = 1.2
    taus: Numbers[Positive] = list(TAUS)
    widths: Numbers[Positive] = list(WIDTHS)
    C: Numbers[Positive] = list(PENALTIES)
    highpass: Literal["zero", "keep", "denoise"] = "zero"
    pair_reach: Annotated[Count, Field(le=8)] = PAIR_REACH

    def options(self, method: str) -> Options:
        """Every option of the paper's methods, so that a better default moves no result."""
        if method == "svm":
            grid = {"taus": self.taus, "widths": self.widths, "penalties": self.C}
            choices = {"highpass": self.highpass, "pair_reach": self.pair_reach}
            return {**grid, **choices, "safeguard": False, "exhaustive": True}
        if method not in MARGINAL_METHODS:
            return {}
        basis = {"wavelet": self.wavelet, "levels": self.levels, "translation_invariant": False}
        thresholds = {"hard": self.hard_threshold, "soft": self.soft_threshold}
        return basis | ({"threshold": thresholds[method]} if method in thresholds else {})

    def protocol(self, method: Method) -> Method:
        """The method as Table 2 runs it. Options that the user gave it come first."""
        if method.builtin is None:
            return method
        shared = {"data_range": 255, "boundary": "periodic"}
        return method.with_defaults({**shared, **self.options(method.builtin)})
