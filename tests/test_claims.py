"""Verdicts follow the data, in both directions."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from leafwave.study.gousseau2005 import claims as gousseau
from leafwave.study.laparra2008 import claims as laparra
from leafwave.study.laparra2008.published import IMAGES, PAPER_METHODS, printed_scores
from leafwave.study.verdicts.judging import FAILS, HOLDS, NOT_TESTED, PARTLY, judge


def verdicts(**evidence):
    paper = laparra if "metrics" in evidence else gousseau
    return judge(paper.PAPER, paper.CLAIMS, paper.Evidence(**evidence)).set_index("id")


def test_without_data_nothing_is_tested():
    assert set(verdicts()["verdict"]) == {NOT_TESTED}
    assert set(verdicts(metrics=pd.DataFrame())["verdict"]) == {NOT_TESTED}


def simulations(bias, size=1024):
    cases = itertools.product([2.3, 2.8], [0, 20, 40], range(21))
    rows = pd.DataFrame(cases, columns=["alpha", "sigma", "repeat"])
    estimates = rows["alpha"] + bias(rows) + (rows["repeat"] - 10) / 200
    return rows.assign(size=size, r_min=1, r_max=2048, estimated_alpha=estimates)


@pytest.mark.parametrize(
    ("bias", "expected"),
    [
        (lambda rows: 0.1, [HOLDS, HOLDS]),
        (lambda rows: 0.0, [FAILS, HOLDS]),
        (lambda rows: 0.1 + 0.2 * (rows["sigma"] == 40), [PARTLY, PARTLY]),
        (lambda rows: 0.2 + rows["sigma"] / 100, [FAILS, FAILS]),
    ],
)
def test_bias_and_robustness(bias, expected):
    found = verdicts(simulations=simulations(bias)).loc[["bias", "robustness"]]
    assert found["verdict"].tolist() == expected
    assert found.loc["bias", "low"] < found.loc["bias", "ours"] < found.loc["bias", "high"]


def test_other_simulations_do_not_judge_the_paper():
    assert (
        verdicts(simulations=simulations(lambda _: 0.1, 128)).loc["bias", "verdict"] == NOT_TESTED
    )


@pytest.mark.parametrize(("inside", "expected"), [(4, HOLDS), (2, PARTLY), (1, FAILS)])
def test_photographs(inside, expected):
    rows = pd.DataFrame({"image": list("abcde"), "alpha": [2.5] * inside + [3.4] * (5 - inside)})
    assert verdicts(photographs=rows).loc["photographs", "verdict"] == expected


def test_orderings_and_their_interval():
    errors = {"oracle-hard": [10, 10, 10], "oracle-soft": [11, 11, 11], "oracle-sdl": [9, 9.3, 9.9]}
    rows = [
        {"image": "a", "sigma": 20, "repeat": repeat, "method": method, "rmse": value}
        for method, values in errors.items()
        for repeat, value in enumerate(values)
    ]
    found = verdicts(curves=pd.DataFrame(rows))
    claims = ["sdl-beats-hard", "soft-beats-sdl", "estimated-near-oracle"]
    assert found.loc[claims, "verdict"].tolist() == [HOLDS, FAILS, NOT_TESTED]
    interval = stats.ttest_1samp([-10, -7, -1], 0).confidence_interval()
    assert found.loc["sdl-beats-hard", ["low", "high"]].tolist() == pytest.approx(interval)


def test_the_papers_own_table_and_a_spoiled_copy():
    cases = itertools.product(IMAGES, PAPER_METHODS, [20.0], [0])
    rows = pd.DataFrame(cases, columns=["image", "method", "sigma", "repeat"])
    rows[["ssim", "rmse"]] = [printed_scores(*case) for case in rows.iloc[:, :3].to_numpy()]
    rows["oracle_rmse"] = np.where(rows["method"] == "svm", rows["rmse"], np.nan)
    names = {name: name for name in IMAGES}
    claims = [
        "table2-hard",
        "table2-svm",
        "svm-beats-marginal-400",
        "svm-near-gsm-400",
        "kld-picks-best",
    ]
    found = verdicts(metrics=rows, paper_names=names)["verdict"]
    # In the paper itself, BL has the lower RMSE on Boats.
    assert found[claims].tolist() == [HOLDS, HOLDS, PARTLY, HOLDS, HOLDS]
    assert found["svm-near-gsm-100"] == NOT_TESTED
    rows.loc[rows["method"] == "svm", ["ssim", "rmse"]] = 0.5, 20
    rows.loc[0, "rmse"] -= 1
    found = verdicts(metrics=rows, paper_names=names)["verdict"]
    assert found[claims].tolist() == [PARTLY, FAILS, FAILS, FAILS, FAILS]
    assert verdicts(metrics=rows).loc["table2-hard", "verdict"] == NOT_TESTED
