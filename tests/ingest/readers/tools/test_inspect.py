import json
import zipfile

import pytest

from fourcounts.ingest.readers.tools import inspect_answers
from tests.ingest.readers.tools.support import CALL, FILES, labels, read, refused


@pytest.mark.parametrize("name", ["spam.eval", "spam.json"])
def test_inspect_logs(name):
    path = FILES / name
    refused("answer, judge. Set `scorer`", path)
    refused("Did you mean `judge`", path, scorer="jugde")
    once = [("t1", "spam", None), ("t2", "spam", None), ("t3", None, "error")]
    once.append(("t4", "sp", "cut off"))
    twice = [(*row, trial) for trial in "12" for row in once]
    assert read(path, scorer="answer") == ([*CALL, "trial"], twice)
    assert [row[2] for row in read(path, scorer="judge")[1][:2]] == [None, "unscored"]
    assert read(path, scorer="(none)")[1][1] == ("t2", "I think so.\nANSWER: spam", None, "1")
    columns, rows = read(path, "references")
    assert columns == ["item_id", "label", "topic", "sender"]
    assert [row[:2] for row in rows] == [
        ("t1", "spam"),
        ("t2", "ham"),
        ("t3", "spam"),
        ("t4", "ham"),
    ]


def test_inspect_letters_limits_and_unfinished_runs(save, tmp_path):
    log = json.loads((FILES / "spam.json").read_text())
    refused("status is `cancelled`", save(log | {"status": "cancelled"}))
    refused("7 of its 8", save(log | {"samples": log["samples"][1:]}))
    first, second, *_ = log["samples"]
    first |= {"choices": ["ham", "spam"], "target": "B"}
    first["scores"]["answer"]["answer"] = "A"
    second["limit"] = {"type": "time", "limit": 5}

    path = tmp_path / "deflated.eval"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for n, sample in enumerate(log.pop("samples")):
            archive.writestr(f"samples/{n}.json", json.dumps(sample))
    refused("not a finished Inspect log", path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("header.json", json.dumps(log))
    rows = read(path, scorer="answer")[1]
    assert rows[:2] == [("t1", "ham", None, "1"), ("t2", "spam", "stopped: time limit", "1")]
    assert read(path, "references")[1][0][:2] == ("t1", "spam")


@pytest.mark.parametrize(
    ("scorer", "expected"),
    [
        ("match", ["ripe", None, "green", None]),
        ("match1", [None, "green", "ripe", None]),
        ("includes", ["ripe", "green", None, None]),
        ("exact", [None] * 4),
    ],
)
def test_a_matching_scorer_gives_the_target_that_the_reply_names(scorer, expected):
    path = FILES / "inspect/matchers.eval"
    whole = labels(path, scorer="(none)")
    assert whole[2:] == ["Ripe? No, it is **green**", "Unripe"]
    found = labels(path, scorer=scorer)
    assert found == [label or reply for label, reply in zip(expected, whole, strict=True)]


@pytest.mark.parametrize(
    ("place", "answers", "reply", "expected"),
    [
        ("end", ["spam", "not spam"], "It is not spam.", "not spam"),
        ("any", ["spam", "not spam"], "Not spam, I think", "not spam"),
        ("any", ["A", "B"], "B is a good pick", "B"),
        ("end", ["住宅", "商业"], "这是住宅", "住宅"),
        ("exact", ["ripe"], "Ripe.", "ripe"),
        ("end", ["1", "-1"], "It is -1", "-1"),
        ("begin", ["1", "-1"], "-1, I think", "-1"),
        ("end", ["1", "5"], "It is 1.5", "It is 1.5"),
        ("end", ["1", "5"], "It is -5", "It is -5"),
        ("end", ["C", "C++"], "It is C++.", "C++"),
        ("end", [""], "ripe", "ripe"),
    ],
)
def test_finding_an_answer(place, answers, reply, expected):
    assert inspect_answers.finder(place, answers)(reply) == expected


@pytest.mark.parametrize("scorer", ["choice", "match"])
def test_letters_stand_for_each_samples_own_choices(scorer):
    path = FILES / "inspect/letters.eval"
    assert labels(path, scorer=scorer) == ["ripe", "green", "ripe", "ripe"]
    assert labels(path, "references") == ["ripe", "green", "ripe", "green"]
