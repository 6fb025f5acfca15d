"""Five revisions of one sheet, with labels corrected on the way, against plain counting."""

import csv
import itertools
import re
from collections import Counter

import pytest
from scipy import stats
from sklearn.metrics import f1_score

from tests.loop import sheet
from tests.loop.sheet import IDS, accuracy, costs, edits, moves

DAYS = sheet.days()
TODAY = DAYS[-1].gold


def verdict(gold, before, after):
    """By a paired t-test, on days that are far from its edge."""
    test = stats.ttest_rel(costs(gold, after), costs(gold, before))
    assert not 0.005 < test.pvalue < 0.15
    return "unclear" if test.pvalue > 0.05 else "better" if test.statistic < 0 else "worse"


def edited_since(number):
    return {i for a, b in itertools.pairwise(DAYS[number - 1 :]) for i in edits(a.gold, b.gold)}


def test_each_run_ends_with_the_edits_and_what_the_revision_changed(played):
    _, said = played
    assert said[0][-1].startswith("Scored and published")
    for number, (last, day) in enumerate(itertools.pairwise(DAYS), 1):
        fixed, broke = moves(day.gold, last.said, day.said)
        judged = verdict(day.gold, last.said, day.said)
        line = f"llm, against revision {number}: fixed {fixed}, broke {broke}; cost {judged}"
        assert said[number][-1] == line
        n_edits = len(edits(last.gold, day.gold))
        counts = re.findall(r"(\d+) labels changed in place", "\n".join(said[number]))
        assert counts == [str(n_edits)] * bool(n_edits)


def test_edits_towards_the_model_are_warned_of_when_they_are_made(played):
    _, said = played
    for lines, day, is_news in zip(said, DAYS, (False, True, False, True, False), strict=True):
        edited = edits(DAYS[0].gold, day.gold)
        towards = sum(day.said[item] == new for item, (_, new) in edited.items())
        found = re.findall(r"`llm`, in (\d+) of the (\d+) edited labels", "\n".join(lines))
        assert found == [(str(towards), str(len(edited)))] * is_news


def test_label_edits_has_a_row_for_each(played):
    found = played[0].query("FROM label_edits ORDER BY edit, item_id")
    assert [(r["item_id"], r["old_label"], r["new_label"], r["note"]) for r in found] == [
        (item, *labels, day.note)
        for last, day in itertools.pairwise(DAYS)
        for item, labels in edits(last.gold, day.gold).items()
    ]
    came = [row["first_seen_at"] for row in played[0].query("FROM revisions ORDER BY revision")]
    assert came[0] < found[0]["edited_at"] <= came[1] < came[2] < found[-1]["edited_at"] <= came[3]


def test_history_scores_every_revision_on_todays_labels(played):
    found = played[0].json("history", "llm")
    assert [(row["revision"], row["note"]) for row in found] == [
        (number, day.note) for number, day in enumerate(DAYS, 1)
    ]
    for row, day, last in zip(found, DAYS, (None, *DAYS), strict=False):
        truth, answers = ([labels[item] for item in IDS] for labels in (TODAY, day.said))
        cost, cost_then = (sum(costs(gold, day.said)) / 150 for gold in (TODAY, day.gold))
        expected = {
            "strict_accuracy": accuracy(TODAY, day.said),
            "macro_f1": f1_score(truth, answers, average="macro"),
            "expected_cost": cost,
            "n_edited_since": len(edited_since(row["revision"])),
            "strict_accuracy_from_labels": accuracy(TODAY, day.said) - accuracy(day.gold, day.said),
            "value_from_labels": cost - cost_then,
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected)
        step = last and (*moves(TODAY, last.said, day.said), verdict(TODAY, last.said, day.said))
        assert (row["fixed"], row["broke"], row["verdict"]) == (step or (None, None, None))


def test_the_table_history_keeps_what_was_published(played):
    found = played[0].query("SELECT strict_accuracy FROM history ORDER BY publication")
    expected = [accuracy(day.gold, day.said) for day in DAYS]
    assert [row["strict_accuracy"] for row in found] == pytest.approx(expected)


def test_the_screen_of_history(played):
    screen = played[0].cli("history", "llm").stdout
    assert max(map(len, screen.splitlines())) <= 80
    words = " ".join(screen.split())
    for number, (last, day) in enumerate(itertools.pairwise(DAYS), 2):
        fixed, broke = moves(TODAY, last.said, day.said)
        now, n_edited = accuracy(TODAY, day.said), len(edited_since(number))
        gain = f" {n_edited} {100 * (now - accuracy(day.gold, day.said)):+.1f}" * bool(n_edited)
        cost, judged = sum(costs(TODAY, day.said)) / 150, verdict(TODAY, last.said, day.said)
        assert f"{number} {now:.1%} {cost:#.3g} {fixed} {broke} {judged}{gain} {day.note}" in words
    then, first = accuracy(DAYS[0].gold, DAYS[0].said), accuracy(TODAY, DAYS[0].said)
    last = accuracy(TODAY, DAYS[-1].said)
    assert (
        f"{len(edited_since(1))} labels changed since revision 1. Strict accuracy went from "
        f"{then:.1%} to {last:.1%}: {100 * (first - then):+.1f} points from the labels, and "
        f"{100 * (last - first):+.1f} from the model."
    ) in words
    marks = {i: "".join("x+"[day.said[i] == TODAY[i]] for day in DAYS) for i in IDS}
    flips = {i: sum(a != b for a, b in itertools.pairwise(own)) for i, own in marks.items()}
    assert re.findall(r"(F\d+) \w+ (\d) ([x+]{5}) \w+ text: (.*?screen)", words) == [
        (i, str(flips[i]), marks[i], sheet.text(i)) for i in ("F100", "F101")
    ]
    assert sum(n > 1 for n in flips.values()) == 2


def test_every_revision_is_in_the_warehouse_and_the_export(played, tmp_path):
    expected = {(n, i, TODAY[i], day.said[i]) for n, day in enumerate(DAYS, 1) for i in IDS}
    found = played[0].query("SELECT revision, item_id, reference, predicted FROM revision_outcomes")
    assert Counter(tuple(row.values()) for row in found) == Counter(expected)

    tables = ("outcomes", "failures", "predictions")
    played[0].cli("export", *tables, "--all-revisions", "--format", "csv", "-o", tmp_path)

    def exported(table, answer):
        rows = csv.DictReader((tmp_path / f"{table}.csv").read_text("utf-8").splitlines())
        return Counter(
            (int(r["revision"]), r["item_id"], TODAY[r["item_id"]], r[answer]) for r in rows
        )

    assert (
        exported("outcomes", "predicted") == exported("predictions", "label") == Counter(expected)
    )
    assert exported("failures", "predicted") == Counter(x for x in expected if x[2] != x[3])


def test_compare_says_how_much_came_from_the_labels_and_shows_the_text(played):
    old, new = DAYS[0], DAYS[2]
    then, now = accuracy(old.gold, old.said), accuracy(TODAY, new.said)
    rescored = accuracy(TODAY, old.said)
    words = " ".join(played[0].cli("compare", "llm@1", "llm@3", "--items").stdout.split())
    assert f"{len(edited_since(1))} labels changed in place" in words
    assert (
        f"Strict accuracy went from {then:.1%} (llm@1, then) to {now:.1%} (llm@3, now): "
        f"{100 * (rescored - then):+.1f} points from the labels, and "
        f"{100 * (now - rescored):+.1f} points from the model."
    ) in words
    assert f"text: {sheet.text('F010')}" in words

    found = played[0].json("compare", "llm@1", "llm@3", "--slice", "county=Elm", "--items")
    elm = [sheet.county(item) == "Elm" for item in IDS]
    cost = [sum(itertools.compress(costs(g, old.said), elm)) / 75 for g in (old.gold, TODAY)]
    _, of_cost = found["from_labels"]
    assert of_cost["from_labels"] == pytest.approx(cost[1] - cost[0])
    assert of_cost["n_edited"] == sum(sheet.county(item) == "Elm" for item in edited_since(1))
    assert all(item["ref_text"] == sheet.text(item["item_id"]) for item in found["items"])
