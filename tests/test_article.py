"""The words of the page and the write-up follow the run. The data here are made up."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Annotation

from leafwave.report import style
from leafwave.report.article import arrange
from leafwave.report.contents import Chapter, Exhibit, Topic
from leafwave.report.verdicts import Change, changes, load_verdicts, tallies
from leafwave.study import PACKAGE
from leafwave.study.gousseau2005 import claims as gousseau
from leafwave.study.laparra2008 import claims as laparra
from leafwave.study.overview import views
from leafwave.study.verdicts.judging import HOLDS, NOT_TESTED, PARTLY, save_verdicts
from tests.project import ROOT
from tests.test_claims import PAPER_NAMES, printed  # noqa: F401

STUDY = PACKAGE / "study"


@pytest.fixture
def told(tmp_path):
    """A paper's story, with these verdicts."""

    def told(paper, rows):
        evidence = str(tmp_path / "evidence.json")
        save_verdicts(rows, str(tmp_path / "claims.csv"), evidence)
        return Chapter.read(STUDY / paper / "story.yaml", evidence=evidence)

    return told


def second_paper(metrics):
    return laparra.verdicts(laparra.Evidence(metrics), PAPER_NAMES)


def test_every_claim_has_a_question_and_an_untested_one_no_finding(told):
    for paper, rows in [
        ("gousseau2005", gousseau.verdicts(gousseau.Evidence(), ["lena"])),
        ("laparra2008", second_paper(pd.DataFrame())),
    ]:
        (part,) = arrange({paper: told(paper, rows)})
        assert all(section.topic.question and section.topic.says for section in part.sections)
        assert sum(len(section.claims) for section in part.sections) == len(rows)
        assert not [section for section in part.sections if section.found or section.why]


def test_findings_and_reasons_follow_the_data(told, printed):  # noqa: F811
    def table_2():
        (part,) = arrange({"paper": told("laparra2008", second_paper(printed))})
        return " ".join(part.sections[0].found), part.sections[0].why

    found, why = table_2()
    assert "36 of 36" in found and not why
    printed.loc[printed["method"] == "gsm", "rmse"] -= 1
    printed.loc[printed["method"] == "svm", "rmse"] += 0.5
    found, why = table_2()
    assert "30 of 36" in found and why
    assert "0.50 higher than printed for the SVM, 1.00 lower for GSM" in found


def test_the_evidence_shows_where_a_claim_fails(told, printed):  # noqa: F811
    verdicts = load_verdicts(told("laparra2008", second_paper(printed)).evidence)
    (verdict,) = [v for v in verdicts if v.id == "svm-beats-marginal-400"]
    errors = verdict.measures[1]
    assert (errors.needs, errors.cases) == ("below 0", [2, 3])
    (boats,) = [part for part in errors.parts if not part.passes]
    assert (boats.name, boats.value) == ("boats", pytest.approx(100 * (11.01 / 10.27 - 1)))
    assert 0 < errors.place(errors.most) < errors.place(boats.value) < 100
    assert list(tallies(verdicts).values()) == [{NOT_TESTED: 8}, {HOLDS: 7, PARTLY: 1}, {}]


def test_an_exhibit_is_shown_once_even_if_no_topic_names_it():
    first, second = (Exhibit(f"paper/{name}", "", "", []) for name in "ab")
    topics = [Topic(exhibits=["paper/b"]), Topic(exhibits=["paper/b"])]
    (part,) = arrange({"paper": Chapter("", topics=topics, exhibits=[first, second])})
    assert [section.exhibits for section in part.sections] == [[second], [first]]


def test_only_verdicts_that_change_are_listed():
    rows = [["as is", HOLDS], ["same", HOLDS], ["moved", PARTLY]]
    variants = pd.DataFrame(rows, columns=["variant", "verdict"])
    variants = variants.assign(id="c", claim="It is so", scope="paper", fitted=True)
    assert changes(variants) == {
        "same": [],
        "moved": [Change("c", "It is so (fitted)", HOLDS, PARTLY)],
    }


def test_the_viewer_shares_its_budget_and_leaves_no_group_out(monkeypatch):
    monkeypatch.setattr(views, "VIEWER_BYTES", 5000)
    sizes = {"few": [98] * 2, "light": [98] * 99, "heavy": [998] * 99, "none": []}
    groups = [iter([name.ljust(size) for size in each]) for name, each in sizes.items()]
    kept = Counter(map(str.strip, views._within_budget(groups)))
    assert kept == {"few": 2, "light": 28, "heavy": 2}
    assert views._within_budget([iter(["x" * 9000, "y"])]) == ["x" * 9000]


def test_each_caption_has_a_whole_title_and_ends_its_sentence():
    captions = [path for path in STUDY.glob("*/captions/*.rst") if path.stem != "workflow"]
    assert len(captions) > 20
    for path in captions:
        assert re.fullmatch(r"[^\n]+\.\n\n.+\.\n", path.read_text("utf-8"), re.S), path


def test_names_cover_no_point_nor_each_other(rng):
    points = {f"method {n}": tuple(rng.normal(0, 0.1, 2) + n % 2) for n in range(14)}
    axes = style.figure(4).add_subplot(xlim=(-1, 2), ylim=(-1, 2))
    style.name_points(axes, points)
    labels = [label for label in axes.findobj(Annotation) if label.get_text()]
    assert {label.get_text(): label.xy for label in labels} == points
    boxes = [label.get_window_extent() for label in labels]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(points)
    spots = axes.transData.transform(np.array([*points.values()]))
    assert not any(box.count_contains(spots) for box in boxes)


def test_the_readme_gives_the_write_ups_counts():
    write_up = (ROOT / "docs/replication.md").read_text("utf-8")
    (table,) = re.findall(r"^\| Verdicts \|.*?\n\n", write_up, re.M | re.S)
    assert table in (ROOT / "README.md").read_text("utf-8")


def test_the_docs_links_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
        return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}

    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("[dr]*/README.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / (file or page.name)
            assert target.exists() and (not anchor or anchor in anchors(target)), (
                page,
                file,
                anchor,
            )
