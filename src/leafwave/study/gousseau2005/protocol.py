"""Every setting of Figures 2 to 5, and the variants that move one of them."""

from typing import NamedTuple, TypedDict

# The axes of the paper's Figure 2.
ALPHA_BOX, C_BOX = (2, 3.5), (0.05, 1.55)


class BasisOptions(TypedDict):
    wavelet: str
    levels: int
    translation_invariant: bool


class Protocol(NamedTuple):
    cutoff: tuple[int, int]
    levels: int
    oracle_alpha: tuple[float, float]
    oracle_C: tuple[float, float]
    wavelet: str = "db3"
    translation_invariant: bool = False

    @property
    def basis_options(self) -> BasisOptions:
        invariant = self.translation_invariant
        return BasisOptions(
            wavelet=self.wavelet, levels=self.levels, translation_invariant=invariant
        )

    def variants(self) -> dict[str, "Protocol"]:
        """The sensitivity panel's columns, by their labels."""
        finest, coarsest = self.cutoff
        return {
            "As configured": self,
            "3 levels": self._replace(levels=3),
            "6 levels": self._replace(levels=6),
            "Cut-off from level 1": self._replace(cutoff=(1, coarsest)),
            "Cut-off from level 4": self._replace(cutoff=(4, coarsest)),
            "Cut-off at octave 1": self._replace(cutoff=(finest, 1)),
            "Cut-off at octave 4": self._replace(cutoff=(finest, 4)),
            "Wide oracle box": self._replace(oracle_alpha=(0, 5), oracle_C=(1e-6, 1e3)),
            "Translation invariant": self._replace(translation_invariant=True),
        }
