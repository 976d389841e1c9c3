"""Verdicts follow the data, in both directions. All the data here are made up."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from leafwave.study.gousseau2005 import claims as gousseau
from leafwave.study.laparra2008 import claims as laparra
from leafwave.study.laparra2008.published import IMAGES, PAPER_METHODS, printed_scores
from leafwave.study.verdicts.judging import (
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    NOT_TESTED,
    OTHER,
    PAPER,
    PARTLY,
    UNTESTABLE,
    Claim,
    Measure,
    judge,
    verdict,
)

PAPER_NAMES = {name: name for name in IMAGES}


def first_paper(scope, **evidence):
    rows = gousseau.verdicts(gousseau.Evidence(**evidence), ["lena"])
    return rows[rows["scope"] == scope].set_index("id")


def second_paper(scope, metrics):
    rows = laparra.verdicts(laparra.Evidence(metrics), PAPER_NAMES)
    return rows[rows["scope"] == scope].set_index("id")


def over_images(effects, allowed=(0, np.inf), **details):
    index = pd.Index(map(str, range(len(effects))), name="image")
    claim = Claim("c", "", "", [Measure("q", pd.Series(effects, index), allowed)], **details)
    return judge("P", OTHER, [claim]).iloc[0]


@pytest.mark.parametrize(
    ("passed", "failed", "undecided", "expected"),
    [
        (15, 0, 0, HOLDS),
        (14, 1, 0, PARTLY),
        (1, 1, 0, PARTLY),
        (1, 14, 0, FAILS),
        (0, 1, 1, FAILS),
        (1, 1, 4, PARTLY),
        (14, 0, 1, INCONCLUSIVE),
    ],
)
def test_the_rule(passed, failed, undecided, expected):
    assert verdict([True] * passed + [False] * failed + [None] * undecided) == expected


def test_more_images_sharpen_a_verdict():
    def effects(count):  # a third of the images lose, however many there are
        return stats.norm.ppf((np.arange(count) + 0.5) / count, loc=0.43)

    assert [over_images(effects(n))["verdict"] for n in (1, 6, 60, 600)] == [
        *[INCONCLUSIVE] * 2,
        *[HOLDS] * 2,
    ]
    assert over_images(-effects(60))["verdict"] == FAILS
    row = over_images(effects(60), fitted="something")
    interval = stats.ttest_1samp(effects(60), 0).confidence_interval()
    assert row[["ours", "low", "high"]].tolist() == pytest.approx([0.43, *interval])
    assert (row["cases"], row["fitted"]) == ("40 of 60", False)


def test_no_effect_is_seldom_taken_for_one(rng):
    found = [over_images(rng.normal(size=9))["verdict"] for _ in range(120)]
    assert 0.88 < found.count(INCONCLUSIVE) / len(found) < 1
    assert over_images(np.zeros(9))["verdict"] == FAILS


def test_without_data_nothing_is_tested():
    assert set(first_paper(PAPER)["verdict"]) == {NOT_TESTED, UNTESTABLE}
    assert set(second_paper(PAPER, pd.DataFrame())["verdict"]) == {NOT_TESTED}
    assert first_paper(OTHER).empty and second_paper(OTHER, pd.DataFrame()).empty


def simulations(bias, size=1024):
    cases = itertools.product([2.3, 2.8], [0, 20, 40], range(21))
    rows = pd.DataFrame(cases, columns=["alpha", "sigma", "repeat"])
    estimates = rows["alpha"] + bias(rows) + (rows["repeat"] - 10) / 200
    return rows.assign(size=size, r_min=1, r_max=2048, estimated_alpha=estimates)


@pytest.mark.parametrize(
    ("bias", "expected"),
    [
        (lambda rows: 0.1, [HOLDS, HOLDS]),
        (lambda rows: 0.0, [FAILS, HOLDS]),  # better than the paper's estimator is not its result
        (lambda rows: 0.14, [INCONCLUSIVE, HOLDS]),
        (lambda rows: 0.1 - 0.2 * (rows["sigma"] == 40), [PARTLY, PARTLY]),
        (lambda rows: 0.2 + rows["sigma"] / 100, [FAILS, FAILS]),
    ],
)
def test_bias_and_robustness(bias, expected):
    found = first_paper(PAPER, simulations=simulations(bias)).loc[["bias", "robustness"]]
    assert found["verdict"].tolist() == expected
    assert found["fitted"].tolist() == [True, False]
    assert found.loc["bias", "low"] < found.loc["bias", "ours"] < found.loc["bias", "high"]


def test_other_simulations_do_not_judge_the_paper():
    found = first_paper(PAPER, simulations=simulations(lambda _: 0.1, 128))
    assert found.loc["bias", "verdict"] == NOT_TESTED


@pytest.mark.parametrize(
    ("inside", "count", "expected"), [(52, 68, HOLDS), (8, 12, INCONCLUSIVE), (10, 68, FAILS)]
)
def test_photographs(inside, count, expected):
    alphas = [2.5] * inside + [3.4] * (count - inside)
    rows = pd.DataFrame({"image": map(str, range(count)), "alpha": alphas})
    found = first_paper(OTHER, photographs=rows).loc["photographs"]
    assert (found["verdict"], found["cases"]) == (expected, f"{inside} of {count}")


def test_the_papers_image_and_the_others_are_kept_apart():
    errors = {"lena": [9, 9.1, 9.3], "a": [11, 11, 11], "b": [11, 11.1, 11.2]}
    rows = [
        {"image": image, "sigma": 20, "repeat": repeat, "method": method, "rmse": rmse}
        for image, values in errors.items()
        for repeat, value in enumerate(values)
        for method, rmse in [("oracle-sdl", value), ("oracle-hard", 10)]
    ]
    paper, other = (first_paper(scope, curves=pd.DataFrame(rows)) for scope in (PAPER, OTHER))
    assert paper.loc[["sdl-beats-hard", "soft-beats-sdl"], "verdict"].tolist() == [
        HOLDS,
        NOT_TESTED,
    ]
    interval = stats.ttest_1samp([-10, -9, -7], 0).confidence_interval()
    assert paper.loc["sdl-beats-hard", ["low", "high"]].tolist() == pytest.approx(interval)
    assert other[["verdict", "ours", "cases"]].to_numpy().tolist() == [
        [FAILS, pytest.approx(10.5), "0 of 2"]
    ]


@pytest.fixture
def printed():
    cases = itertools.product(IMAGES, PAPER_METHODS, [20.0], [0])
    rows = pd.DataFrame(cases, columns=["image", "method", "sigma", "repeat"])
    rows[["ssim", "rmse"]] = [printed_scores(*case) for case in rows.iloc[:, :3].to_numpy()]
    return rows


def test_the_papers_own_table_replicates_it(printed):
    found = second_paper(PAPER, printed)
    rows = found.filter(like="table2", axis=0)
    assert (rows["verdict"] == HOLDS).all() and rows["fitted"].all() and len(rows) == 6
    assert found.loc["svm-near-gsm-400", "verdict"] == HOLDS
    # In the paper itself, BL has the lower RMSE on Boats.
    assert found.loc["svm-beats-marginal-400", "verdict"] == PARTLY
    assert "Fails: boats, RMSE." in found.loc["svm-beats-marginal-400", "note"]
    assert found.loc["svm-near-gsm-100", "verdict"] == NOT_TESTED


@pytest.mark.parametrize("method", PAPER_METHODS)
@pytest.mark.parametrize("scores", [(1, 0.01), (0.5, 20)], ids=["too good", "too bad"])
def test_a_row_that_is_too_good_fails_like_one_that_is_too_bad(printed, method, scores):
    printed.loc[printed["method"] == method, ["ssim", "rmse"]] = scores
    found = second_paper(PAPER, printed)["verdict"]
    assert found[f"table2-{method}"] == FAILS
    assert found["svm-near-gsm-400"] == (FAILS if method in ("svm", "gsm") else HOLDS)


def test_each_image_is_held_to_its_own_printed_gap(printed):
    on_barbara = (printed["image"] == "barbara") & (printed["method"] == "svm")
    printed.loc[on_barbara, "rmse"] = 1.29 * 8.72  # within the gap that is printed for Boats
    found = second_paper(PAPER, printed).loc["svm-near-gsm-400"]
    assert found["verdict"] == PARTLY and "barbara, RMSE" in found["note"]


def test_other_images_are_judged_at_any_noise_level(printed, rng):
    copies = [printed.assign(image=printed["image"] + str(copy), sigma=25.0) for copy in range(20)]
    rows = pd.concat(copies, ignore_index=True)
    rows.loc[rows["method"] == "svm", "rmse"] *= 1.2 + rng.normal(0, 0.01, 60)
    found = second_paper(OTHER, rows)
    assert list(found.index) == ["svm-beats-marginal-625", "svm-near-gsm-625"]
    assert found["verdict"].tolist() == [PARTLY, PARTLY] and not found["fitted"].any()
    assert found["cases"].tolist() == ["60 of 60"] * 2
    assert "on 0 of 60 images" in found["note"].iloc[1]
