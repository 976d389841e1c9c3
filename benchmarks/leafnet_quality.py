"""Mean PSNR by sigma, and time, of leafnet and its rivals through `leafwave.denoise`.

OMP_NUM_THREADS=1 python -m benchmarks.leafnet_quality [FOLDER] [--sigmas 15 25 50]
"""

import argparse
import time
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import pandas as pd

import leafwave
from leafwave.denoisers.catalog import CATALOG
from leafwave.images.listing import list_images
from leafwave.metrics import psnr
from leafwave.noise import KINDS, draw
from leafwave.study.benchmark.images import read_grey
from leafwave.study.engine.seeds import generator

# Photographs inside leafwave's dependencies that had no part in designing leafnet.
HELD_OUT = [
    ("sklearn", "datasets/images/china.jpg"),
    ("sklearn", "datasets/images/flower.jpg"),
    ("matplotlib", "mpl-data/sample_data/grace_hopper.jpg"),
    ("skimage", "data/coins.png"),
    ("skimage", "data/motorcycle_left.png"),
]


def trials(path: Path, arguments: argparse.Namespace) -> Iterator[dict[str, object]]:
    clean, _ = read_grey(str(path))
    for sigma in arguments.sigmas:
        noisy = clean + draw(arguments.noise, clean.shape, sigma, generator(path.stem, sigma))
        for method in arguments.methods:
            options = {"model": arguments.model} if method == "leafnet" else {}
            options |= {"noise_sample": arguments.noise} if method == "gsm" else {}
            started = time.perf_counter()
            estimate = leafwave.denoise(noisy, method, sigma, data_range=255, **options)
            seconds = (time.perf_counter() - started) * 512**2 / clean.size
            trial = {"image": path.stem, "sigma": sigma, "method": method}
            yield trial | {"psnr": psnr(clean, estimate), "seconds": seconds}


def main() -> None:
    methods = [name for name in ("leafnet", "gsm", "bm3d") if CATALOG[name].installed]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="default: five held-out photographs")
    parser.add_argument("--sigmas", nargs="+", type=float, default=[15, 25, 50])
    parser.add_argument("--methods", nargs="+", choices=CATALOG, default=methods)
    parser.add_argument("--noise", choices=KINDS, default="gaussian", help="gsm is told of it")
    parser.add_argument("--model", help="another network than the shipped one")
    parser.add_argument("--by-image", action="store_true")
    arguments = parser.parse_args()
    if arguments.folder is None:
        paths = [Path(str(files(package) / name)) for package, name in HELD_OUT]
    elif not arguments.folder.is_dir() or not (paths := list_images(arguments.folder)):
        parser.error(f"{arguments.folder} is not a folder of images")

    rows = pd.DataFrame([row for path in paths for row in trials(path, arguments)])
    for index in [["sigma", "image"]] * arguments.by_image + ["sigma"]:
        table = rows.pivot_table("psnr", index, "method")[arguments.methods]
        print(table.to_string(float_format="%.2f"), end="\n\n")
    print("Median seconds for 512x512 pixels")
    print(rows.groupby("method")["seconds"].median().to_string(float_format="%.2f", header=False))


if __name__ == "__main__":
    main()
