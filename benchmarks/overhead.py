"""What the workflow adds to a benchmark's denoising, and what one more image costs."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from benchmarks.timing import ROOT, Row, add_noise, duration, photograph, process_seconds, timed
from leafwave import denoise
from leafwave.images.listing import list_images

# As many images as BSD68 has, and of its size.
IMAGES, SHAPE = 68, (321, 481)
SIGMAS, METHODS = [15, 25, 50], ["gsm", "leafnet"]
ADDED = 3


def run() -> list[Row]:
    images = _crops(IMAGES + ADDED)
    for method in METHODS:
        denoise(images[0], method, SIGMAS[0])
    loop = 0.0
    for noisy, sigma in ((add_noise(c, s), s) for c in images[:IMAGES] for s in SIGMAS):
        loop += timed(lambda y=noisy, s=sigma: [denoise(y, method, s) for method in METHODS])[0]

    with TemporaryDirectory() as folder:

        def with_images(count: int) -> float:
            for index, image in enumerate(images[:count]):
                Image.fromarray(image.astype(np.uint8)).save(Path(folder, f"data/{index:03}.png"))
            return process_seconds(folder, "-m", "snakemake", "--cores", "1", "benchmarks")

        process_seconds(folder, "-m", "leafwave", "init", ".")
        entry = f"name: b, images: data, repeats: 1, sigmas: {SIGMAS}, methods: {METHODS}"
        Path(folder, "config.yaml").write_text(f"benchmarks: [{{{entry}}}]")
        whole = with_images(IMAGES)
        added = max(with_images(IMAGES + count) for count in range(1, ADDED + 1))
    return [
        {"Work": "The `denoise` calls in a loop", "CPU time": duration(loop), "Ratio": ""},
        {"Work": "The benchmark", "CPU time": duration(whole), "Ratio": f"{whole / loop:.2f}x"},
        {
            "Work": f"One more image, the worst of {ADDED}",
            "CPU time": duration(added),
            "Ratio": f"{added / whole:.0%} of the benchmark",
        },
    ]


def _crops(count: int) -> list[np.ndarray]:
    photographs = [photograph(file.name) for file in list_images(ROOT / "data/free")]
    large = [image for image in photographs if np.all(np.greater_equal(image.shape, SHAPE))]
    rng = np.random.default_rng(0)
    crops = []
    for image in (large[index % len(large)] for index in range(count)):
        top, left = rng.integers(np.subtract(image.shape, SHAPE) + 1)
        crops.append(image[top : top + SHAPE[0], left : left + SHAPE[1]].round())
    return crops
