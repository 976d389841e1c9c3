"""The README's picture, from a simulation and a free photograph."""

from leafwave.report import style
from leafwave.study.benchmark.copies import load_copies
from leafwave.study.engine.store import load_arrays


def plot_banner(
    examples: str, noise: str, trials: list[str], figure: list[str], labels: dict[str, str]
) -> None:
    firsts = [(trial.about[0], trial["estimates"][0]) for trial in map(load_arrays, trials)]
    copies = load_copies(noise, firsts[0][0]["sigma"])
    drawing = style.figure(2.15, 10)
    leaves, observed, *others = drawing.subplots(1, 2 + len(trials))
    style.show_image(leaves, load_arrays(examples)["limit"], "Scaling dead leaves", (0, 1))
    style.show_image(observed, copies.noisy(), f"Noisy, σ = {copies.sigma:g}")
    ranked = sorted(firsts, key=lambda first: first[0]["psnr"])
    for panel, (row, estimate) in zip(others, ranked, strict=True):
        style.show_image(panel, estimate, f"{labels[row['method']]}, {row['psnr']:.1f} dB")
    style.save(drawing, figure)
