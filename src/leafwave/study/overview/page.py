"""Gathers what results/index.html shows."""

from pathlib import Path

import pandas as pd

from leafwave.report.page import embedded, render_page
from leafwave.study.engine.names import path_key
from leafwave.study.engine.store import load_about, load_json, load_table, save_text
from leafwave.study.overview.contents import Chapter, Exhibit
from leafwave.study.overview.estimates import picture_path
from leafwave.study.overview.manifest import commit, versions

VIEWER_BYTES = 40_000_000


def build_page(
    claims: str,
    metrics: str,
    prepared: list[str],
    estimates: list[str],
    page: str,
    chapters: dict[str, Chapter],
    labels: dict[str, str],
    config: str,
) -> None:
    """The rule also declares each exhibit's files as inputs."""
    views = _views(load_table(metrics), estimates, labels)
    html = render_page(
        load_table(claims),
        sections={
            key: (chapter.heading, list(map(_loaded, chapter.exhibits)))
            for key, chapter in chapters.items()
            if chapter.exhibits
        },
        images=[load_about(path) for path in prepared],
        views=views,
        left_out=len(estimates) - len(views),
        config=config,
        versions=versions(),
        commit=commit(),
    )
    save_text(page, html)


def _loaded(exhibit: Exhibit) -> dict[str, object]:
    is_picture = exhibit.file.endswith(".png")
    return {
        "title": exhibit.title,
        "caption": exhibit.description,
        "findings": exhibit.findings and Path(exhibit.findings).read_text(encoding="utf-8"),
        "picture": is_picture and embedded(Path(exhibit.file)),
        "tables": [] if is_picture else load_json(exhibit.file),
        "describes_images": exhibit.describes_images,
    }


def _views(
    metrics: pd.DataFrame, folders: list[str], labels: dict[str, str]
) -> list[dict[str, object]]:
    """The first repeat's pictures, for as many images as fit in VIEWER_BYTES."""
    by_key = {Path(folder).name: folder for folder in folders}
    views: list[dict[str, object]] = []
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
                    "src": embedded(picture_path(folder, sigma, "noisy")),
                }
            ]
            choices += [
                {
                    "label": labels[row.method],
                    "scores": f"SSIM {row.ssim:.3f}, RMSE {row.rmse:.2f}",
                    "src": embedded(picture_path(folder, sigma, row.method)),
                }
                for row in level.itertuples()
            ]
            levels.append({"label": f"{sigma:g}", "choices": choices})
        views.append({"label": image, "clean": embedded(clean), "levels": levels})
    return views
