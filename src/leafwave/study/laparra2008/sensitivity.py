"""The paper's claims under each variant of the protocol, at one repeat and one noise level."""

import pandas as pd

from leafwave.study.engine.store import load_rows, save_table
from leafwave.study.laparra2008.claims import Evidence, verdicts
from leafwave.study.laparra2008.variants import VARIANTS
from leafwave.study.verdicts.sensitivity import moved_verdicts


def judge_variants(
    trials: list[str],
    varied: list[str],
    table: str,
    methods: list[str],
    paper_names: dict[str, str],
) -> None:
    configured = load_rows(trials)
    if methods:
        configured = configured[configured["method"].isin(methods) & (configured["repeat"] == 0)]
    metrics = {"As configured": configured}
    moved = dict(list(load_rows(varied).groupby("variant"))) if varied else {}
    for label in (variant.label for variant in VARIANTS if variant.label in moved):
        metrics[label] = pd.concat([moved[label], configured]).drop_duplicates(["image", "method"])
    judged = {label: verdicts(Evidence(rows), paper_names) for label, rows in metrics.items()}
    save_table(table, moved_verdicts(judged))
