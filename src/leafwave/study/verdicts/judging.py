"""Claims, and the rule that turns what was found into a verdict.

A claim is checked in several cases (images, noise levels). It holds if it passes in all of them,
partly if in some, and does not hold if in none.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from leafwave.study.engine.store import load_table, save_table

HOLDS, PARTLY, FAILS = "holds", "partly", "does not hold"
NOT_TESTED = "not tested under this config"
COLUMNS = ["id", "paper", "claim", "verdict", "quantity", "ours", "low", "high"]
COLUMNS += ["cases", "rule", "note"]

Evidence = TypeVar("Evidence")


class Finding(NamedTuple):
    """Our figure with its 95% interval, and whether each case passed."""

    value: float
    low: float
    high: float
    passed: np.ndarray
    note: str = ""
    verdict: str | None = None


@dataclass(frozen=True)
class Claim(Generic[Evidence]):
    """`test` finds nothing if the evidence does not bear on the claim."""

    id: str
    claim: str
    rule: str
    quantity: str
    test: Callable[[Evidence], Finding | None]


def judge(paper: str, claims: Iterable[Claim[Evidence]], evidence: Evidence) -> pd.DataFrame:
    rows = []
    for claim in claims:
        row = vars(claim) | {"paper": paper, "verdict": NOT_TESTED}
        if finding := claim.test(evidence):
            passed = finding.passed
            verdict = HOLDS if passed.all() else PARTLY if passed.any() else FAILS
            row |= {"ours": finding.value, "low": finding.low, "high": finding.high}
            row |= {"cases": f"{passed.sum()} of {passed.size}", "note": finding.note}
            row["verdict"] = finding.verdict or verdict
        rows.append(row)
    return pd.DataFrame(rows, columns=COLUMNS)


def gather_claims(papers: list[str], table: str) -> None:
    save_table(table, pd.concat(map(load_table, papers)))


def failures(passed: pd.Series) -> list[str]:
    cases = passed.index[~passed]
    return [f"{case[0]} at σ {case[1]:.3g}" if isinstance(case, tuple) else case for case in cases]


def listed(heading: str, items: list[str], most: int = 6) -> str:
    more = [f"and {len(items) - most} more"] if len(items) > most else []
    return f"{heading}: {', '.join(items[:most] + more)}." if items else ""
