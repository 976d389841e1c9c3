"""`leafwave estimate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from leafwave.cli.batch import Advance, run_batch
from leafwave.cli.messages import note, printable
from leafwave.cli.paths import Skipped, check_clashes, check_free, find_images
from leafwave.errors import InputError, unknown

if TYPE_CHECKING:
    from leafwave.leaves.estimation import Scaling

PLOT_SUFFIXES = (".png", ".pdf", ".svg")
MOST_PANELS = 36


def estimate(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="IN", help="Image files, or folders of them.")
    ],
    sigma: Annotated[
        float | None,
        typer.Option(min=0, help="Noise deviation, in the file's units.  [default: estimated]"),
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="paper|calibrated", help="Calibrated adds a 90% interval.")
    ] = "paper",
    data_range: Annotated[
        float | None, typer.Option(help="White minus black.  [default: the span of the data]")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Plot the fit by scale: PNG, PDF or SVG.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the plot.")] = False,
) -> int:
    """Estimate the dead leaves parameters alpha and C, and the smoothness that alpha stands for.

    Each page of a stack gets its own estimate.
    """
    skipped = Skipped()
    sources = list(find_images(inputs, skipped))
    skipped.tell()
    if plot:
        if plot.suffix.lower() not in PLOT_SUFFIXES:
            raise InputError(f"{plot}: end the plot's name in {', '.join(PLOT_SUFFIXES)}")
        check_clashes([(None, plot)], sources, overwrite)
        check_free(plot, overwrite)

    from leafwave.images.reading import read_pictures
    from leafwave.measure import ESTIMATORS, estimate_scaling

    if method not in ESTIMATORS:
        raise unknown("estimator", method, ESTIMATORS)

    records: list[dict[str, Any]] = []
    fits: list[tuple[str, Scaling]] = []

    def work(source: Path, advance: Advance) -> list[str]:
        frames = [frame for picture in read_pictures(source) for frame in picture.frames()]
        scalings = []
        for frame in frames:
            image = frame[..., 0] if frame.shape[-1] == 1 else frame
            scalings.append(estimate_scaling(image, sigma, method=method, data_range=data_range))
            advance(len(scalings) / len(frames))
        lines = []
        for page, scaling in enumerate(scalings, 1):
            which = f", page {page}" if len(frames) > 1 else ""
            records.append(
                {"file": str(source), "page": page, "method": method, **_numbers(scaling)}
            )
            fits.append((printable(source.name)[-32:] + which, scaling))
            lines.append(f"{source}{which}: {_summary(scaling, sigma is None)}")
        return [] if as_json else lines

    status = run_batch(sources, work)
    if as_json:
        print(json.dumps(records, indent=2))
    if plot and fits:
        from leafwave.cli.previews import save_fits

        save_fits(plot, fits[:MOST_PANELS])
        if len(fits) > MOST_PANELS:
            note(f"{plot} shows the first {MOST_PANELS} of {len(fits)} fits")
    return status


def _numbers(scaling: "Scaling") -> dict[str, Any]:
    return {
        "alpha": float(scaling.alpha),
        "interval": None if scaling.interval is None else [float(x) for x in scaling.interval],
        "C": float(scaling.C),
        "sigma": float(scaling.sigma),
        "smoothness": float(scaling.smoothness()),
    }


def _summary(scaling: "Scaling", estimated: bool) -> str:
    interval = (
        "" if scaling.interval is None else " (90%: {:.3f} to {:.3f})".format(*scaling.interval)
    )
    origin = " (estimated)" if estimated else ""
    return (
        f"alpha {scaling.alpha:.3f}{interval}, C {scaling.C:.4g}, "
        f"sigma {scaling.sigma:.4g}{origin}, Besov smoothness {scaling.smoothness():.3f} in L2"
    )
