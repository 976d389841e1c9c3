"""Judging claims again, each time with one fitted setting moved."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from leafwave.study.engine.store import load_table, save_table
from leafwave.study.verdicts.judging import NOT_TESTED


def moved_verdicts(judged: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each claim under each variant that moves it. The first variant moves nothing."""
    first, *others = (claims.assign(variant=label) for label, claims in judged.items())
    moved = [claims[~np.isclose(claims["ours"], first["ours"], atol=1e-9)] for claims in others]
    rows = pd.concat([first, *moved])
    columns = ["id", "claim", "variant", "verdict", "quantity", "ours", "cases"]
    return rows.loc[rows["verdict"] != NOT_TESTED, columns]


def gather_variants(papers: list[str], table: str) -> None:
    """Papers share a variant by giving it the same label."""
    rows = pd.concat(map(load_table, papers))
    order = pd.factorize(rows["variant"])[0]
    save_table(table, rows.iloc[np.argsort(order, kind="stable")])
