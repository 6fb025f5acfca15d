import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from sklearn.metrics import accuracy_score, brier_score_loss, roc_auc_score

from tests.actions.test_drafting import SAID, P, Y, coded
from tests.actions.test_init import IDS, TRUTH, N, fourcounts, sheet, wrong


@pytest.fixture(autouse=True)
def _sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    groups = {"Customer": [i // 3 for i in range(N)], "Area": ["n"] * 20 + ["s"] * 40}
    sheet("s.csv", {"Checked": TRUTH, "C#": wrong(12), "<b>": ["cow", *wrong(3)[1:]], **groups})


def figures(options):
    found = json.loads(fourcounts(f"score {options} --format json").stdout)
    return {(r["model_version"], r["slice_value"], r["metric"], r["class"]): r for r in found}


def test_figures_are_those_counted_by_hand():
    columns = "--reference checked --predicted C# <b> --unit customer --slice area"
    found = figures(f"s.csv {columns}")
    overall = found["C#", "(all)", "strict_accuracy", "(all)"]
    assert (overall["value"], overall["n_units"]) == (pytest.approx(48 / 60), 20)
    assert found["<b>", "n", "strict_accuracy", "(all)"]["value"] == pytest.approx(17 / 20)
    assert list(Path().iterdir()) == [Path("s.csv")]


def test_scorecards_go_to_output_and_warnings_to_error():
    result = fourcounts(
        "score s.csv --reference Checked --predicted C# --predicted <b> --positive fox"
    )
    for text in ("C# on references", "<b> on references", "48 of 60", "Leaderboard"):
        assert text in result.stdout
    assert "Warning" not in result.stdout
    assert "cow" in result.stderr
    assert "`aliases` is --alias ANSWER=LABEL" in result.stderr
    assert "--unit Customer" in result.stderr


def test_options_amend_a_rubric_and_the_split_is_named():
    sheet("t.csv", {"id": IDS, "gold": TRUTH, "m": wrong(6), "split": ["dev"] * 30 + ["test"] * 30})
    rubric = "version: 3\nlabels: [cat, dog, fox]\nbuckets: {pet: [cat, dog]}\n"
    Path("r.yaml").write_text(rubric + "costs: {cross_bucket: 10}")
    result = fourcounts("score t.csv --rubric r.yaml --positive pet --split dev --format json")
    assert "dev split alone" in result.stderr
    values = {row["metric"]: row["value"] for row in json.loads(result.stdout)}
    assert values["expected_cost"] == pytest.approx(4 * 10 / 30)
    assert values["miss_rate"] == pytest.approx(2 / 30)


def test_a_workbook_with_several_sheets():
    import xlsxwriter

    with xlsxwriter.Workbook("b.xlsx") as book:
        for name, n_wrong in (("May", 30), ("June", 6)):
            page = book.add_worksheet(name)
            for at, column in enumerate((["id", *IDS], ["gold", *TRUTH], ["m", *wrong(n_wrong)])):
                page.write_column(0, at, column)
    found = figures("b.xlsx --sheet June")
    assert found["m", "(all)", "strict_accuracy", "(all)"]["value"] == pytest.approx(54 / 60)


def overall(result):
    found = json.loads(result.stdout)
    return {r["metric"]: r["value"] for r in found if r["slice"] == r["class"] == "(all)"}


def test_each_offered_command_works_when_pasted_into_a_shell():
    name, truth = "-it's $HOME.csv", "-the `real` one"
    said = coded(SAID, "LABEL 0", "LABEL_1;")
    sheet(name, {truth: coded(Y, "a b", "it's"), "y_pred": said, "w": [1 + y for y in Y]})
    line = f"fourcounts score {shlex.quote(f'./{name}')} --format json --weight w"
    for flag in ("--reference", "--alias"):
        error = fourcounts(line.removeprefix("fourcounts "), status=2).stderr
        assert f"Say which with {flag}" in error
        line = re.findall(r"(?m)^    (fourcounts .*)", error)[0]
        words = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {line}"], text=True)
        assert words.splitlines() == shlex.split(line)
    found = overall(fourcounts(line.removeprefix("fourcounts ")))
    expected = accuracy_score(Y, SAID, sample_weight=[1 + y for y in Y])
    assert found["strict_accuracy"] == pytest.approx(expected)


def test_a_second_file_with_replies_and_scores():
    sheet("gold.csv", {"id": IDS, "label": ["NA", *coded(Y, "ham", "spam")[1:]]})
    replies = coded(SAID, "<a>ham</a> not spam", "<a>junk</a>")
    sheet("run.csv", {"id": IDS[::-1], "said": replies[::-1], "z": P[::-1]})
    options = "--extract '<a>(.*)</a>' --alias junk=spam --score z --positive spam"
    printed = fourcounts(f"score gold.csv run.csv {options}").stdout
    assert f"{round(accuracy_score(Y[1:], SAID[1:]) * 59)} of 59" in printed
    assert re.search(rf"ROC AUC +{roc_auc_score(Y[1:], P[1:]):.3f}", printed)
    assert re.search(rf"Brier score +{brier_score_loss(Y[1:], P[1:]):.3f}", printed)


def test_a_threshold_cuts_a_score_on_the_rows_that_were_not_trained_on():
    logits = [round(10 * p - 5, 2) for p in P]
    sheet("t.csv", {"label": Y, "score": logits, "is_train": [True] * 20 + [False] * 40})
    assert "fourcounts score t.csv --threshold 0\n" in fourcounts("score t.csv", 2).stderr
    found = overall(fourcounts("score t.csv --threshold -1 --format json"))
    expected = accuracy_score(Y[20:], [logit >= -1 for logit in logits[20:]])
    assert found["strict_accuracy"] == pytest.approx(expected)
