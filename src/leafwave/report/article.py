"""Sorts each chapter's verdicts and exhibits under its questions, and words what was found."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from jinja2 import StrictUndefined, Template

from leafwave.report.contents import Chapter, Exhibit, Topic
from leafwave.report.verdicts import Verdict, load_verdicts

_THE_REST = Topic(claims=["*"], exhibits=["*"])


class Claim(NamedTuple):
    """One statement, and its verdict in each scope."""

    anchor: str
    text: str
    verdicts: list[Verdict]


class Section(NamedTuple):
    """A topic with its results. Of its `evidence`, it shows the `exhibits` that come first here."""

    anchor: str
    topic: Topic
    found: list[str]
    why: list[str]
    claims: list[Claim]
    exhibits: list[Exhibit]
    evidence: list[Exhibit]


class FilledChapter(NamedTuple):
    """A chapter with its results."""

    anchor: str
    chapter: Chapter
    picture: Exhibit | None
    verdicts: list[Verdict]
    sections: list[Section]


class _NoEvidenceError(Exception):
    """This run did not test what a sentence speaks of."""


class Scope:
    """What a sentence of `found` may ask about one scope's verdicts."""

    def __init__(self, verdicts: Sequence[Verdict], scope: str) -> None:
        self._verdicts, self._scope = verdicts, scope

    def value(self, pattern: str) -> float | None:
        return self._tested(pattern)[0].ours

    def cases(self, pattern: str, score: str | None = None) -> str:
        """As "3 of 6": the parts that pass or, on other images, the images that are in range."""
        measures = [
            m for v in self._tested(pattern) for m in v.measures if score in (None, m.score)
        ]
        return f"{sum(m.cases[0] for m in measures)} of {sum(m.cases[1] for m in measures)}"

    def _tested(self, pattern: str) -> list[Verdict]:
        if not (named := [v for v in self._verdicts if fnmatchcase(v.id, pattern)]):
            raise KeyError(pattern)
        if not (tested := [v for v in named if v.scope == self._scope and v.measures]):
            raise _NoEvidenceError
        return tested


def arrange(chapters: Mapping[str, Chapter]) -> list[FilledChapter]:
    exhibits = [exhibit for chapter in chapters.values() for exhibit in chapter.exhibits]
    parts = []
    for key, chapter in chapters.items():
        verdicts = load_verdicts(chapter.evidence) if chapter.evidence else []
        picture = next((e for e in chapter.exhibits if e.stem == chapter.picture), None)
        sections = list(_sections(key, chapter, verdicts, exhibits))
        parts += [FilledChapter(key, chapter, picture, verdicts, sections)] * bool(sections)
    return parts


def _sections(
    key: str, chapter: Chapter, verdicts: list[Verdict], exhibits: list[Exhibit]
) -> Iterator[Section]:
    """Each claim and exhibit goes to the first topic that names it, or else to the end."""
    unplaced = list(verdicts)
    unshown = [exhibit for exhibit in chapter.exhibits if exhibit.stem != chapter.picture]
    for number, topic in enumerate([*chapter.topics, _THE_REST], 1):
        own = [v for pattern in topic.claims for v in unplaced if fnmatchcase(v.id, pattern)]
        shown = _named(unshown, topic.exhibits)
        unplaced = [verdict for verdict in unplaced if verdict not in own]
        unshown = [exhibit for exhibit in unshown if exhibit not in shown]
        failing = [verdict.id for verdict in own if verdict.fails]
        why = [text for ids, text in topic.why.items() if any(fnmatchcase(i, ids) for i in failing)]
        evidence = shown if topic is _THE_REST else _named(exhibits, topic.exhibits)
        if own or shown:
            found = list(_sentences(topic.found, verdicts))
            yield Section(f"{key}-{number}", topic, found, why, _claims(own), shown, evidence)


def _named(exhibits: Sequence[Exhibit], patterns: Iterable[str]) -> list[Exhibit]:
    return [e for pattern in patterns for e in exhibits if fnmatchcase(e.stem, pattern)]


def _claims(verdicts: Iterable[Verdict]) -> list[Claim]:
    claims: dict[str, Claim] = {}
    for verdict in verdicts:
        # A claim may be worded differently for other images.
        is_reworded = any(claim.verdicts[0].id == verdict.id for claim in claims.values())
        anchor = f"claim-{verdict.id}" + "-elsewhere" * is_reworded
        claims.setdefault(verdict.claim, Claim(anchor, verdict.claim, [])).verdicts.append(verdict)
    return list(claims.values())


def _sentences(templates: Iterable[str], verdicts: list[Verdict]) -> Iterator[str]:
    scopes = {"paper": Scope(verdicts, "paper"), "other": Scope(verdicts, "other images")}
    for template in templates:
        with suppress(_NoEvidenceError):
            yield Template(template, undefined=StrictUndefined).render(**scopes, higher=_higher)


def _higher(difference: float, form: str = "{:.1f}%") -> str:
    return f"{form.format(abs(difference))} {'lower' if difference < 0 else 'higher'}"
