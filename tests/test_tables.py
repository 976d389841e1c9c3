"""Tables and figures keep users' names as text, and stay readable."""

import csv
import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from leafwave import InputError
from leafwave.report import style
from leafwave.report.tables import as_latex, escape_latex, escape_markdown, text_table
from leafwave.study.benchmark.scores import summarise
from leafwave.study.benchmark.tables import mean_tables
from leafwave.study.engine import store
from leafwave.study.laparra2008.scores import tabulate_scores
from leafwave.study.laparra2008.tables import format_scores
from tests.project import compile_latex

NAMES = [
    "=1+1",
    "+x",
    "-x",
    "@x",
    "'=x",
    "'x",
    "007",
    "NA",
    "写真",
    "Dvořák ø",
    "a\nb",
    "$^_^$ [*]",
]


def test_names_stay_text_in_tables():
    assert escape_latex(r"50% a_b & \x é") == r"50\% a\_b \& \textbackslash{}x \'{e}"
    assert escape_markdown("a|b <i>*") == r"a\|b \<i\>\*"


def test_any_name_compiles(tmp_path):
    rows = [[name, name] for name in [*NAMES, "Привет", "🙂", "ǹ«ð»", 'a"b~\\']]
    compile_latex(as_latex(text_table(["A", "B"], rows, "=写真 100%")), tmp_path)


def test_no_name_is_a_formula_and_each_comes_back(tmp_path):
    path = str(tmp_path / "table.csv")
    store.save_table(path, pd.DataFrame({"image": NAMES, "gap": -1.5}))
    with open(path, newline="") as file:  # noqa: PTH123
        rows = list(csv.DictReader(file))
    assert not [row for row in rows if row["image"][0] in "=+-@" or row["gap"] != "-1.5"]
    assert store.load_table(path)["image"].tolist() == NAMES


def test_no_name_is_drawn_as_boxes(tmp_path):
    drawing = style.figure(2)
    titles = [style.plain(name) for name in ("ふじさん", "写真", "Привет", "$x$")]
    drawing.suptitle(" ".join(titles))
    with warnings.catch_warnings(action="error"):  # matplotlib warns of each missing glyph
        style.save(drawing, [str(tmp_path / "figure.png"), str(tmp_path / "figure.pdf")])
    assert titles[0] in ("ふじさん", "fujisan") and titles[2] == "Привет"


@pytest.mark.parametrize("name", ["cut.npz", "cut.json", "cut.csv"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_truncated_file_is_named_with_the_cure(tmp_path, name, kept):
    path = tmp_path / name
    store.save_arrays(str(tmp_path / "cut.npz"), [{"a": 1}], values=np.zeros(99))
    store.save_json(str(tmp_path / "cut.json"), [{"a": 1}])
    store.save_table(str(tmp_path / "cut.csv"), pd.DataFrame({"a": [1234567]}))
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match=f"{name} is damaged; delete it"):
        store.load_table(str(path)) if name.endswith("csv") else store.load_rows([str(path)])


def trials(images, rng):
    cases = itertools.product(map(str, range(images)), ["a", "b", "c"], [15.0, 25.0], range(2))
    rows = pd.DataFrame(cases, columns=["image", "method", "sigma", "repeat"])
    lead = rows["method"].map({"a": 0, "b": 1, "c": 0.5})
    psnr = 25 + rows["image"].astype(int) % 9 + lead + rng.normal(0, 0.1, len(rows))
    return rows.assign(psnr=psnr, ssim=psnr / 40 - lead / 10, rmse=255 / 10 ** (psnr / 20))


def test_intervals_are_paired_over_images_and_the_best_is_bold(rng):
    rows = trials(7, rng)
    summary = summarise(rows)
    psnr = rows.query("sigma == 25").pivot_table("psnr", "image", "method")
    line = summary.set_index(["method", "sigma"]).loc["a", 25]
    low, high = stats.ttest_rel(psnr["a"], psnr["b"]).confidence_interval()
    assert line[["psnr", "psnr_gap_low", "psnr_gap_high"]].tolist() == pytest.approx(
        [psnr["a"].mean(), low, high]
    )
    labels = {name: name for name in "abc"}
    ((table, _),) = mean_tables(summary, labels, ["psnr", "ssim", "rmse"], "", "")
    bold = {row[0].text: [cell.bold for cell in row[1:]] for row in table.sections[0]}
    assert bold == {"a": [False, True, False] * 2, "b": [True, False, True] * 2, "c": [False] * 6}
    assert str(table.sections[0][0][4]) == f"{psnr['a'].mean():.2f} ± {(high - low) / 2:.2f}"


def test_a_perfect_method_is_the_best(rng):
    rows = trials(3, rng)
    rows.loc[rows["method"] == "c", ["psnr", "ssim", "rmse"]] = np.inf, 1, 0
    ((table, _),) = mean_tables(summarise(rows), {n: n for n in "abc"}, ["psnr"], "", "")
    assert [row[1].bold for row in table.sections[0]] == [False, False, True]


def test_table_2_stays_short_with_70_images(tmp_path, monkeypatch, rng):
    monkeypatch.chdir(tmp_path)
    store.save_table("metrics.csv", trials(70, rng))
    prepared = [f"{index}.npz" for index in range(70)]
    for index, path in enumerate(prepared):
        store.save_arrays(path, {"name": str(index), "description": "grey; no crop"})
    tabulate_scores("metrics.csv", "table2.csv", "means.csv", {})
    format_scores("table2.csv", "means.csv", prepared, ["t.md", "t.tex"], {n: n for n in "abc"})
    markdown, latex = (tmp_path / "t.md").read_text(), (tmp_path / "t.tex").read_text()
    assert "Means over 70 images" in markdown and markdown.count("\n| 69 |") == 3
    assert max(line.count("|") for line in markdown.splitlines()) <= 8
    assert latex.count(r"\begin{table}") == 3
    compile_latex(latex, tmp_path)
