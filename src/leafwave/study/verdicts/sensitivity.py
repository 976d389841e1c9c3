"""Judging claims again, each time with one fitted setting moved."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from leafwave.study.engine.store import load_table, save_table
from leafwave.study.verdicts.judging import PAPER

_COLUMNS = ["id", "claim", "variant", "verdict", "quantity", "ours", "cases", "scope", "fitted"]


def moved_verdicts(
    judged: Mapping[str, pd.DataFrame], on_all_images: Collection[str] = ()
) -> pd.DataFrame:
    """A row for each claim under each variant that moves it. The first variant moves nothing.

    Variants run on a few images, so those serve as other images only where the paper's are missing.
    The claims `on_all_images` are cheap enough to keep both scopes.
    """
    rows = pd.concat(claims.assign(variant=label) for label, claims in judged.items())
    rows = rows.dropna(subset="ours").astype({"ours": float})
    on_papers = set(rows.loc[rows["scope"] == PAPER, "id"]) - set(on_all_images)
    rows = rows[(rows["scope"] == PAPER) | ~rows["id"].isin(on_papers)]
    configured = rows.groupby(["id", "scope"])["ours"].transform("first")
    is_first = rows["variant"] == next(iter(judged))
    return rows.loc[is_first | ~np.isclose(rows["ours"], configured, atol=1e-9), _COLUMNS]


def gather_variants(papers: list[str], table: str) -> None:
    """Papers share a variant by giving it the same label."""
    rows = pd.concat(map(load_table, papers))
    order = pd.factorize(rows["variant"])[0]
    save_table(table, rows.iloc[np.argsort(order, kind="stable")])
