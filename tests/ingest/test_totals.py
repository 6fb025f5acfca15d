import pytest

import fourcounts
from fourcounts.base import database
from fourcounts.ingest import readers, totals
from harness.writers import WRITERS

_CONNECTION = database.connect()


def left_out(tmp_path, lines):
    path = tmp_path / "s.csv"
    path.write_text("\n".join(lines), "utf-8")
    loaded = readers.load(_CONNECTION, path, shown="s", expected=())
    kept, dropped = totals.drop(_CONNECTION, path, loaded)
    assert len(kept.rows) == len(lines) - 1 - len(dropped)
    return [int(text.rpartition(" ")[2][:-1]) for text in dropped]


def grouped(subtotal, labels="ab"):
    """Three teams of five, each above its subtotal. The model is right on three of each five."""
    lines = ["item_id,team,label,guess"]
    for team in ("north", "south", "far east"):
        for i in range(5):
            lines.append(f"{team[0]}{i},{team},{labels[i % 2]},{labels[(i + (i < 2)) % 2]}")
        lines.append(subtotal.format(team))
    return lines


@pytest.mark.parametrize("labels", ["ab", "01"])
@pytest.mark.parametrize(
    "subtotal",
    [
        "{} Count,,5,5",
        ",{} Count,5,5",
        "5,{} Count,5,5",
        "{} Total,,1,1",
        "Total {},,2,2",
        "{} Average,,0.4,40%",
        "{} Ergebnis,,2,2",
        "Subtotal,,1,1",
        "Subtotal:,5,5,5",
        ",Subtotal,5,",
        "Subtotal,{},5,5",
    ],
)
def test_subtotals_are_left_out(tmp_path, subtotal, labels):
    lines = [*grouped(subtotal, labels), "Grand Count,,15,15"]
    assert left_out(tmp_path, lines) == [7, 13, 19, 20]


def test_a_subtotal_that_looks_like_an_item_goes_with_its_like(tmp_path):
    lines = ["id,gold,pred", "a,0,1", "b,1,0", "Total,1,1", "c,1,1", "d,1,1", "Total,2,2", "e,0,0"]
    assert left_out(tmp_path, lines) == [4, 7]


@pytest.mark.parametrize(
    ("header", "other", "item"),
    [
        ("id,gold,pred", "w{0},{1},{1}", "Total,1,0"),
        ("id,gold,pred", "w{0},{1},{1}", "blood count,1,1"),
        ("id,gold,pred", "w{0},l{1},l{1}", "Total,l1,l0"),
        ("id,label,score", "w{0},{1},0.{0}", "mean,1,0.734"),
        ("id,label,score", "{0},l{1},0.{0}", "99,Total,0.734"),
        ("id,label,score", "{0},l{1},0.{0}", "99,Total,"),
        ("label,id,page", "l{1},{0},{1}", "Total,99,7"),
        ("id,text,label", "{0},t{0},{1}", "99,I lost count,2"),
        ("id,label,score", "w{0},l{1},0.{0}", "Total,l1,0.734"),
        ("id,label", "w{0},l{1}", "count,"),
    ],
)
def test_an_item_with_such_a_word_stays(tmp_path, header, other, item):
    others = [other.format(i, i % 2) for i in range(1, 9)]
    assert left_out(tmp_path, [header, *others[:4], item, *others[4:]]) == []


def test_the_figure_is_that_of_the_items_and_the_rest_is_named(tmp_path):
    rows = [line.split(",") for line in grouped("{} Count,,5,5")]
    WRITERS[".xlsx"](tmp_path / "v1.xlsx", rows)
    WRITERS[".csv"](tmp_path / "m.csv", [["item_id", "team", "gold", "label"], *rows[1:]])
    scores = fourcounts.score(tmp_path / "v1.xlsx", tmp_path / "m.csv")
    assert scores.scorecard.select("n_items", "n_correct").rows() == [(15, 9)]
    said = " ".join(scores.checks.filter(passed=False)["message"])
    assert "north Count (row 7)" in said
    assert "north Count (line 7)" in said
