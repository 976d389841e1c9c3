"""Denoising one file: from its pictures to the API's arrays, and back."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from leafwave.adapt.frames import Found
from leafwave.api import Restoration, restore
from leafwave.arrays import checked_image
from leafwave.cli import rounding
from leafwave.cli.batch import Advance
from leafwave.cli.previews import save_comparison
from leafwave.errors import InputError
from leafwave.images import depth
from leafwave.images.picture import Picture, warn_of_loss
from leafwave.images.reading import read_pictures
from leafwave.images.writing import check_layout, codec_for, storable, write_pictures

_FLOATS = depth.Depth(np.dtype(np.float32), None)


class FileDenoiser:
    """`leafwave.restore` with fixed settings, between files."""

    def __init__(
        self, settings: dict[str, Any], sample: Path | None, dtype: str | None, overwrite: bool
    ) -> None:
        self.settings: dict[str, Any] = settings | {"channel_axis": -1}
        self.dtype, self.overwrite = dtype, overwrite
        self.sigma_origin = "" if "sigma" in settings else " (estimated)"
        flat = np.zeros((1, 1, 1))
        if sample:
            pages = read_pictures(sample)[0].pages()
            self.settings["noise_sample"] = pages[(0,) * (pages.ndim - 3)]
            self.sigma_origin = " (from the sample)"
            flat = np.zeros((1, 1, pages.shape[-1]))
        # A flat image costs nothing, and has bad settings refused once instead of for each file.
        self.method = restore(flat, **self.settings).method

    def __call__(self, source: Path, target: Path, preview: Path | None, advance: Advance) -> str:
        """Denoise `source` into `target`, and return a line that says how."""
        pictures = read_pictures(source)
        check_layout(target, pictures)
        for picture in pictures:
            if picture.nodata is None:
                checked_image(picture.pixels)
        depths = [self._depth(picture, target) for picture in pictures]
        results, found = self._denoise(pictures, depths, target, advance)
        write_pictures(target, results, overwrite=self.overwrite)
        if preview:
            save_comparison(preview, pictures[0], results[0], depths[0].gain, self.method)
        alpha = "" if pictures[0].alpha is None else ", alpha channel not denoised"
        return f"{source} -> {target}  {self.method}, {self._described(found)}{alpha}"

    def _described(self, found: list[Found]) -> str:
        sigmas = [plane.sigma for plane in found] or [0]
        span = " to ".join(dict.fromkeys(f"{end(sigmas):.4g}" for end in (min, max)))
        level = f"sigma {span}{self.sigma_origin}"
        if self.settings.keys() & {"sigma", "gain", "noise_sample"}:
            return level
        kinds = dict.fromkeys(plane.kind for plane in found if plane.kind != "none")
        return f"{level}, {' and '.join(kinds) or 'no'} noise"

    def _depth(self, picture: Picture, target: Path) -> depth.Depth:
        """The picture's own, or the one asked for if its values fit that."""
        if self.dtype is None:
            return depth.nearest(picture, None)
        dtype = storable(target, self.dtype)
        if dtype.kind == "f":
            return depth.Depth(dtype, None)
        chosen, limits = depth.chosen(picture, dtype), np.iinfo(dtype)
        low, high = chosen.gain * np.array([picture.pixels.min(), picture.pixels.max()], float)
        margin = 0 if picture.white else depth.OVERSHOOT * limits.max
        if not limits.min - margin <= low <= high <= limits.max + margin:
            span = "with NaN among them" if np.isnan(low) else f"from {low:.4g} to {high:.4g}"
            raise InputError(f"its values, {span}, do not fit {dtype}")
        return chosen

    def _denoise(
        self, pictures: list[Picture], depths: list[depth.Depth], target: Path, advance: Advance
    ) -> tuple[list[Picture], list[Found]]:
        """Page by page, so that a stack is in memory as floats only if it is to be saved so."""
        pages = [
            (number, index)
            for number, picture in enumerate(pictures)
            for index in np.ndindex(picture.pages().shape[:-3])
        ]
        results = list(map(_copied, pictures, depths))
        found: dict[Any, list[Found]] = {}

        def progress(share: float) -> None:
            advance(min((len(found) + share) / len(pages), 1))

        queue = pages.copy()
        for place, (number, index) in enumerate(queue):
            noisy = pictures[number].masked(pictures[number].pages()[index])
            if np.ma.filled(np.isnan(noisy), True).all():
                continue
            restoration = restore(noisy, progress=progress, **self.settings)
            estimate = restoration.image
            if not self.dtype and self._spoilt(results[number], noisy, restoration, target):
                if codec_for(target).DTYPES:
                    raise InputError(
                        f"rounding for {target.suffix} would undo much of the denoising; save it "
                        "as TIFF or NPY (--format tif), or pass --dtype to round it all the same"
                    )
                warn_of_loss("saved as float32, since rounding would undo much of the denoising")
                depths = [_FLOATS] * len(pictures)
                results = list(map(_copied, pictures, depths))
                queue += pages[:place]  # these were rounded
            results[number].pages()[index] = _stored(estimate, depths[number], results[number])
            planes = restoration.planes
            if pictures[number].axes.endswith("S"):
                planes = [plane._replace(sigma=restoration.sigma) for plane in planes]
            if pictures[number].white:  # what lies below a thousandth is rounding error
                planes = [plane._replace(sigma=round(plane.sigma, 3)) for plane in planes]
            found[number, index] = planes
            del restoration, estimate
        return results, [plane for page in found.values() for plane in page]

    def _spoilt(
        self, result: Picture, noisy: np.ndarray, restoration: Restoration, target: Path
    ) -> bool:
        """Whether the target's rounding would spoil a page: its colours, or any other channel."""
        dtypes, estimate = codec_for(target).DTYPES, restoration.image
        page = replace(result, pixels=noisy if result.white else estimate)
        stored = depth.nearest(page, dtypes)
        if stored.white is None:
            return False
        step = max(1 / stored.gain, 1 if result.white else 0)
        # An estimated law counts only if the file is in photons, so that rounding takes some.
        laws = [
            plane.growth for plane in restoration.planes if plane.kind == "photon" and plane.growth
        ]
        dark = next(
            (law.offset for law in laws if "gain" in self.settings or 0.7 < law.gain / step < 1.4),
            None,
        )
        colours = 3 if result.axes.endswith("S") else 1
        parts: list[Any] = [
            np.s_[..., :colours],
            *(np.s_[..., i] for i in range(colours, noisy.shape[-1])),
        ]
        return any(rounding.spoils(noisy[part], estimate[part], step, dark) for part in parts)


def _stored(estimate: np.ndarray, stored: depth.Depth, result: Picture) -> np.ndarray:
    """The estimate at its depth, where no pixel that has a value may take the no-data one."""
    values = stored.cast(np.ma.getdata(estimate))
    nodata = result.nodata
    if nodata is not None and np.any(taken := (values == nodata) & ~np.ma.getmask(estimate)):
        if stored.white:
            values[taken] = nodata + (1 if nodata < stored.white else -1)
        else:
            values[taken] = np.nextafter(values[taken], -1 if nodata > 0 else 1)
    return values


def _copied(picture: Picture, stored: depth.Depth) -> Picture:
    return depth.converted(replace(picture, pixels=picture.pixels.copy()), stored)
