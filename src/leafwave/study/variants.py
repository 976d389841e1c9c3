"""The sensitivity panel's columns: each moves one fitted setting."""

from typing import Any, NamedTuple


class Variant(NamedTuple):
    label: str
    # Changes to Figure 4's settings; `cutoff` also reaches Figure 3 and the survey of photographs.
    curves: dict[str, Any] | None = None
    # Changes to the options of Table 2's methods, by family.
    options: dict[str, dict[str, Any]] | None = None
    other_crop: bool = False

    def affects(self, family: str) -> bool:
        return self.other_crop or family in (self.options or {})


def _levels(count: int) -> Variant:
    change = {"levels": count}
    return Variant(f"{count} levels", change, {"baselines": change})


BASELINE = "as-configured"
VARIANTS = {
    BASELINE: Variant("As configured", {}),
    "levels-3": _levels(3),
    "levels-6": _levels(6),
    "cutoff-1": Variant("Cut-off from level 1", {"cutoff": (1, 3)}),
    "cutoff-4": Variant("Cut-off from level 4", {"cutoff": (4, 3)}),
    "wide-box": Variant("Wide oracle box", {"oracle_alpha": (0, 5), "oracle_C": (1e-6, 1e3)}),
    "invariant": Variant("Translation invariant", {"translation_invariant": True}),
    "highpass-keep": Variant("High-pass kept", options={"svm": {"highpass": "keep"}}),
    "highpass-denoise": Variant("High-pass regressed", options={"svm": {"highpass": "denoise"}}),
    "adjacent-pairs": Variant("KLD on adjacent pairs", options={"svm": {"pair_reach": 1}}),
    "other-crop": Variant("Bottom-left crop", other_crop=True),
}
