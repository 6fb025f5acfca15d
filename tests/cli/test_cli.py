"""What the commands print, and how they refuse."""

import csv
import io
import re
import socket

import pytest

from fourcounts.cli.views.layout import Page
from harness.folders import Folder
from tests.support import table

ESCAPE = "\x1b[31m"


def line_with(text, start):
    return next(line for line in text.splitlines() if line.startswith(start))


@pytest.fixture(scope="module")
def housing(example):
    return example("housing")


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """Text that a terminal, Rich, Markdown or a spreadsheet would act on."""
    folder = Folder(tmp_path_factory.mktemp("odd"))
    folder.write("rubric.yaml", "version: 1\nlabels: ['[bold]a', 'b|c']\nslices: [site]\n")
    folder.write(
        "references/v1.csv",
        f"item_id,label,site,split\n=1+1,[bold]a,{ESCAPE}x,dev\n{ESCAPE}2,b|c,[/y],dev\n"
        "3,b|c,z,test\n",
    )
    folder.write("predictions/m.csv", f"item_id,label\n=1+1,b|c\n{ESCAPE}2,{ESCAPE}no\n3,b|c\n")
    folder.result = folder.cli("run")
    return folder


def test_the_housing_demo_shows_three_views_in_80_columns(housing):
    shown = housing.cli("demo").stdout
    for part in ("1. Traffic mix", "2. Capability", "3. Cost", "estimate production", "Worst by"):
        assert part in shown
    assert max(map(len, shown.splitlines())) <= 80
    assert "2,599 of 3,035 (85.6%)" in line_with(shown, "Strict accuracy")
    assert "Weighted  95% interval  Unweighted" in shown
    assert "Abstentions" not in shown
    point = " ".join(shown.partition("The point")[2].split())
    assert re.search(r"prompt-2 scores higher .* costs more .* and fails its gate\.$", point)
    assert "no estimate" in housing.cli("show", "prompt-2", "--weighting", "none").stdout


def test_the_defects_demo(folder):
    shown = folder.cli("demo", "--example", "defects").stdout
    assert "9,782 of 10,000" in line_with(shown, "Strict accuracy")
    assert "28.8%" in line_with(shown, "Precision")
    assert "80 of 278 alerts" in line_with(shown, "Precision")
    assert "0.0%" not in line_with(folder.cli("show", "always-healthy").stdout, "Precision")
    assert "something other" in folder.cli("demo", "--example", "support", status=2).stderr


def test_the_support_demo(folder):
    assert "100 of 120" in folder.cli("demo", "--example", "support").stdout
    weighted = folder.json("show", "B", "--weighting", "challenge_x5")
    strict = next(row for row in weighted if row["metric"] == "strict_accuracy")
    assert (strict["slice"], strict["value"]) == ("(all)", pytest.approx(148 / 200))


def test_show_defaults_to_the_latest_references_and_the_most_held_out_split(housing):
    def keys(*options):
        found = housing.json("show", "prompt-1", *options)
        return {(row["reference_version"], row["split"], row["weighting"]) for row in found}

    assert keys() == {("v2", "test", "traffic")}
    chosen = keys("--reference", "v1", "--split", "dev", "--weighting", "none")
    assert chosen == {("v1", "dev", "none")}


def test_failures_lists_every_wrong_item_costliest_first(housing):
    (card,) = housing.query(
        "FROM scorecard WHERE model_version = 'prompt-2' AND split = 'test' "
        "AND reference_version = 'v2'"
    )
    found = housing.json("failures", "prompt-2")
    assert len(found) == card["n_items"] - card["n_correct"] - card["n_correct_abstention"]
    costs = [row["cost"] for row in found]
    assert costs == sorted(costs, reverse=True)
    brief = housing.cli("failures", "prompt-2", "--limit", 3)
    assert len(brief.stdout.splitlines()) == 2 + 3
    assert "There are more" in brief.stderr


def test_status(housing, odd):
    assert [row["status"] for row in housing.json("status")] == ["current"] * (2 * 2 * 3)
    assert "is a draft" in odd.cli("status").stderr
    assert "Held back 1 test item of v1" in odd.cli("status").stderr


def test_formats(housing):
    def printed(form):
        statement = "SELECT 'a|b' AS x, 0.25::DOUBLE AS x, NULL AS y"
        return housing.cli("query", statement, "--format", form).stdout

    assert printed("csv") == "x,x_,y\na|b,0.25,\n"
    assert printed("markdown").splitlines()[2] == "| a\\|b | 0.25 |  |"
    assert printed("table").splitlines()[2].split() == ["a|b", "0.25"]
    assert housing.cli("run", "--format", "csv").stdout == ""
    assert housing.cli("show", "prompt-2", "--format", "markdown").stdout.startswith("## prompt-2")


def test_a_line_break_stays_in_its_csv_cell(housing):
    statement = "SELECT 'a' || chr(13) || 'b' AS x, 'c' || chr(10) || 'd' AS y"
    printed = housing.cli("query", statement, "--format", "csv").stdout
    assert list(csv.reader(io.StringIO(printed, newline=""))) == [["x", "y"], ["a\rb", "c\nd"]]


def test_query_can_pivot(odd):
    statement = "PIVOT (SELECT outcome FROM outcomes) ON outcome USING count(*)"
    assert odd.json("query", statement) == [{"cross_bucket": 1, "invalid": 1}]


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM scorecard",
        "SELECT 1; DROP TABLE scorecard",
        "COPY scorecard TO '{}'",
        "COPY (PIVOT outcomes ON outcome) TO '{}'",
        "",
    ],
)
def test_query_only_reads(odd, tmp_path, statement):
    target = tmp_path / "out.csv"
    assert "only reads" in odd.cli("query", statement.format(target), status=2).stderr
    assert not target.exists()
    assert len(odd.query("FROM scorecard")) == 1


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["show", "mm"], "Did you mean `m`?"),
        (["show", "m@previous"], "has no revision"),
        (["show", "m", "--split", "test"], "fourcounts freeze"),
        (["show", "m", "--reference", "v9"], "no reference version `v9`"),
        (["show", "m", "--weighting", "traffic"], "no weighting `traffic`"),
        (["run", "--reference", "v9"], "no reference version `v9`"),
        (["query", "FROM nowhere"], "SHOW TABLES"),
        (["query", "SELEC 1"], "SELEC"),
    ],
)
def test_a_mistake_gets_advice(odd, arguments, advice):
    result = odd.cli(*arguments, status=2)
    assert advice in result.stderr
    assert result.stdout == ""


def test_a_folder_that_is_not_ready_gets_advice(folder):
    assert "no rubric.yaml" in folder.cli("run", status=2).stderr
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]\n")
    assert "Run `fourcounts run`" in folder.cli("status", status=2).stderr
    assert "put a file in references/" in folder.cli("run").stderr
    assert folder.json("status") == []
    assert "no model `m`" in folder.cli("show", "m", status=2).stderr


def test_ui_refuses_a_port_in_use(odd):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in odd.cli("ui", "--port", taken.getsockname()[1], status=2).stderr


def test_users_text_stays_text(odd):
    shown, failures = odd.cli("show", "m").stdout, odd.cli("failures", "m").stdout
    for text in ("[bold]a", "[/y]", "\\x1b[31mx"):
        assert text in shown
    assert "\\x1b[31m2" in failures
    assert "\\x1b[31mno" in odd.result.stderr
    assert "\x1b" not in shown + failures + odd.cli("show", "m", "--format", "markdown").stdout
    assert ",'=1+1," in odd.cli("failures", "m", "--format", "csv").stdout
    assert {row["item_id"] for row in odd.json("failures", "m")} == {"=1+1", f"{ESCAPE}2"}


def test_a_long_name_is_never_split(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    name = "detector-resnet50-2026-11-03+tuned"
    rows = [["1", "short", "90.0%"], ["2", name, "80.0%"], ["3", "last", "70.0%"]]
    Page().table(["", "Model", "Accuracy"], rows, names=1)
    lines = [line.split() for line in capsys.readouterr().out.splitlines()[2:]]
    assert lines == [rows[0], ["2", name], ["80.0%"], rows[2]]


@pytest.mark.parametrize(
    ("keys", "answers", "title", "figure"),
    [
        # 3 labels found, 1 added and 1 missed: 2 * 3 / (2 * 3 + 1 + 1)
        ("multi_label: true", ["a|c", "b", "c", "[]"], "Micro-F1", "75.0%"),
        ("ordered: true", ["c", "b", "b", "a"], "Steps off", "0.750"),
    ],
)
def test_a_run_shows_the_figure_that_suits_the_labels(folder, keys, answers, title, figure):
    folder.write("rubric.yaml", f"version: 1\nlabels: [a, b, c]\n{keys}\n")
    folder.write("references/v1.csv", table("item_id,label", enumerate("abca")))
    folder.write("predictions/m.csv", table("item_id,label", enumerate(answers)))
    said = folder.cli("run").output
    titles, cells = (re.split(r"\s{2,}", line_with(said, start)) for start in ("Model ", "m  "))
    assert dict(zip(titles, cells, strict=True))[title] == figure
