"""python -m benchmarks.before_after: the README's picture of `denoise`, told nothing."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from benchmarks.timing import ROOT
from leafwave import psnr, read_image, restore

SIDE, CAPTION, GAP = 256, 26, 6


def high_iso_jpeg(clean: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Fine grain in brightness and blotches in colour, as a camera's own processing leaves."""
    luma = ndimage.gaussian_filter(rng.normal(0, 18, (SIDE, SIDE, 1)), (0.6, 0.6, 0))
    chroma = ndimage.gaussian_filter(rng.normal(0, 34, (SIDE, SIDE, 3)), (1.5, 1.5, 0))
    picture(clean + luma + chroma).save(file := io.BytesIO(), "JPEG", quality=95)
    return np.asarray(Image.open(file))


def picture(values: np.ndarray) -> Image.Image:
    return Image.fromarray(values.round().clip(0, 255).astype(np.uint8))


def main() -> None:
    rng = np.random.default_rng(0)
    woman = read_image(ROOT / "data/free/astronaut.png")[10:266, 100:356]
    man = read_image(ROOT / "data/free/camera.png")[50:306, 140:396]
    pairs = [
        ("Simulated high-ISO JPEG", woman, high_iso_jpeg(woman, rng)),
        ("Simulated, up to 40 photons", man, rng.poisson(man * (40 / 255)) * 255 / 40),
    ]
    panels = []
    for name, clean, noisy in pairs:
        found = restore(noisy)
        for label, image in ((name, noisy), (f"Denoised, as {found.noise} noise", found.image)):
            panels.append((f"{label}: {psnr(clean, image.clip(0, 255), 255):.1f} dB", image))
    sheet = Image.new("RGB", (len(panels) * (SIDE + GAP) - GAP, SIDE + CAPTION), "white")
    for place, (label, image) in enumerate(panels):
        sheet.paste(picture(image), (left := place * (SIDE + GAP), 0))
        ImageDraw.Draw(sheet).text((left, SIDE + 5), label, "black", ImageFont.load_default(14))
    sheet.save(ROOT / "docs/before_after.png", optimize=True)


if __name__ == "__main__":
    main()
