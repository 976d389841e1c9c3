"""The one rule that turns evidence into a verdict.

Each claim is asked two questions, its scopes. Do we get the paper's result on the paper's images?
There an interval is over noisy copies, and each image is a part of its own. Does it hold on other
images? There an interval is over the images, so more of them narrow it and add no parts.

A part is one measured effect, such as one score at one noise level. It passes if its 95% interval
lies inside the range that the claim allows, fails if it lies outside, and is otherwise undecided.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from leafwave.study.engine.store import load_table, save_table
from leafwave.study.verdicts.statistics import Estimate, Statistic, mean

PAPER, OTHER = SCOPES = "paper", "other images"
HOLDS, PARTLY, FAILS, INCONCLUSIVE = "holds", "partly", "does not hold", "inconclusive"
NOT_TESTED, UNTESTABLE = "not tested under this config", "cannot be tested"
COLUMNS = ["id", "paper", "claim", "verdict", "quantity", "ours", "low", "high"]
COLUMNS += ["cases", "rule", "note", "scope", "fitted"]

BELOW_ZERO, ABOVE_ZERO = (-np.inf, 0.0), (0.0, np.inf)
_MOST_LISTED = 6


class Measure(NamedTuple):
    """An effect, indexed by some of image, sigma and repeat, and the open range that is `allowed`.

    `score` tells it from the claim's other measures.
    """

    quantity: str
    values: pd.Series
    allowed: tuple[float, float]
    score: str = ""
    statistic: Statistic = mean


@dataclass(frozen=True)
class Claim:
    """The first measure is the headline. `fitted` names what was chosen to get this result."""

    id: str
    claim: str
    rule: str
    measures: Sequence[Measure]
    fitted: str = ""
    note: str = ""
    is_testable: bool = True


def passes(estimate: Estimate, allowed: tuple[float, float]) -> bool | None:
    """None if the interval reaches both inside and outside, or if there is none."""
    if allowed[0] < estimate.low and estimate.high < allowed[1]:
        return True
    return False if estimate.high <= allowed[0] or allowed[1] <= estimate.low else None


def verdict(parts: Sequence[bool | None]) -> str:
    if False not in parts:
        return HOLDS if all(parts) else INCONCLUSIVE
    return FAILS if parts.count(False) > parts.count(True) else PARTLY


def judge(paper: str, scope: str, claims: Iterable[Claim]) -> pd.DataFrame:
    """On other images, a claim with no evidence gets no row."""
    rows = []
    for claim in claims:
        measures = [m._replace(values=m.values[np.isfinite(m.values)]) for m in claim.measures]
        fitted = claim.fitted if scope == PAPER else ""
        row = vars(claim) | {"paper": paper, "scope": scope, "fitted": bool(fitted)}
        if measures and all(len(measure.values) for measure in measures):
            row |= _findings(measures, scope)
            notes = [f"Fitted: {fitted}." if fitted else "", str(row["note"]), claim.note]
            rows.append(row | {"note": " ".join(filter(None, notes))})
        elif scope == PAPER:
            rows.append(row | {"verdict": NOT_TESTED if claim.is_testable else UNTESTABLE})
    return pd.DataFrame(rows, columns=COLUMNS).astype({"fitted": bool})


def gather_claims(papers: list[str], table: str) -> None:
    rows = pd.concat(map(load_table, papers))
    save_table(table, pd.concat(rows[rows["scope"] == scope] for scope in SCOPES))


def _findings(measures: Sequence[Measure], scope: str) -> dict[str, object]:
    parts: dict[str, bool | None] = {}
    summaries = []
    for measure in measures:
        samples = _samples(measure.values, scope)
        for part in samples:
            estimate = measure.statistic(samples[[part]].dropna())
            if scope == PAPER and len(samples) == 1:  # these very images: nothing to generalise
                estimate = Estimate(*[estimate.value] * 3)
            parts[", ".join(filter(None, [part, measure.score]))] = passes(
                estimate, measure.allowed
            )
        won = samples.mean(axis=1).between(*measure.allowed, inclusive="neither")
        summaries.append((measure.statistic(samples), f"{won.sum()} of {len(won)}"))

    outcomes = list(parts.values())
    notes = []
    for measure, (estimate, share) in zip(measures[1:], summaries[1:], strict=True):
        images = f", in range on {share} images" if scope == OTHER else ""
        notes.append(f"{measure.quantity}: {estimate}{images}.")
    if len(parts) > 1:
        for heading, outcome in [("Fails", False), ("Undecided", None)]:
            notes.append(listed(heading, [part for part in parts if parts[part] is outcome]))
    headline, share = summaries[0]
    return {
        "verdict": verdict(outcomes),
        "quantity": measures[0].quantity,
        **dict(zip(("ours", "low", "high"), headline, strict=True)),
        "cases": share if scope == OTHER else f"{outcomes.count(True)} of {len(outcomes)}",
        "note": " ".join(filter(None, notes)),
    }


def _samples(values: pd.Series, scope: str) -> pd.DataFrame:
    """A column for each part, and a row for each repeat or, on other images, each image."""
    rows = values.rename("value").reset_index()
    unit = "repeat" if scope == PAPER else "image"
    names = {"image": "{}", "detail": "{}", "alpha": "α {:g}", "sigma": "σ {:.3g}"}
    varying = [key for key in names if key in rows and key != unit and rows[key].nunique() > 1]
    parts = [
        " at ".join(names[key].format(row[key]) for key in varying)
        for row in rows.to_dict("records")
    ]
    rows = rows.assign(part=parts, unit=rows.get(unit, 0))
    return rows.pivot_table("value", "unit", "part", sort=False)


def listed(heading: str, items: Sequence[str]) -> str:
    more = [f"and {len(items) - _MOST_LISTED} more"] * (len(items) > _MOST_LISTED)
    return f"{heading}: {'; '.join([*items[:_MOST_LISTED], *more])}." if items else ""
