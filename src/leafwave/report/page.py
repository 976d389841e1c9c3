"""results/index.html: one file, which needs no network."""

import base64
import platform
import subprocess
from collections import Counter
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd

from leafwave.report.documents import claim_rows, render
from leafwave.report.estimates import picture_path
from leafwave.report.labels import method_label
from leafwave.report.tables import properties_block, score_blocks
from leafwave.study.names import path_key
from leafwave.study.store import load_about, load_table, save_text

TEMPLATE = Path(__file__).parent / "templates/page.html"
STYLE = Path(__file__).parent / "templates/page.css"
VIEWER = Path(__file__).parent / "templates/viewer.js"
VIEWER_BYTES = 40_000_000
_SECTIONS = {
    "sensitivity": "Sensitivity",
    "gousseau2005": "Gousseau and Roueff (2005)",
    "laparra2008": "Laparra et al. (2008)",
    "beyond": "Beyond the papers",
}
_PACKAGES = (
    "leafwave numpy scipy PyWavelets numba scikit-image pandas matplotlib onnxruntime snakemake"
)
# The exhibits whose captions say how each image was converted, scaled and cropped.
_ON_IMAGES = ("gousseau2005/figure4", "laparra2008/table2", "laparra2008/figure3")
_MOST_DESCRIBED = 12


def build_page(
    exhibits: list[str],
    captions: list[str],
    claims: str,
    metrics: str,
    scores: str,
    prepared: list[str],
    estimates: list[str],
    page: str,
    config: str,
) -> None:
    images = [load_about(path) for path in prepared]
    tables = {"table1": [properties_block()], "table2": list(score_blocks(load_table(scores)))}
    sections: dict[str, list[dict[str, Any]]] = {}
    for file, caption in zip(map(Path, exhibits), captions, strict=True):
        title, _, text = Path(caption).read_text(encoding="utf-8").partition("\n")
        findings = file.with_suffix(".txt")
        exhibit = {
            "title": title,
            "caption": text,
            "findings": findings.read_text(encoding="utf-8") if findings.exists() else "",
            "picture": _embedded(file) if file.suffix == ".png" else None,
            "blocks": tables.get(file.stem, []),
            "on_images": f"{file.parent.name}/{file.stem}" in _ON_IMAGES,
        }
        sections.setdefault(file.parent.name, []).append(exhibit)
    rows = claim_rows(claims)
    views = _views(load_table(metrics), estimates)
    html = render(
        TEMPLATE,
        style=STYLE.read_text(encoding="utf-8"),
        script=VIEWER.read_text(encoding="utf-8"),
        claims=rows,
        tally=Counter(row["verdict"] for row in rows),
        sections=sections,
        headings=_SECTIONS,
        images=images,
        most_described=_MOST_DESCRIBED,
        views=views,
        left_out=len(estimates) - len(views),
        config=config,
        versions={"Python": platform.python_version()}
        | {p: metadata.version(p) for p in _PACKAGES.split()},
        commit=_commit(),
    )
    save_text(page, html)


def _embedded(png: Path) -> str:
    return "data:image/png;base64," + base64.b64encode(png.read_bytes()).decode()


def _views(metrics: pd.DataFrame, folders: list[str]) -> list[dict[str, Any]]:
    """The first repeat's pictures, for as many images as fit in VIEWER_BYTES."""
    by_key = {Path(folder).name: folder for folder in folders}
    views: list[dict[str, Any]] = []
    size = 0
    for image, rows in metrics[metrics["repeat"] == 0].groupby("image"):
        if (folder := by_key.get(path_key(image))) is None:
            continue
        clean = Path(folder, "clean.png")
        size += sum(file.stat().st_size for file in [clean, *Path(folder).glob("*/*-0.png")])
        if views and size > VIEWER_BYTES:
            break
        levels = []
        for sigma, level in rows.groupby("sigma"):
            choices = [
                {
                    "label": "Noisy",
                    "scores": "",
                    "src": _embedded(picture_path(folder, sigma, "noisy")),
                }
            ]
            choices += [
                {
                    "label": method_label(row.method),
                    "scores": f"SSIM {row.ssim:.3f}, RMSE {row.rmse:.2f}",
                    "src": _embedded(picture_path(folder, sigma, row.method)),
                }
                for row in level.itertuples()
            ]
            levels.append({"label": f"{sigma:g}", "choices": choices})
        views.append({"label": image, "clean": _embedded(clean), "levels": levels})
    return views


def _commit() -> str:
    """The commit of the project in the working folder."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return "none: this folder is not a git checkout"
