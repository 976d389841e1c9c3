"""The paper's claims under each variant of the protocol, at one repeat."""

from functools import cache

import pandas as pd

from leafwave.study.engine.store import load_rows, save_table
from leafwave.study.gousseau2005.claims import Evidence, verdicts
from leafwave.study.gousseau2005.photographs import photograph_estimates
from leafwave.study.gousseau2005.protocol import Protocol
from leafwave.study.gousseau2005.simulations import simulated_estimates
from leafwave.study.verdicts.sensitivity import moved_verdicts


def judge_variants(
    energies: list[str],
    prepared: list[str],
    curves: list[str],
    table: str,
    sigmas: list[float],
    variants: dict[str, Protocol],
    papers_images: list[str],
) -> None:
    @cache
    def estimates(cutoff: tuple[int, int]) -> tuple[pd.DataFrame, pd.DataFrame]:
        return simulated_estimates(energies, sigmas, cutoff), photograph_estimates(prepared, cutoff)

    rows = load_rows(curves)
    judged = {
        label: verdicts(
            Evidence(*estimates(p.cutoff), rows[rows["variant"] == label]), papers_images
        )
        for label, p in variants.items()
    }
    save_table(table, moved_verdicts(judged, on_all_images=["photographs"]))
