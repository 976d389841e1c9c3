"""Means over images, as a table that can go into a paper."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TypedDict

import pandas as pd

from leafwave.report.tables import Cell, Table
from leafwave.study.benchmark import published
from leafwave.study.benchmark.datasets import DATASETS

_INTERVAL_KEY = (
    "The best is in bold. After each other mean, ± is half the 95% interval of its difference from "
    "the best, paired over images."
)
_DIGITS = {"psnr": 2, "ssim": 3, "rmse": 2}
_MOST_NAMED = 3


def mean_tables(
    summary: pd.DataFrame,
    labels: Mapping[str, str],
    scores: Sequence[str],
    title: str,
    note: str,
    most_sigmas: int = 3,
) -> Iterator[tuple[Table, list[float]]]:
    """A row for each method, and `scores` under each sigma; with the sigmas that each table has."""
    levels = [level for _, level in summary.groupby("sigma", dropna=False)]
    key = _INTERVAL_KEY * bool(summary["images"].max() > 1)
    for start in range(0, len(levels), most_sigmas):
        shown = levels[start : start + most_sigmas]
        sigmas = [level["sigma"].iloc[0] for level in shown]
        header = ["Method", *(score.upper() for _ in shown for score in scores)]
        groups = [("", 1), *((sigma_heading(sigma), len(scores)) for sigma in sigmas)]
        rows = []
        for method, lines in pd.concat(shown).groupby("method", sort=False):
            cells = [_cell(line, score) for _, line in lines.iterrows() for score in scores]
            time = [Cell(_seconds(lines["cpu_seconds"].mean()))] if "cpu_seconds" in lines else []
            rows.append([Cell(labels[method]), *cells, *time])
        if "cpu_seconds" in summary:
            header, groups = [*header, "CPU (s)"], [*groups, ("", 1)]
        yield Table(title, note, header, [rows], groups, key=key), sigmas


def sigma_heading(sigma: float) -> str:
    return "Real noise" if math.isnan(sigma) else f"σ = {sigma:g}"


def _cell(line: pd.Series, score: str) -> Cell:
    digits, gap = _DIGITS[score], line[f"{score}_gap"]
    half = line[f"{score}_gap_high"] - gap
    interval = f"{half:.{digits}f}" if gap and math.isfinite(half) else ""
    return Cell(f"{line[score]:.{digits}f}", bold=bool(gap == 0), spread=interval)


def _seconds(seconds: float) -> str:
    return (
        f"{seconds:.0f}" if seconds >= 9.95 else f"{seconds:#.2g}" if seconds >= 1e-3 else "<0.001"
    )


class Facts(TypedDict):
    """By image, what was scored; by sigma, the inputs' own PSNR."""

    region: dict[str, str]
    channels: dict[str, str]
    scale: dict[str, str]
    noisy_psnr: list[float]
    repeats: int


def benchmark_tables(
    name: str,
    summary: pd.DataFrame,
    facts: Facts,
    labels: Mapping[str, str],
    credits: Sequence[str],
    whole_set: str | None,
) -> list[Table]:
    """`whole_set` names the public set, if the benchmark is on all of it and nothing else."""
    is_real = bool(summary["sigma"].isna().all())
    note = " ".join([_method_note(facts, is_real), *credits])
    # Published figures hold for whole images, in the set's own channels.
    as_published = whole_set and set(facts["region"].values()) == {"whole"}
    if whole_set and DATASETS[whole_set].colour:
        as_published = as_published and set(facts["channels"].values()) == {"RGB"}
    inputs = iter(facts["noisy_psnr"])
    tables = []
    for table, sigmas in mean_tables(summary, labels, ("psnr", "ssim"), f"Benchmark {name}", note):
        table.sections.insert(0, [_psnr_row("Noisy input", [next(inputs) for _ in sigmas])])
        figures = [published.published_psnr(whole_set, s) for s in sigmas] if whole_set else []
        if as_published and any(figures):
            table.sections.append(
                [
                    _psnr_row(f"{method} (published)", [by.get(method) for by in figures])
                    for method in max(figures, key=len)
                ]
            )
            source = published.REAL_NOISE_SOURCE if is_real else published.WHITE_NOISE_SOURCE
            table.note += (
                f" Published rows were not run here, and are never bold. They are from {source}."
            )
        tables.append(table)
    return tables


def _psnr_row(label: str, values: Sequence[float | None]) -> list[Cell]:
    cells = [text for value in values for text in ("" if value is None else f"{value:.2f}", "")]
    return [Cell(text) for text in (label, *cells, "")]


def _method_note(facts: Facts, is_real: bool) -> str:
    count, repeats = len(facts["region"]), facts["repeats"]
    noise = (
        "Real noisy and clean pairs; methods are not told the noise."
        if is_real
        else f"White Gaussian noise on the 0..255 scale, unclipped, {repeats} "
        f"{'copy' if repeats == 1 else 'copies'} of each image; methods are told σ."
    )
    regions = {name: text.replace("whole", "whole image") for name, text in facts["region"].items()}
    return (
        f"Means over {count} image{'s' * (count > 1)}. Region: {_tally(regions)}. "
        f"Channels: {_tally(facts['channels'])}. Values: {_tally(facts['scale'])}. {noise} "
        "Estimates are clipped to 0..255. PSNR, in dB, is over all channels; SSIM is their mean. "
        "CPU is the time for one image."
    )


def _tally(by_image: Mapping[str, str]) -> str:
    """What is true of the images, commonest first, and of which."""
    counts = Counter(by_image.values()).most_common()
    if len(counts) == 1:
        return counts[0][0]
    parts = []
    for text, count in counts[:_MOST_NAMED]:
        names = [name for name in by_image if by_image[name] == text]
        parts.append(
            f"{text} for {', '.join(names) if count <= _MOST_NAMED else f'{count} images'}"
        )
    rest = sum(count for _, count in counts[_MOST_NAMED:])
    return "; ".join(parts + [f"otherwise for {rest} more"] * bool(rest))
