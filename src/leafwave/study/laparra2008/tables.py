"""Tables 1 and 2."""

from collections.abc import Iterator, Mapping

import pandas as pd

from leafwave.report.tables import Cell, Table, save_tables, text_table
from leafwave.study.benchmark.tables import mean_tables
from leafwave.study.engine.store import load_about, load_table

IMAGES_SIDE_BY_SIDE = 3
_FITTED_NOTE = (
    " A match with the paper is fitted: the crops, the baselines' wavelet, levels and thresholds, "
    "and the SVM's high-pass and KLD pairs were chosen to get it."
)
# Whether a method is free of an image model, is free of a noise model, and uses relations.
_PROPERTIES = {
    "Hard thresholding (HT)": (False, False, False),
    "Soft thresholding (ST)": (False, False, False),
    "Bayesian, generalised Laplacian (BL)": (False, False, False),
    "Bayesian, Gaussian (BG)": (False, False, False),
    "Bayesian, scale mixture (GSM)": (False, False, True),
    "SVM": (True, True, True),
}


def tabulate_properties(tables: list[str]) -> None:
    header = ["Method", "Needs no image model", "Needs no noise model", "Uses signal relations"]
    rows = [[name, *("yes" if p else "no" for p in flags)] for name, flags in _PROPERTIES.items()]
    heading = "Table 1. Properties of the methods, as the paper classifies them"
    save_tables([text_table(header, rows)], tables, heading)


def format_scores(
    by_image: str, means: str, prepared: list[str], tables: list[str], labels: dict[str, str]
) -> None:
    """A few images side by side, as in the paper; then means; then, if there are more, them all."""
    scores = load_table(by_image)
    described = {about["name"]: about["description"] for about in map(load_about, prepared)}
    parts = list(_side_by_side(scores, labels, described))
    if len(described) > 1:
        note = (
            "Grey levels of each image's crop, on 0..255; estimates are not clipped. "
            "RMSE is in grey levels, and PSNR in dB."
        )
        title = f"Means over {len(described)} images"
        found = mean_tables(load_table(means), labels, ("ssim", "rmse", "psnr"), title, note, 2)
        parts += [table for table, _ in found]
    if len(described) > IMAGES_SIDE_BY_SIDE:
        parts += _every_image(scores, labels)
        images = text_table(["Image", "Channels, scale and region"], [*described.items()], "Images")
        images.long = True
        parts.append(images)
    save_tables(parts, tables, "Table 2. Similarity and error of the estimates")


def _side_by_side(
    scores: pd.DataFrame, labels: Mapping[str, str], described: Mapping[str, str]
) -> Iterator[Table]:
    """The paper's layout, from the strongest noise down. Its own images are shown first."""
    printed = scores.groupby("image", sort=False)["paper_rmse"].count()
    names = list(printed.sort_values(ascending=False, kind="stable").index[:IMAGES_SIDE_BY_SIDE])
    regions = [f"{name}: {described[name]}." for name in names]
    note = " ".join(["RMSE is in grey levels of 255, unclipped.", *regions])
    note += _FITTED_NOTE * bool(printed.any())
    key = "Each cell is our score"
    if scores["rmse_std"].notna().any():
        key = "Each cell is our mean ± its standard deviation over noisy copies"
    key += ", then the paper's value in brackets." if printed.any() else "."
    for title, level in _levels(scores):
        cells = {
            (row.image, row.method): [
                _cell(row.ssim, row.ssim_std, row.paper_ssim, 3),
                _cell(row.rmse, row.rmse_std, row.paper_rmse, 2),
            ]
            for row in level.itertuples()
        }
        rows = [
            [Cell(labels[method]), *(cell for name in names for cell in cells[name, method])]
            for method in level["method"].unique()
        ]
        groups = [("", 1), *((name, 2) for name in names)]
        header = ["Method", *["SSIM", "RMSE"] * len(names)]
        yield Table(title, note, header, [rows], groups, key=key)


def _every_image(scores: pd.DataFrame, labels: Mapping[str, str]) -> Iterator[Table]:
    header = ["Image", *(labels[method] for method in scores["method"].unique())]
    for title, level in _levels(scores):
        rows = []
        for name, image in level.groupby("image", sort=False):
            least = image["rmse"].min()
            cells = [
                Cell(f"{r.ssim:.3f} / {r.rmse:.2f}", bool(r.rmse == least))
                for r in image.itertuples()
            ]
            rows.append([Cell(name), *cells])
        key = "SSIM / RMSE, as means over noisy copies. The least RMSE is in bold."
        yield Table(f"{title}, every image", "", header, [rows], long=True, key=key)


def _levels(scores: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    for sigma, level in reversed([*scores.groupby("sigma")]):
        yield f"Variance {sigma**2:.4g} (σ = {sigma:g})", level


def _cell(mean: float, spread: float, printed: float, digits: int) -> Cell:
    return Cell(
        f"{mean:.{digits}f}",
        spread=f"{spread:.{digits}f}" * pd.notna(spread),
        printed=f"{printed:.2f}" * pd.notna(printed),
    )
