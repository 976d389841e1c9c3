"""The grey images that the papers' experiments share."""

from leafwave.study.benchmark.entries import Source
from leafwave.study.benchmark.images import (
    LARGEST_CURVE_SIDE,
    centre_window,
    crop_window,
    cut,
    read_grey,
    window_words,
)
from leafwave.study.engine.store import save_arrays


def prepare_image(source: Source, pinned: bool, prepared: str) -> None:
    """`crop` serves Table 2, and `whole` the first paper's figures."""
    grey, steps = read_grey(source.clean.path)
    window = crop_window(source.crop, grey.shape, source.clean.path)
    crop, whole = cut(grey, window), cut(grey, centre_window(grey.shape, LARGEST_CURVE_SIDE))
    steps.append("no crop" if crop.shape == grey.shape else f"Table 2 uses {window_words(window)}")
    if whole.shape != grey.shape:
        steps.append(f"Figure 4 uses the central {whole.shape[1]}x{whole.shape[0]}")
    if not pinned:
        steps.append("not the pinned copy")
    description = f"{grey.shape[1]}x{grey.shape[0]}, {'; '.join(steps)}"
    about = {"name": source.name, "sha256": source.clean.sha256, "description": description}
    save_arrays(prepared, about, crop=crop, whole=whole)
