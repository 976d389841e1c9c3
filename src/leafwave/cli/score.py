"""`leafwave score`."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer

from leafwave.cli.batch import Advance, run_batch
from leafwave.cli.messages import say
from leafwave.cli.paths import Skipped, find_images
from leafwave.errors import InputError, checked_number


def score(
    clean: Annotated[Path, typer.Argument(metavar="CLEAN", help="The clean image, or a folder.")],
    estimates: Annotated[
        list[Path], typer.Argument(metavar="ESTIMATE", help="Image files, or folders of them.")
    ],
    data_range: Annotated[
        float | None,
        typer.Option(help="White, with black at 0.  [default: the least usual scale of CLEAN]"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
) -> int:
    """Score estimates against the clean image: PSNR, SSIM and RMSE.

    As in a benchmark, the estimate is clipped to black and white, and alpha is left out. If CLEAN
    is a folder, files are paired by name.
    """
    if data_range is not None:
        checked_number("--data-range", data_range, positive=True)
    skipped = Skipped()
    places = find_images(estimates, skipped)
    references = find_images([clean], skipped)
    skipped.tell()
    records: dict[Path, dict[str, float]] = {}

    def reference_of(estimate: Path) -> Path:
        name = places[estimate].with_suffix("")
        found = [file for file, place in references.items() if place.with_suffix("") == name]
        if clean.is_dir() and len(found) != 1:
            raise InputError(f"{clean} has {len(found) or 'no'} files named {name}")
        return found[0] if clean.is_dir() else clean

    def work(estimate: Path, advance: Advance) -> list[str]:
        records[estimate] = _scores(reference_of(estimate), estimate, data_range)
        scale = ", on {black:g}..{white:g}".format(**records[estimate])
        return [] if as_json else [f"{estimate}: {_summary(records[estimate])}{scale}"]

    status = run_batch(list(places), work)
    if as_json:
        # JSON has no infinity, which is the PSNR of a perfect estimate.
        rows = [
            {"file": str(file), **{k: v if math.isfinite(v) else None for k, v in found.items()}}
            for file, found in records.items()
        ]
        print(json.dumps(rows, indent=2))
    elif clean.is_dir() and len(estimates) == 1 and len(records) > 1:
        keys, count = next(iter(records.values())), len(records)
        means = {key: sum(found[key] for found in records.values()) / count for key in keys}
        say(f"Mean of {count}: {_summary(means)}")
    return status


def _scores(clean: Path, estimate: Path, data_range: float | None) -> dict[str, float]:
    from leafwave.arrays import checked_array
    from leafwave.images.reading import read_picture
    from leafwave.levels import check_comparable, usual_range
    from leafwave.metrics import scores

    images = []
    for path in (clean, estimate):
        picture = read_picture(path)
        images.append(checked_array(picture.masked(picture.pages()), str(path)))
    check_comparable(images[0], images[1], f"{estimate} and {clean}")
    black, white = (0, data_range) if data_range else usual_range(images[0])
    found = scores(images[0], images[1], clip=True, limits=(black, white))
    return {**found, "black": black, "white": white}


def _summary(found: dict[str, float]) -> str:
    return "PSNR {psnr:.2f} dB, SSIM {ssim:.4f}, RMSE {rmse:.4g}".format(**found)
