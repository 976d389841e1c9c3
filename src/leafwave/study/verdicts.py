"""The job that writes results/claims.csv."""

from dataclasses import replace

from leafwave.study.claims import Evidence, judge
from leafwave.study.store import load_table, paper_names, save_table


def judge_claims(
    simulations: str,
    photographs: str,
    curves: str,
    flat_zones: str,
    metrics: str,
    prepared: list[str],
    table: str,
) -> None:
    tables = map(load_table, (simulations, photographs, curves, flat_zones, metrics))
    save_table(table, judge(replace(Evidence(*tables), paper_names=paper_names(prepared))))
