"""Mean PSNR by sigma of leafnet and its rivals, on a folder of clean images with added noise.

python -m benchmarks.leafnet_quality [FOLDER] [--sigmas 15 25 50]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import leafwave
from benchmarks.timing import ROOT
from leafwave.denoisers.catalog import CATALOG
from leafwave.images.listing import list_images
from leafwave.noise import KINDS, draw
from leafwave.study.benchmark.images import read_grey
from leafwave.study.engine.seeds import generator


def trials(path: Path, arguments: argparse.Namespace) -> Iterator[dict[str, object]]:
    clean = leafwave.read_image(path) if arguments.colour else read_grey(str(path))[0]
    for sigma in arguments.sigmas:
        noisy = clean + draw(arguments.noise, clean.shape, sigma, generator(path.stem, sigma))
        for method in arguments.methods:
            options = {"model": arguments.model} if method == "leafnet" else {}
            options |= {"noise_sample": arguments.noise} if method == "gsm" else {}
            told = None if arguments.blind else sigma
            estimate = leafwave.denoise(noisy, method, told, data_range=255, **options)
            score = leafwave.psnr(clean, estimate.clip(0, 255), 255)
            yield {"image": path.stem, "sigma": sigma, "method": method, "psnr": score}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "data/free")
    parser.add_argument("--sigmas", nargs="+", type=float, default=[15, 25, 50])
    parser.add_argument("--methods", nargs="+", choices=CATALOG, default=["leafnet"])
    parser.add_argument("--colour", action="store_true", help="keep the 8-bit files' channels")
    parser.add_argument("--blind", action="store_true", help="do not tell the method sigma")
    parser.add_argument("--noise", choices=KINDS, default="gaussian", help="gsm is told of it")
    parser.add_argument("--model", help="another network than the shipped one")
    parser.add_argument("--by-image", action="store_true")
    arguments = parser.parse_args()
    if not arguments.folder.is_dir() or not (paths := list_images(arguments.folder)):
        parser.error(f"{arguments.folder} is not a folder of images")

    rows = pd.DataFrame([row for path in paths for row in trials(path, arguments)])
    for index in [["sigma", "image"]] * arguments.by_image + ["sigma"]:
        table = rows.pivot_table("psnr", index, "method")[arguments.methods]
        print(table.to_string(float_format="%.3f"), end="\n\n")


if __name__ == "__main__":
    main()
