"""The default SVM search beside the exhaustive one: python -m benchmarks.search [FOLDER]."""

import itertools
import sys
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import ROOT, Row, add_noise, duration, timed
from leafwave import restore
from leafwave.images.listing import list_images
from leafwave.metrics import rmse
from leafwave.study.benchmark.images import centre_window, cut, read_grey
from leafwave.svr.grid import Point

SIGMAS = (10, 20, 30, 50)


def run(folder: Path = ROOT / "data/free") -> list[Row]:
    """On each image's central 256x256, with the noise levels in turn."""
    restore(np.eye(16), "svm", 1)
    seconds, same, excess = [], [], []
    for file, sigma in zip(list_images(folder), itertools.cycle(SIGMAS)):
        grey = read_grey(str(file))[0]
        clean = cut(grey, centre_window(grey.shape, 256))
        svm = partial(restore, add_noise(clean, sigma), "svm", sigma)
        (ours, quick), (theirs, full) = timed(svm), timed(partial(svm, exhaustive=True))
        seconds.append((ours, theirs))
        same.append(all(quick.parameters[key] == full.parameters[key] for key in Point._fields))
        excess.append(rmse(clean, quick.image) / rmse(clean, full.image) - 1)
    ours, theirs = np.array(seconds).T
    return [
        {
            "Default": duration(ours.mean()),
            "Exhaustive": duration(theirs.mean()),
            "Ratio": f"{theirs.sum() / ours.sum():.1f}x, at least {min(theirs / ours):.1f}x",
            "Same choice": f"{sum(same)} of {len(same)}",
            "Worst RMSE": f"{max(excess):+.2%}",
        }
    ]


if __name__ == "__main__":
    print(*run(*map(Path, sys.argv[1:])))
