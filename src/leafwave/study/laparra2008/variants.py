"""The sensitivity panel's columns for Table 2: each moves one fitted setting."""

from typing import NamedTuple

from leafwave.study.benchmark.entries import Method, Options


class Variant(NamedTuple):
    """New `options` for the methods of one family, or for all another crop."""

    label: str
    family: str | None
    options: Options
    threshold_factor: float = 1

    @property
    def other_crop(self) -> bool:
        return self.family is None

    def applied_to(self, method: Method) -> Method:
        scaled = {
            key: self.threshold_factor * method.options[key]
            for key in method.options
            if key == "threshold"
        }
        return method.with_options({**self.options, **scaled})


VARIANTS = [
    Variant("3 levels", "baselines", {"levels": 3}),
    Variant("6 levels", "baselines", {"levels": 6}),
    Variant("db3 wavelet", "baselines", {"wavelet": "db3"}),
    Variant("Haar wavelet", "baselines", {"wavelet": "haar"}),
    Variant("Thresholds 20% lower", "baselines", {}, 0.8),
    Variant("Thresholds 20% higher", "baselines", {}, 1.2),
    Variant("High-pass kept", "svm", {"highpass": "keep"}),
    Variant("High-pass regressed", "svm", {"highpass": "denoise"}),
    Variant("KLD on adjacent pairs", "svm", {"pair_reach": 1}),
    Variant("Bottom-left crop", None, {}),
]
