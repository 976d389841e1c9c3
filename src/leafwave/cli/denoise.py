"""`leafwave denoise`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from leafwave.cli.batch import Advance, run_batch
from leafwave.cli.paths import (
    Skipped,
    check_clashes,
    check_free,
    check_writable,
    find_images,
    names_a_file,
    suffix_of,
)
from leafwave.denoisers.catalog import find_method
from leafwave.errors import InputError, unknown

DTYPES = ("uint8", "uint16", "int16", "uint32", "int32", "float32", "float64")


def denoise(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="IN", help="Image files, or folders of them.")
    ],
    output: Annotated[
        str, typer.Option("-o", "--output", metavar="OUT", help="An image file, or a folder.")
    ],
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="See `leafwave methods`.")
    ] = None,
    sigma: Annotated[
        float | None,
        typer.Option(help="Noise deviation, in the file's units.  [default: estimated]"),
    ] = None,
    noise_sample: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An image of pure noise, such as a dark frame."),
    ] = None,
    noise: Annotated[
        str | None,
        typer.Option(
            metavar="KIND", help="uniform, laplacian, correlated or striped, with --sigma."
        ),
    ] = None,
    gain: Annotated[
        float | None, typer.Option(help="Counts per photon, for Poisson-Gaussian noise.")
    ] = None,
    offset: Annotated[float | None, typer.Option(help="Counts in the dark, with --gain.")] = None,
    strength: Annotated[
        float | None,
        typer.Option(help="The share of the noise to remove; less keeps some grain.  [default: 1]"),
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", exists=True, dir_okay=False, help="Your own network, for leafnet."
        ),
    ] = None,
    data_range: Annotated[
        float | None, typer.Option(help="White minus black.  [default: the span of the data]")
    ] = None,
    translation_invariant: Annotated[
        bool, typer.Option("--translation-invariant", help="Average a wavelet method over shifts.")
    ] = False,
    wavelet: Annotated[
        str | None, typer.Option(metavar="NAME", help="For the wavelet methods, such as db3.")
    ] = None,
    levels: Annotated[int | None, typer.Option(help="Depth of the transform.")] = None,
    format_name: Annotated[
        str | None,
        typer.Option("--format", metavar="SUFFIX", help="For a folder.  [default: the input's]"),
    ] = None,
    dtype: Annotated[
        str | None,
        typer.Option(
            metavar="TYPE",
            help="Such as uint16 or float32.  [default: the input's, unless rounding spoils it]",
        ),
    ] = None,
    compare: Annotated[
        bool,
        typer.Option("--compare", help="Also save before, after and residual as NAME.compare.png."),
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace existing files.")] = False,
) -> int:
    """Remove noise from images and stacks.

    Each result keeps its input's name, format, depth and metadata.
    """
    if noise_sample and (noise or sigma is not None):
        raise InputError(
            "--noise-sample sets the kind and level of noise; drop --noise and --sigma"
        )
    if method is not None:
        find_method(method)
    if dtype is not None and dtype not in DTYPES:
        raise unknown("dtype", dtype, DTYPES)
    skipped = Skipped()
    targets = _targets(inputs, output, format_name, skipped)
    previews = {s: t.with_name(f"{t.name}.compare.png") for s, t in targets.items() if compare}
    check_clashes(
        [*targets.items(), *previews.items()],
        [*targets, *filter(None, (noise_sample, model))],
        overwrite,
    )
    if not overwrite and not names_a_file(output):
        done = {path for path, target in targets.items() if target.is_file() and path.exists()}
        skipped.done = len(done)
        targets = {source: target for source, target in targets.items() if source not in done}
    skipped.tell()
    if not targets:
        return 0

    from leafwave.cli.restoring import FileDenoiser

    given: dict[str, Any] = {
        "method": method,
        "sigma": sigma,
        "noise_sample": noise,
        "gain": gain,
        "offset": offset,
        "strength": strength,
        "model": model,
        "data_range": data_range,
        "translation_invariant": translation_invariant or None,
        "wavelet": wavelet,
        "levels": levels,
    }
    settings = {name: value for name, value in given.items() if value is not None}
    denoise_file = FileDenoiser(settings, noise_sample, dtype, overwrite)

    def work(source: Path, advance: Advance) -> list[str]:
        target, preview = targets[source], previews.get(source)
        for path in filter(None, (target, preview)):
            check_free(path, overwrite)
        return [denoise_file(source, target, preview, advance)]

    return run_batch(list(targets), work)


def _targets(
    inputs: list[Path], output: str, format_name: str | None, skipped: Skipped
) -> dict[Path, Path]:
    """Where each image goes."""
    out = Path(output)
    images = find_images(inputs, skipped, results=out)
    if names_a_file(output):
        if len(images) > 1:
            raise InputError(f"{len(images)} images cannot go to the one file {out}; name a folder")
        if format_name:
            raise InputError(f"--format is for a folder; the suffix of {out} names its format")
        return dict.fromkeys(images, out)
    check_writable(out)
    if format_name:
        images = {path: name.with_suffix(suffix_of(format_name)) for path, name in images.items()}
    return {path: out / name for path, name in images.items()}
