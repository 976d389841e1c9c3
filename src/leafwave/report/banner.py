"""The README's picture, from a simulation and a free photograph."""

from leafwave.report import style
from leafwave.report.labels import method_label
from leafwave.study.store import load_arrays, load_noisy


def plot_banner(examples: str, noise: str, trials: list[str], png: str) -> None:
    firsts = [(trial["about"][0], trial["estimates"][0]) for trial in map(load_arrays, trials)]
    copies = load_noisy(noise, firsts[0][0]["sigma"])
    drawing = style.figure(2.15, 10)
    leaves, observed, *others = drawing.subplots(1, 2 + len(trials))
    style.show_image(leaves, load_arrays(examples)["limit"], "Scaling dead leaves", (0, 1))
    style.show_image(observed, copies["noisy"][0], f"Noisy, σ = {copies['about']['sigma']:g}")
    for panel, (row, estimate) in zip(
        others, sorted(firsts, key=lambda f: f[0]["psnr"]), strict=True
    ):
        style.show_image(panel, estimate, f"{method_label(row['method'])}, {row['psnr']:.1f} dB")
    style.save(drawing, png)
