"""The sensitivity panel's columns for Table 2: each moves one fitted setting."""

from typing import NamedTuple

from leafwave.study.benchmark.entries import Options


class Variant(NamedTuple):
    """New `options` for the methods of one family, or for all another crop."""

    label: str
    family: str | None
    options: Options

    @property
    def other_crop(self) -> bool:
        return self.family is None


VARIANTS = {
    "levels-3": Variant("3 levels", "baselines", {"levels": 3}),
    "levels-6": Variant("6 levels", "baselines", {"levels": 6}),
    "highpass-keep": Variant("High-pass kept", "svm", {"highpass": "keep"}),
    "highpass-denoise": Variant("High-pass regressed", "svm", {"highpass": "denoise"}),
    "adjacent-pairs": Variant("KLD on adjacent pairs", "svm", {"pair_reach": 1}),
    "other-crop": Variant("Bottom-left crop", None, {}),
}
