"""Tables 1 and 2 of Laparra et al. (2008). Users' names are escaped for each format."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pandas as pd

from leafwave.report.labels import method_label
from leafwave.study.published import printed_scores
from leafwave.study.store import load_about, load_table, paper_names, save_table, save_text

IMAGES_A_BLOCK = 3
SCORES_CAPTION = (
    "Mean ± standard deviation over repeats, with the paper's value in brackets. "
    "RMSE is in grey levels of 255."
)
# Whether a method is free of an image model, is free of a noise model, and uses relations.
PROPERTIES = {
    "Hard thresholding (HT)": (False, False, False),
    "Soft thresholding (ST)": (False, False, False),
    "Bayesian, generalised Laplacian (BL)": (False, False, False),
    "Bayesian, Gaussian (BG)": (False, False, False),
    "Bayesian, scale mixture (GSM)": (False, False, True),
    "SVM": (True, True, True),
}
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
_LATEX |= {"σ": r"$\sigma$", "[": "{[}", "*": "{*}"} | {char: f"\\{char}" for char in "&%$#_{}"}


class Block(NamedTuple):
    """A table of plain text. With `groups`, each spans two columns after the first."""

    title: str
    groups: list[str]
    header: list[str]
    rows: list[list[str]]


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", text).replace("\n", " ")


def escape_latex(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in text)


def properties_block() -> Block:
    header = ["Method", "Needs no image model", "Needs no noise model", "Uses signal relations"]
    rows = [[name, *("yes" if p else "no" for p in flags)] for name, flags in PROPERTIES.items()]
    return Block("", [], header, rows)


def tabulate_properties(markdown: str) -> None:
    heading = "# Table 1. Properties of the methods, as the paper classifies them\n\n"
    save_text(markdown, heading + as_markdown(properties_block()))


def tabulate_scores(metrics: str, prepared: list[str], csv: str, markdown: str, latex: str) -> None:
    groups = load_table(metrics).groupby(["image", "method", "sigma"], sort=False)
    scores = groups[["ssim", "rmse"]].mean().join(groups[["ssim", "rmse"]].std().add_suffix("_std"))
    names = paper_names(prepared)
    printed = [printed_scores(names.get(image), *rest) for image, *rest in scores.index]
    scores[["paper_ssim", "paper_rmse"]] = printed
    scores = scores.assign(psnr=groups["psnr"].mean(), repeats=groups.size()).reset_index()
    save_table(csv, scores)

    blocks = list(score_blocks(scores))
    described = [f"{about['name']}: {about['description']}." for about in map(load_about, prepared)]
    parts = ["# Table 2. Similarity and error of the estimates\n", SCORES_CAPTION + "\n"]
    parts += [f"## {block.title}\n\n{as_markdown(block)}" for block in blocks]
    parts += ["## Images\n", *(f"- {escape_markdown(line)}" for line in described), ""]
    save_text(markdown, "\n".join(parts))
    save_text(
        latex,
        "% Needs the booktabs and graphicx packages.\n"
        + "\n".join(_as_latex(b, described) for b in blocks),
    )


def score_blocks(scores: pd.DataFrame) -> Iterator[Block]:
    """Table 2, as one block for each noise level and each few images."""
    images, methods = list(scores["image"].unique()), list(scores["method"].unique())
    cells = {
        (row.image, row.method, row.sigma): [
            _cell(row.ssim, row.ssim_std, row.paper_ssim, 3),
            _cell(row.rmse, row.rmse_std, row.paper_rmse, 2),
        ]
        for row in scores.itertuples()
    }
    for sigma in sorted(scores["sigma"].unique(), reverse=True):
        for start in range(0, len(images), IMAGES_A_BLOCK):
            names = images[start : start + IMAGES_A_BLOCK]
            rows = [
                [method_label(method), *(c for name in names for c in cells[name, method, sigma])]
                for method in methods
            ]
            title = f"Variance {sigma**2:.4g} (σ = {sigma:g})"
            yield Block(title, names, ["Method", *["SSIM", "RMSE"] * len(names)], rows)


def _cell(mean: float, spread: float, printed: float, digits: int) -> str:
    text = f"{mean:.{digits}f}" + (f" ± {spread:.{digits}f}" if pd.notna(spread) else "")
    return text + (f" ({printed:.2f})" if pd.notna(printed) else "")


def as_markdown(block: Block) -> str:
    prefixes = ["", *(f"{group} " for group in block.groups for _ in range(2))]
    header = (
        [p + h for p, h in zip(prefixes, block.header, strict=True)]
        if block.groups
        else block.header
    )
    lines = [
        _line(row, escape_markdown, " | ") for row in [header, ["---"] * len(header), *block.rows]
    ]
    return "".join(f"| {line} |\n" for line in lines)


def _as_latex(block: Block, described: list[str]) -> str:
    notes = [line for line in described if line.startswith(tuple(f"{g}: " for g in block.groups))]
    groups = "".join(rf" & \multicolumn{{2}}{{c}}{{{escape_latex(g)}}}" for g in block.groups)
    header, *rows = (
        _line(row, escape_latex, " & ") + r" \\" for row in [block.header, *block.rows]
    )
    lines = [
        r"\begin{table}",
        rf"\caption{{{escape_latex(' '.join([f'{block.title}.', SCORES_CAPTION, *notes]))}}}",
        rf"\resizebox{{{len(block.groups) / IMAGES_A_BLOCK:.2f}\linewidth}}{{!}}{{%",
        rf"\begin{{tabular}}{{{'l' * len(block.header)}}}",
        *(r"\toprule", groups + r" \\", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _line(cells: list[str], escape: Callable[[str], str], separator: str) -> str:
    return separator.join(map(escape, cells))
