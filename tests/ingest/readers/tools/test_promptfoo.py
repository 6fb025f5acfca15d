import json
import random

import pytest

from tests.ingest.readers.tools.support import CALL, FILES, labels, read, refused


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


def output(name):
    return json.loads((FILES / "promptfoo" / name).read_text())


def test_each_providers_reply_is_freed_from_reasoning_and_calls():
    rows = read(FILES / "promptfoo/providers.json")[1]
    found = {model: (label, failure) for item, label, failure, model in rows if item == "f0"}
    texts = ["plain", "reasoner", "transformed", "claude-think", "claude-search"]
    texts += ["responses-summary", "responses-search"]
    assert found == {
        **dict.fromkeys(texts, ("ripe", None)),
        **dict.fromkeys(("call", "talk-and-call", "responses-call"), ('{"label": "ripe"}', None)),
        "claude-tool": ('{"label":"ripe"}', None),
        "long": ("ri", "cut off"),
        "responses-cut": (None, "cut off"),
        "broken": (None, "error"),
    }


def test_reasoning_with_no_clear_end_is_asked_about():
    path = FILES / "promptfoo/wordy.json"
    refused("showThinking: false.*`reply_is`", path)
    assert labels(path, reply_is="last_paragraph") == ["So it is ripe.", "So it is green."]
    assert labels(path, reply_is="whole")[0].startswith("Thinking: First guess")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("Thinking: soft\n\nSo it is ripe.", "So it is ripe."),
        ("Thinking: soft\n\n", None),
        ('Thinking: a\n\nb\n\n```json\n{"a": 1}\n```', '```json\n{"a": 1}\n```'),
        ("Thinking: soft\nAnswer: ripe", "Thinking: soft\nAnswer: ripe"),
        ("ripe\n\nIt is soft.", "ripe\n\nIt is soft."),
        ('{"type": "phone_call"}', '{"type": "phone_call"}'),
        ([{"functionCall": {"name": "grade", "args": {"a": 1}}}], '{"a":1}'),
        ({"label": "ripe"}, '{"label":"ripe"}'),
    ],
)
def test_other_outputs(save, given, expected):
    assert labels(save(promptfoo(result(0, 0, {}, output=given)))) == [expected]


@pytest.mark.parametrize("name", ["repeats.json", "repeats.jsonl"])
def test_prompts_are_models_and_repeats_are_trials(name):
    columns, rows = read(FILES / "promptfoo" / name)
    assert columns == [*CALL, "model", "trial"]
    hashed = f"echo / prompt {output('repeats.json')['results']['prompts'][1]['id'][:8]}"
    assert sorted(rows) == sorted(
        (item, start + label, None, model, trial)
        for item, label in (("f0", "ripe"), ("f1", "green"))
        for model, start in (("echo / short", ""), (hashed, "It is "))
        for trial in "12"
    )
    references = [("f0", "soft", "ripe"), ("f1", "hard", "green")]
    assert read(FILES / "promptfoo" / name, "references") == (
        ["item_id", "text", "expected"],
        references,
    )


def test_a_filtered_run_keeps_the_whole_runs_numbers_or_asks_for_an_id(save):
    path = FILES / "promptfoo/filtered.json"
    assert [row[:2] for row in read(path)[1]] == [("1", "green"), ("2", "ripe"), ("3", "green")]
    assert [row[0] for row in read(path, id_field="testIdx")[1]] == ["0", "1", "2"]
    for variables in ({"say": "ripe", "text": "fruit 2"}, {"text": ["x", "y"]}):
        run = output("filtered.json")
        run["config"]["tests"][0]["vars"] = variables
        refused("3 of the configuration's [45] tests.*`id_field`", save(run))
        assert read(save(run), id_field="text")[1][0][:2] == ("fruit 1", "green")


def test_early_results_are_numbered_by_their_table_in_any_order(save):
    run = output("early.json")
    expected = read(FILES / "promptfoo/early.json")[1]
    assert [row[:3] for row in expected if row[3] == "scripted / prompt ac38cdab"] == [
        ("0", "ripe", None),
        ("1", "green", None),
        ("2", "ripe", None),
        ("3", None, "error"),
    ]
    results = run["results"]["results"]
    for seed in range(5):
        random.Random(seed).shuffle(results)
        assert set(read(save(run))[1]) == set(expected)
    results.append(results[0])
    refused("an `id` of its own", save(run))


def test_promptfoo_ambiguities(save):
    path = save(promptfoo(*(result(n, 0, {"text": "x"}, output="ham") for n in (0, 1))))
    refused("may be repeats. Set `id_field`", path)
    assert read(path, id_field="testIdx") == (CALL, [("0", "ham", None), ("1", "ham", None)])
    assert read(path, id_field="text")[0] == [*CALL, "trial"]
    refused("share a value", save(promptfoo(*(result(n, 0, {"id": 1, "n": n}) for n in (0, 1)))))
    refused("Give each a `label`", save(promptfoo(*(result(0, n, {"id": 1}) for n in (0, 1)))))
