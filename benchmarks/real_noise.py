"""`leafwave.denoise`, told nothing, on 8-bit images with real noise or with none.

python -m benchmarks.real_noise NOISY CLEAN    # pairs, by file name
python -m benchmarks.real_noise CLEAN          # how much it changes clean images
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

import leafwave
from leafwave.images.listing import list_images


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path)
    parser.add_argument("references", type=Path, nargs="?")
    parser.add_argument("--method")
    arguments = parser.parse_args()

    before, after, kinds = [], [], Counter()
    for path in list_images(arguments.inputs):
        image = leafwave.read_image(path)
        clean = leafwave.read_image((arguments.references or arguments.inputs) / path.name)
        restoration = leafwave.restore(image, arguments.method)
        before.append(leafwave.psnr(clean, image, 255))
        after.append(leafwave.psnr(clean, restoration.image.clip(0, 255), 255))
        kinds[restoration.noise] += 1
    print(f"{len(after)} images; noise found: {dict(kinds)}")
    if arguments.references:
        least = min(np.subtract(after, before))
        print(f"{np.mean(before):.2f} dB becomes {np.mean(after):.2f}; least gain {least:.2f}")
    else:
        print(f"against the input: {np.median(after):.1f} dB median, {min(after):.1f} at worst")


if __name__ == "__main__":
    main()
