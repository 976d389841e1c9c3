"""Cold starts, in CPU time."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import ROOT, Row, duration, process_seconds

MANY_IMAGES = 500


def run() -> list[Row]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        seconds = partial(process_seconds, folder)

        def warm(*arguments: str) -> float:
            return min(seconds(*arguments) for _ in range(3))

        seconds("-m", "leafwave", "init", ".")
        (folder / "many").mkdir()
        for index in range(MANY_IMAGES):
            shutil.copy(ROOT / "data/free/camera.png", folder / f"many/{index}.png")
        denoise = [
            "-m",
            "leafwave",
            "denoise",
            "many/0.png",
            "--sigma=9",
            "-o",
            "out.png",
            "--overwrite",
        ]
        snakemake = ["-m", "snakemake", "--cores", "2"]
        times = {
            "`import leafwave`, with Python's own start": warm("-c", "import leafwave"),
            "`leafwave --help`": warm("-m", "leafwave", "--help"),
            "`leafwave denoise`, one 512x512 PNG": warm(*denoise),
        }
        for method in ("gsm", "svm"):
            arguments = f"numpy.eye(16), {method!r}, 1, boundary='periodic'"
            code = f"import numpy, leafwave; leafwave.denoise({arguments})"
            seconds("-c", code)
            cold = seconds("-c", code, NUMBA_CACHE_DIR=str(folder / "numba"))
            times[f"Compiling `{method}`, once after installation"] = cold - seconds("-c", code)
        many = ["--config", "images=[many]", "sigmas=[5,10,15,20,25]"]
        times[f"Dry run, {MANY_IMAGES} images at 5 noise levels"] = seconds(
            *snakemake, "--dry-run", *many
        )
        small = [*snakemake, "--configfile", "workflow/configs/small.yaml"]
        times["The small config"] = seconds(*small)
        times["The same again, with nothing to do"] = warm(*small)
    return [{"Start": name, "CPU time": duration(value)} for name, value in times.items()]
