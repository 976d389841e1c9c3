"""Denoising one file: from its pictures to the API's arrays, and back."""

from pathlib import Path
from typing import Any

import numpy as np

from leafwave.api import restore
from leafwave.cli.batch import Advance
from leafwave.cli.previews import save_comparison
from leafwave.images.depth import cast
from leafwave.images.picture import Picture
from leafwave.images.reading import read_pictures
from leafwave.images.writing import check_layout, write_pictures


class FileDenoiser:
    """`leafwave.restore` with fixed settings, between files."""

    def __init__(self, settings: dict[str, Any], sample: Path | None, overwrite: bool) -> None:
        self.settings: dict[str, Any] = settings | {"channel_axis": -1}
        self.overwrite = overwrite
        self.sigma_origin = "" if "sigma" in settings else " (estimated)"
        if sample:
            self.settings["noise_sample"] = read_pictures(sample)[0].frames()[0]
            self.sigma_origin = " (from the sample)"
        # A flat image costs nothing, and has bad settings refused once instead of for each file.
        self.method = restore(np.zeros((1, 1, 3)), **self.settings).method

    def __call__(self, source: Path, target: Path, preview: Path | None, advance: Advance) -> str:
        """Denoise `source` into `target`, and return a line that says how."""
        pictures = read_pictures(source)
        check_layout(target, pictures)
        results, sigmas = self._denoise(pictures, advance)
        write_pictures(target, results, overwrite=self.overwrite)
        if preview:
            save_comparison(preview, pictures[0], results[0], self.method)
        span = " to ".join(dict.fromkeys(f"{sigma:.4g}" for sigma in (min(sigmas), max(sigmas))))
        alpha = "" if pictures[0].alpha is None else ", alpha channel not denoised"
        return f"{source} -> {target}  {self.method}, sigma {span}{self.sigma_origin}{alpha}"

    def _denoise(
        self, pictures: list[Picture], advance: Advance
    ) -> tuple[list[Picture], list[float]]:
        """Frame by frame, so that a stack is never in memory as floats."""
        stacks = [picture.frames() for picture in pictures]
        count = sum(map(len, stacks))
        results: list[Picture] = []
        sigmas: list[float] = []

        def progress(share: float) -> None:
            advance((len(sigmas) + share) / count)

        for picture, frames in zip(pictures, stacks, strict=True):
            clean = np.empty(frames.shape, frames.dtype)
            for index, frame in enumerate(frames):
                restoration = restore(frame, progress=progress, **self.settings)
                clean[index] = cast(restoration.image, picture.dtype, picture.white)
                # On integers, what lies below a thousandth is the estimator's rounding error.
                sigmas.append(round(restoration.sigma, 3) if picture.white else restoration.sigma)
                del restoration
            results.append(picture.with_frames(clean))
        return results, sigmas
