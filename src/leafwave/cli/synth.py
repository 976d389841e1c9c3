"""`leafwave synth`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from leafwave.cli.batch import Advance, run_batch
from leafwave.cli.paths import check_free, names_a_file
from leafwave.errors import InputError

PLAIN_ALPHA = 2.8


def synth(
    output: Annotated[
        str, typer.Option("-o", "--output", metavar="OUT", help="An image file, or a folder.")
    ],
    size: Annotated[str, typer.Option(metavar="N|WxH", help="Size in pixels.")] = "1024",
    alpha: Annotated[
        float | None,
        typer.Option(help=f"Exponent of the radii.  [default: {PLAIN_ALPHA}; random with --rich]"),
    ] = None,
    r_min: Annotated[
        float | None, typer.Option(help="Smallest radius.  [default: 1; random with --rich]")
    ] = None,
    r_max: Annotated[
        float | None, typer.Option(help="Largest radius.  [default: 2048; random with --rich]")
    ] = None,
    leaf: Annotated[
        str | None, typer.Option(metavar="disc|square", help="Shape of a leaf.  [default: disc]")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seed of the first image.")] = 0,
    count: Annotated[
        int, typer.Option(min=1, max=10**6, help="How many images, on consecutive seeds.")
    ] = 1,
    labels: Annotated[
        bool, typer.Option("--labels", help="Also save each pixel's leaf, as NAME.labels.tif.")
    ] = False,
    rich: Annotated[
        bool, typer.Option("--rich", help="Varied shapes, shading, textures and blur.")
    ] = False,
    colour: Annotated[bool, typer.Option("--colour", "--color", help="--rich, in colour.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace existing files.")] = False,
) -> int:
    """Simulate dead leaves images."""
    rich = rich or colour
    if rich and leaf:
        raise InputError("--leaf is for the plain model; rich leaves have shapes of their own")
    shape = _shape(size)
    seeds = _seeds_by_target(output, range(seed, seed + count))
    for target in seeds:
        check_free(target, overwrite)
        if labels:
            check_free(_labels_path(target), overwrite)

    import numpy as np

    from leafwave.images.writing import write_image
    from leafwave.leaves.model import LeafModel
    from leafwave.leaves.rich import rich_leaves
    from leafwave.leaves.synthesis import checked_shape, lay_leaves, paint_grey

    checked_shape(shape)
    radii = {name: r for name, r in (("r_min", r_min), ("r_max", r_max)) if r is not None}
    exponent = PLAIN_ALPHA if alpha is None else alpha
    model = None if rich else LeafModel(exponent, **radii, leaf=leaf or "disc")

    def work(target: Path, advance: Advance) -> list[str]:
        if model is None:
            image, leaf_at = rich_leaves(
                shape, alpha, r_min=r_min, r_max=r_max, seed=seeds[target], colour=colour
            )
        else:
            rng = np.random.default_rng(seeds[target])
            scene = lay_leaves(shape, model, rng)
            image, leaf_at = paint_grey(scene, rng), scene.labels
        # Few programs open a TIFF of 64-bit floats.
        stored = image if target.suffix.lower() == ".npy" else image.astype(np.float32)
        write_image(target, stored, overwrite=overwrite)
        if not labels:
            return [str(target)]
        write_image(_labels_path(target), leaf_at, overwrite=overwrite)
        return [str(target), str(_labels_path(target))]

    return run_batch(list(seeds), work)


def _shape(size: str) -> tuple[int, int]:
    sides = re.fullmatch(r"(\d+)(?:[xX](\d+))?", size)
    if not sides:
        raise InputError(f"--size takes a side or WIDTHxHEIGHT, such as 640x480, not {size!r}")
    return int(sides[2] or sides[1]), int(sides[1])


def _seeds_by_target(output: str, seeds: range) -> dict[Path, int]:
    """Images of a batch are named after their seeds, so that a later batch can extend it."""
    single = names_a_file(output)
    pattern = Path(output) if single else Path(output, "leaves.png")
    if single and len(seeds) == 1:
        return {pattern: seeds[0]}
    return {pattern.with_stem(f"{pattern.stem}-{seed:04d}"): seed for seed in seeds}


def _labels_path(target: Path) -> Path:
    """A TIFF, because a scene can have more leaves than PNG's 16 bits can number."""
    return target.with_suffix(".labels.tif")
