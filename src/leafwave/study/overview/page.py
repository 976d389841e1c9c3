"""Gathers what results/index.html shows."""

from leafwave.report.contents import Chapter
from leafwave.report.page import render_page
from leafwave.report.verdicts import changes
from leafwave.study.engine.store import load_about, load_json, load_table, save_text
from leafwave.study.overview.manifest import commit, versions


def build_page(
    claims: str,
    variants: list[str],
    views: str,
    prepared: list[str],
    page: str,
    chapters: dict[str, Chapter],
    config: str,
) -> None:
    """`variants` has one file or none. The rule also declares each chapter's files as inputs."""
    html = render_page(
        chapters,
        claims=claims,
        changes=changes(load_table(variants[0])) if variants else {},
        views=load_json(views),
        images=[load_about(path) for path in prepared],
        config=config,
        versions=versions(),
        commit=commit(),
    )
    save_text(page, html)
