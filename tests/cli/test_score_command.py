import json
from pathlib import Path

import pytest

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
