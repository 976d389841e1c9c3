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

from leafwave.report.verdicts import Part
from leafwave.study.engine.store import load_table, save_table, save_text
from leafwave.study.verdicts.statistics import Estimate, Statistic, mean, share

PAPER, OTHER = SCOPES = "paper", "other images"
HOLDS, PARTLY, FAILS, INCONCLUSIVE = "holds", "partly", "does not hold", "inconclusive"
NOT_TESTED, UNTESTABLE = "not tested under this config", "cannot be tested"
COLUMNS = ["id", "paper", "claim", "verdict", "quantity", "ours", "low", "high"]
COLUMNS += ["cases", "rule", "note", "scope", "fitted"]
# What the page needs besides: see report/verdicts.py.
_EVIDENCE = ["fitting", "remark", "measures"]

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
    """The first measure is the headline. `fitted` says what was fitted, and to what."""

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
        row |= {"fitting": fitted, "remark": claim.note, "measures": []}
        if measures and all(len(measure.values) for measure in measures):
            row |= _findings(measures, scope)
            notes = [f"Fitted: {fitted}." if fitted else "", str(row["note"]), claim.note]
            rows.append(row | {"note": " ".join(filter(None, notes))})
        elif scope == PAPER:
            rows.append(row | {"verdict": NOT_TESTED if claim.is_testable else UNTESTABLE})
    return pd.DataFrame(rows, columns=COLUMNS + _EVIDENCE).astype({"fitted": bool})


def save_verdicts(rows: pd.DataFrame, table: str, evidence: str) -> None:
    save_table(table, rows[COLUMNS])
    save_text(evidence, rows.to_json(orient="records"))


def gather_claims(papers: list[str], table: str) -> None:
    rows = pd.concat(map(load_table, papers))
    save_table(table, pd.concat(rows[rows["scope"] == scope] for scope in SCOPES))


def _findings(measures: Sequence[Measure], scope: str) -> dict[str, object]:
    outcomes: dict[str, bool | None] = {}
    records, notes = [], []
    for measure in measures:
        samples = _samples(measure.values, scope)
        parts = [_part(measure, samples[[name]].dropna(), scope, len(samples)) for name in samples]
        outcomes |= {", ".join(filter(None, [p.name, measure.score])): p.passes for p in parts}
        if scope == OTHER:
            won = list(samples.mean(axis=1).between(*measure.allowed, inclusive="neither"))
        else:
            won = [bool(part.passes) for part in parts]
        records.append(
            {
                "quantity": measure.quantity,
                "score": measure.score,
                **dict(zip(("least", "most"), measure.allowed, strict=True)),
                "cases": (sum(won), len(won)),
                "parts": [part._asdict() for part in parts],
            }
        )
        overall, images = measure.statistic(samples), f"{sum(won)} of {len(won)}"
        if measure is measures[0]:
            headline, headline_images = overall, images
        else:
            where = f", in range on {images} images" if scope == OTHER else ""
            notes.append(f"{measure.quantity}: {overall}{where}.")

    passed = list(outcomes.values())
    if len(passed) > 1:
        for heading, outcome in [("Fails", False), ("Undecided", None)]:
            notes.append(listed(heading, [name for name in outcomes if outcomes[name] is outcome]))
    return {
        "verdict": verdict(passed),
        "quantity": measures[0].quantity,
        **dict(zip(("ours", "low", "high"), headline, strict=True)),
        "cases": headline_images if scope == OTHER else f"{passed.count(True)} of {len(passed)}",
        "note": " ".join(filter(None, notes)),
        "measures": records,
    }


def _part(measure: Measure, samples: pd.DataFrame, scope: str, repeats: int) -> Part:
    """From one column of samples."""
    estimate = measure.statistic(samples)
    if scope == PAPER and repeats == 1:  # these very images: nothing to generalise
        estimate = Estimate(*[estimate.value] * 3)
    (name,) = samples
    images = samples[name].to_dict() if scope == OTHER and measure.statistic is not share else {}
    return Part(name, *estimate, passes(estimate, measure.allowed), images)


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
