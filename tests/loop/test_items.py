"""The items' text, and the filters of `failures`."""

import pytest
import yaml
from click.testing import CliRunner

from fourcounts.cli import main
from fourcounts.rubric.meaning import meaning_of
from fourcounts.rubric.model import Rubric
from tests.loop import sheet

pytestmark = pytest.mark.page

DAY = sheet.days()[-1]
FOR_SALE = sheet.LABELS[:2]


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        (
            "--outcome within_bucket --slice County=ash",
            lambda truth, said, county: {truth, said} == {*FOR_SALE} and county == "Ash",
        ),
        (
            "--label for_sale --predicted Multifamily --predicted abstained",
            lambda truth, said, _: truth in FOR_SALE and said == "multifamily",
        ),
        (
            "--outcome all --label townhome --slice county=Ash --slice county=Elm",
            lambda truth, *_: truth == "townhome",
        ),
    ],
)
def test_filters(played, filters, passes):
    expected = [i for i in sheet.IDS if passes(DAY.gold[i], DAY.said[i], sheet.county(i))]
    found = played[0].json("failures", "llm", *filters.split())
    assert expected
    assert sorted(row["item_id"] for row in found) == expected
    said = played[0].cli("failures", "llm", *filters.split(), "--limit", 1).stderr
    assert f"{len(expected)} items with " in said


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--label townhouse", "Did you mean `townhome`?"),
        ("--slice county", "county=VALUE"),
        ("--slice county=Oak", "Ash, Elm"),
        ("--column txt", "Did you mean `text`?"),
        ("--reference townhome", "--label"),
    ],
)
def test_a_filter_that_names_nothing_is_refused(played, options, advice):
    assert advice in played[0].cli("failures", "llm", *options.split(), status=2).stderr


def test_text_shows_by_default_but_is_shared_only_when_chosen(played):
    def shown(*options):
        return " ".join(played[0].cli("failures", "llm", *options).stdout.split())

    text = sheet.text("F000")
    assert f"text: {text}" in shown()
    assert "Permit" not in shown("--column", "county") + shown("--format", "markdown")
    assert text in shown("--format", "markdown", "--column", "text")
    assert "Permit" not in (played[0].root / "warehouse" / "report.html").read_text("utf-8")


def test_init_proposes_the_text_which_is_no_part_of_the_freeze(folder, tmp_path):
    sheet.write(folder, DAY)
    path = folder.root / "sheet.csv"
    path.write_text(path.read_text("utf-8").replace(",text,", ",Filing,", 1), "utf-8")
    result = CliRunner().invoke(main, ["init", str(tmp_path / "new"), "--references", str(path)])
    assert result.exit_code == 0, result.output
    drafted = yaml.safe_load((tmp_path / "new" / "rubric.yaml").read_text("utf-8"))
    assert drafted["show_columns"] == ["Filing"]
    keys = {"version": "1", "labels": ["a", "b"]}
    assert meaning_of(Rubric(**keys, show_columns=["Filing"])) == meaning_of(Rubric(**keys))
