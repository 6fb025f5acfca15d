"""Tools' outputs, taken as far as the figures by `run`, `init` and `fourcounts.score`."""

import json
import random

import pytest
import yaml

import fourcounts
from fourcounts.base.errors import InputError
from tests.ingest.readers.tools.support import FILES
from tests.support import table

GOLD = table("item_id,label", [(f"f{n}", ["ripe", "green"][n % 2]) for n in range(4)])
RUBRIC = "version: 1\nlabels: [ripe, green]\npositive: ripe\n"
COUNTS = "SELECT model_version, n_correct, n_missing, n_invalid FROM scorecard"


def counts(folder):
    return {name: tuple(rest) for name, *rest in map(dict.values, folder.query(COUNTS))}


def flat(path, pairs):
    path.write_text(table("item_id,label,score", [(f"f{n}", *p) for n, p in enumerate(pairs)]))
    return path


def test_run(folder, tmp_path):
    one_logit = flat(tmp_path / "logit.csv", [("ripe", p) for p in (0.9, 0.2, 0.6, 0.7)])
    run = json.loads((FILES / "promptfoo/providers.json").read_text())
    models = ["reasoner", "talk-and-call", "claude-tool", "responses-cut"]
    results = run["results"]["results"]
    results[:] = [result for result in results if result["provider"]["label"] in models]
    (tmp_path / "run.json").write_text(json.dumps(run))
    letters = {"path": "inspect/letters.eval", "scorer": "(none)"}
    readings = {
        "promptfoo": {"path": tmp_path / "run.json", "extract": {"json": "label"}},
        "cue": letters | {"extract": {"pattern": r"pick \((.)\)"}},
        # This pattern would also find a letter in `ripe` and `green`.
        "loose": letters | {"extract": {"pattern": r"([A-E])\W*$", "match": "last"}},
        "one-logit": {"path": "hugging_face/sigmoid.jsonl", "other_label": "green"},
        "one-logit-csv": {"path": one_logit, "other_label": "green"},
    }
    sources = {name: r | {"path": str(FILES / r["path"])} for name, r in readings.items()}
    folder.write("sources.yaml", yaml.safe_dump({"predictions": sources}))
    folder.write("rubric.yaml", RUBRIC)
    folder.write("references/v1.csv", GOLD)
    folder.cli("run")
    assert counts(folder) == {
        **dict.fromkeys(models[:3], (2, 2, 0)),  # the run has two of the four items
        "responses-cut": (0, 4, 0),
        **dict.fromkeys(("cue", "loose", "one-logit-csv"), (3, 0, 0)),
        "one-logit": (4, 0, 0),
    }


def test_rejected_annotations_are_left_out_and_counted(folder):
    export = (FILES / "label_studio/rejected.json").read_text()
    for kind in ("references", "annotations"):
        folder.write(f"{kind}/v1.json", export)
    folder.write("rubric.yaml", RUBRIC)
    folder.write("predictions/m.csv", GOLD)
    assert "3 annotations rejected in review" in folder.cli("run").output
    found = folder.query("SELECT n_items, n_correct, n_unlabelled FROM scorecard")
    assert found == [{"n_items": 2, "n_correct": 2, "n_unlabelled": 1}]
    found = folder.query("FROM checks WHERE NOT passed AND check_name LIKE '%_pass_review'")
    assert {row["check_name"]: row["n_failing"] for row in found} == {
        "references_pass_review": 3,
        "annotations_pass_review": 3,
    }


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("promptfoo/early.json", [(2, 1, 0), (3, 1, 0)]),
        ("label_studio/snapshot.json", [(3, 0, 0)]),
        ("lm_eval/samples_index.jsonl", [(3, 0, 0)]),
    ],
)
def test_init_takes_both_sides_from_one_file(folder, name, expected):
    folder.cli("init", "--references", FILES / name)
    folder.cli("run")
    assert sorted(counts(folder).values()) == expected


def test_score_joins_a_filtered_run_to_the_right_items(tmp_path):
    (tmp_path / "gold.csv").write_text(GOLD.replace("\nf", "\n"))
    scores = fourcounts.score(tmp_path / "gold.csv", FILES / "promptfoo/filtered.json")
    assert scores.scorecard.select("n_correct", "n_missing").rows() == [(3, 1)]


def test_a_flat_table_is_asked_about_like_flat_json(folder):
    rng = random.Random(0)
    pairs = [(["ripe", "green"][n % 2], round(rng.uniform(0.6, 1), 4)) for n in range(40)]
    folder.write("rubric.yaml", RUBRIC)
    gold = flat(folder.write("references/v1.csv", ""), pairs)
    path = flat(folder.write("predictions/m.csv", ""), pairs)
    with pytest.raises(InputError, match="rename it `confidence`, or set `score_is: confidence`"):
        fourcounts.score(gold, path)
    with pytest.raises(InputError, match="one logit"):
        fourcounts.score(gold, FILES / "hugging_face/sigmoid_flat.jsonl")
    folder.write("sources.yaml", "predictions: {m: {score_is: confidence}}")
    folder.cli("run")
    found = folder.query("SELECT item_id, confidence, score FROM outcomes")
    assert {item: tuple(rest) for item, *rest in map(dict.values, found)} == {
        f"f{n}": (p, None) for n, (_, p) in enumerate(pairs)
    }
