"""The files in tool_outputs/ are synthetic. Inspect wrote spam.* with its mock model, and the
batch results' bodies were written through the types of the openai and anthropic packages."""

import json
import math
import random
import zipfile
from pathlib import Path

import pytest

from fourcounts.base import database
from fourcounts.base.errors import InputError
from fourcounts.ingest.readers import tools
from fourcounts.ingest.readers.options import ReaderOptions
from fourcounts.ingest.readers.raw import Hints

FILES = Path(__file__).parent / "tool_outputs"
CON = database.connect()
CALL = ["item_id", "label", "call_failed"]


def load(path, role="predictions", **options):
    hints = Hints("the file", frozenset({"item_id", "label"}), role, ReaderOptions(**options))
    return tools.read(CON, path, hints)


def read(path, role="predictions", **options):
    loaded = load(path, role, **options)
    return loaded.columns, CON.execute("SELECT * EXCLUDE (line) FROM raw").fetchall()


def refused(match, path, role="predictions", **options):
    with pytest.raises(InputError, match=f"^the file.*{match}"):
        load(path, role, **options)


@pytest.fixture
def save(tmp_path):
    def write(value, lines=False, encoding="utf-8"):
        path = tmp_path / ("f.jsonl" if lines else "f.json")
        text = "\n".join(map(json.dumps, value)) if lines else json.dumps(value, indent=1)
        path.write_text(text, encoding=encoding)
        return path

    return write


def lines_of(name):
    return [json.loads(line) for line in (FILES / name).read_text().splitlines()]


def test_openai_results_and_errors():
    assert read(FILES / "openai.jsonl") == (
        CALL,
        [
            ("007", "spam", None),
            ("blank", None, None),
            ("long", "sp", "cut off"),
            ("spent", None, "cut off"),
            ("filter", None, "filtered"),
            ("no", None, "refused"),
            ("tool", '{"label": "ham"}', None),
            ("r-ok", "ham", None),
            ("r-long", None, "cut off"),
            ("r-no", None, "refused"),
            ("r-tool", '{"label": "spam"}', None),
            ("r-failed", None, "error: server_error"),
        ],
    )
    errors = [("late", None, "expired"), ("bad", None, "error: HTTP 400")]
    assert read(FILES / "openai_errors.jsonl") == (CALL, errors)
    kept = read(FILES / "openai.jsonl", keep_cut_off=True)[1]
    assert kept[2:4] == [("long", "sp", None), ("spent", None, "cut off")]
    refused("holds no references", FILES / "openai.jsonl", "references")


def test_several_replies_need_a_choice(save):
    line = lines_of("openai.jsonl")[0]
    second = {"finish_reason": "stop", "message": {"content": "ham \ud83d"}}
    line["response"]["body"]["choices"].append(second)
    path = save([line], lines=True)
    refused("Set `choice`", path)
    refused("no reply 2", path, choice=2)
    assert read(path, choice=1)[1] == [("007", "ham \\ud83d", None)]


def test_anthropic_results_however_saved(save):
    expected = [
        ("late", None, "expired"),
        ("ok", "spam", None),
        ("tool", '{"label":"住宅"}', None),
        ("long", "sp", "cut off"),
        ("no", None, "refused"),
        ("paused", "ham", "stopped: pause_turn"),
        ("empty", None, "no reply"),
        ("off", None, "canceled"),
        ("bad", None, "error: overloaded_error"),
    ]
    results = lines_of("anthropic.jsonl")
    for path in (FILES / "anthropic.jsonl", save(results), save(results, True, "utf-16")):
        assert read(path) == (CALL, expected)
    loaded = load(FILES / "anthropic.jsonl")
    assert (loaded.tool, loaded.counted_in) == ("Anthropic batch", "line")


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


def result(test, column, variables, provider="a", prompt="short", reason=0, **response):
    return {
        "testIdx": test,
        "promptIdx": column,
        "promptId": "0123456789",
        "provider": {"id": provider, "label": ""},
        "prompt": {"raw": "...", "label": prompt},
        "vars": variables,
        "response": response,
        "failureReason": reason,
        "score": 1,
    }


def promptfoo(*results):
    return {"results": {"version": 3, "results": results, "stats": {}}, "config": {}}


def test_promptfoo_models_and_repeats(save):
    item = {"id": 7, "expected": "spam"}
    results = [
        result(1, 0, item, output="sp", finishReason="length"),
        result(0, 0, item, reason=1, output="ham"),
        result(0, 1, item, "b", "Label {{text}}", output={"label": "spam"}),
        result(1, 1, item, "b", "Label {{text}}", reason=2),
    ]
    for path in (save(promptfoo(*results)), save(results, lines=True)):
        assert read(path) == (
            [*CALL, "model", "trial"],
            [
                ("7", "ham", None, "a / short", "1"),
                ("7", '{"label":"spam"}', None, "b / prompt 01234567", "1"),
                ("7", "sp", "cut off", "a / short", "2"),
                ("7", None, "error", "b / prompt 01234567", "2"),
            ],
        )


def test_promptfoo_ambiguities(save):
    path = save(promptfoo(*(result(n, 0, {"text": "x"}, output="ham") for n in (0, 1))))
    refused("may be repeats. Set `id_field`", path)
    assert read(path, id_field="testIdx") == (CALL, [("0", "ham", None), ("1", "ham", None)])
    assert read(path, id_field="text")[0] == [*CALL, "trial"]
    refused("share a value", save(promptfoo(*(result(n, 0, {"id": 1, "n": n}) for n in (0, 1)))))
    refused("Give each a `label`", save(promptfoo(*(result(0, n, {"id": 1}) for n in (0, 1)))))


def question(doc_id, target, options, **grades):
    return {
        "doc_id": doc_id,
        "doc": {"text": "Synthetic", "label": target},
        "target": str(target),
        "arguments": {
            f"gen_args_{n}": {"arg_0": "Label:", "arg_1": f" {name}"}
            for n, name in enumerate(options)
        },
        "filtered_resps": [[str(math.log(p)), "False"] for p in options.values()],
        "filter": "none",
        **grades,
    }


def test_harness_multiple_choice(save):
    path = save([question(0, 1, {"no": 0.3, "certainly": 0.1}, acc=0.0, acc_norm=1.0)], lines=True)
    refused("acc, acc_norm. Set `pick_by`", path)
    assert read(path, pick_by="acc_norm") == (CALL, [("0", "certainly", None)])
    columns, [row] = read(path, pick_by="acc")
    assert (columns, row[1]) == ([*CALL, "confidence", "p_no", "p_certainly"], "no")
    assert list(map(float, row[3:])) == pytest.approx([3 / 4, 3 / 4, 1 / 4])
    assert read(path, "references") == (
        ["item_id", "label", "text", "doc_label"],
        [("0", "certainly", "Synthetic", "1")],
    )


def test_a_target_that_could_be_a_position_is_settled_by_the_grade(save):
    options = {"1": 0.6, "2": 0.2}
    for grade, label in ((1.0, "1"), (0.0, "2")):
        path = save([question(0, 1, options, acc=grade)], lines=True)
        assert read(path, "references")[1][0][1] == label
    refused("by position", save([question(0, 1, options)], lines=True), "references")


def test_harness_filters(save):
    request = {"gen_args_0": {"arg_0": "Label:", "arg_1": {"until": ["."]}}}
    sample = {"doc_id": 0, "doc": {"id": "a"}, "target": "ham", "arguments": request}
    answers = {"strict": "[invalid]", "loose": "spam"}
    path = save([sample | {"filter": f, "filtered_resps": [a]} for f, a in answers.items()], True)
    refused("strict, loose. Set `filter`", path)
    assert read(path, filter="loose") == (CALL, [("a", "spam", None)])
    assert read(path, "references", id_field="doc_id")[1] == [("0", "ham", "a")]


def test_pipeline_lists_give_probabilities(save):
    top_k = [{"label": "ham", "score": 0.25}, {"label": "spam", "score": 0.75}]
    zero_shot = {"sequence": "x", "labels": ["spam", "ham"], "scores": [0.75, 0.25]}
    for output in ({"label": "ham", "out": top_k}, {"out": [top_k]}, {"out": zero_shot}, zero_shot):
        columns, [row] = read(save([{"id": 1} | output]))
        cells = ("1", "spam", None, "0.75", "0.75", "0.25")
        names = (*CALL, "confidence", "p_spam", "p_ham")
        assert dict(zip(columns, row, strict=True)) == dict(zip(names, cells, strict=True))
    assert read(save([{"id": 1, "out": None}, {"id": 2, "out": top_k[1]}])) == (
        [*CALL, "confidence"],
        [("1", None, "no reply", None), ("2", "spam", None, "0.75")],
    )
    refused("has no ids", save([top_k]))
    refused("Multi-label", save([{"id": 1, "out": [top_k[1], {"label": "ham", "score": 0.9}]}]))


def test_a_flat_score_is_never_guessed(save):
    def flat(*pairs):
        return save([{"id": n, "label": a, "score": b} for n, (a, b) in enumerate(pairs)], True)

    assert load(flat(("spam", 0.9), ("ham", 0.2), ("spam", 0.1))) is None
    assert load(flat(("spam", 0.9), ("ham", 0.6), ("spam", 0.8))) is None
    path = flat(("spam", 0.9), ("ham", 0.8), ("spam", 0.6))
    refused("score_is: confidence", path)
    assert load(path, score_is="positive") is None
    columns, rows = read(path, score_is="confidence")
    assert (columns, rows[1]) == ([*CALL, "confidence"], ("1", "ham", None, "0.8"))


def annotation(user, *labels, stars=None, **flags):
    results = [{"from_name": "kind", "type": "choices", "value": {"choices": labels}}]
    if stars:
        results.append({"from_name": "stars", "type": "rating", "value": {"rating": stars}})
    return {"completed_by": user, "result": results, **flags}


def export(*tasks):
    return [
        {"id": n, "data": {"key": f"k{n}"}, "annotations": annotations, "predictions": [5]}
        for n, annotations in enumerate(tasks, 1)
    ]


def test_label_studio_annotations(save):
    user = {"id": 2, "email": "b@example.com"}
    first = [annotation(1, "spam", stars=4), annotation(user, "ham")]
    path = save(export(first, [annotation(1, "ham", was_cancelled=True)], []))
    assert read(path, "annotations", id_field="key") == (
        ["item_id", "annotator", "label", "stars"],
        [("k1", "1", "spam", "4"), ("k1", "b@example.com", "ham", None)],
    )
    assert read(path, "annotations", from_name="stars")[1][0] == ("1", "1", "4", "spam")
    refused("holds no predictions", path)
    refused("multi-label", save(export([annotation(1, "spam", "ham")])), "annotations")
    first[0]["result"].append({"from_name": "tone", "type": "choices", "value": {"choices": ["x"]}})
    refused("kind, tone. Set `from_name`", save(export(first)), "annotations")


def test_label_studio_references_settle_nothing_silently(save):
    split = [annotation(1, "spam"), annotation(2, "ham")]
    ruled = [*split[:1], annotation(2, "ham", ground_truth=True)]
    path = save(export(ruled, [*split, annotation(3, "spam")], []))
    refused(r"disagree on 1 task \(first: item 2", path, "references")
    refused("`unlabelled: skip`", path, "references", disagreements="majority")
    assert read(path, "references", disagreements="majority", unlabelled="skip") == (
        ["item_id", "label", "n_annotations", "n_agreeing", "key"],
        [("1", "ham", "2", "1", "k1"), ("2", "spam", "3", "2", "k2")],
    )
    assert len(read(path, "references", disagreements="skip", unlabelled="skip")[1]) == 1
    refused("no majority", save(export(split)), "references", disagreements="majority")


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{", "3", '{"item_id": 1, "label": "a"}\n{', '{"custom_id":1,"response":"a"}'],
)
def test_other_files_are_left_alone(tmp_path, text):
    (tmp_path / "f.json").write_text(text)
    assert load(tmp_path / "f.json") is None


def test_a_file_cut_short_is_refused(tmp_path, save):
    (tmp_path / "f.jsonl").write_bytes((FILES / "anthropic.jsonl").read_bytes()[:-9])
    refused("line 9: .*cut short", tmp_path / "f.jsonl")
    path = save(lines_of("anthropic.jsonl"))
    path.write_text(path.read_text()[:-1])
    refused("cut short", path)


def test_a_damaged_archive_is_refused_or_read_unchanged(tmp_path):
    whole, path = (FILES / "spam.eval").read_bytes(), tmp_path / "f.eval"
    expected = read(FILES / "spam.eval", scorer="answer")
    rng = random.Random(0)
    n_refused = 0
    for _ in range(60):
        at = rng.randrange(len(whole))
        path.write_bytes(whole[:at] + rng.choice([b"", rng.randbytes(2) + whole[at + 2 :]]))
        try:
            assert read(path, scorer="answer") == expected
        except InputError:
            n_refused += 1
    assert n_refused > 30
