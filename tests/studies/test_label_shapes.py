"""Agreement and suspects where labels are sets, or grades."""

import json
import random

import pytest

from tests.studies.labelled import by, study
from tests.studies.test_agreement import EXAMPLE, LEVELS

LABELS = ["a", "b", "rare"]


def test_each_labels_agreement_is_that_of_the_label_alone():
    """The same judgments as features, which take the way that Krippendorff's example pins."""
    draw = random.Random(4)
    items = [{"item_id": f"i{i}", "label": "a", "site": f"s{i // 3 + i % 2}"} for i in range(60)]
    annotations = []
    for item in items:
        truth = {
            label: draw.random() < share
            for label, share in zip(LABELS, (0.5, 0.3, 0.05), strict=True)
        }
        for who in draw.sample("ABCD", draw.randint(1, 4)):
            said = {x: str(int(truth[x] != (draw.random() < 0.1))) for x in LABELS}
            said["b"] = said["b"] if draw.random() < 0.8 else None
            own = {"item_id": item["item_id"], "annotator": who}
            annotations.append(own | said | {f"has_{label}": cell for label, cell in said.items()})
    features = {f"has_{label}": {"type": "flag", "from": "annotations"} for label in LABELS}
    groups = [{"name": "one", "when": {"has_a": True}}, {"name": "other"}]
    rubric = {"labels": LABELS, "multi_label": True, "unit": "site"}
    rubric["difficulty"] = {"features": features, "groups": groups}
    found = by("field", study(rubric, items, annotations=annotations)["agreement"])
    for label in LABELS:
        own, alone = (found[name] | {"field": ""} for name in (f"label:{label}", f"has_{label}"))
        assert own == pytest.approx(alone)
        assert own["alpha_low"] < own["alpha"] < own["alpha_high"]
    assert found["label"]["n_judgments"] == sum(row["b"] is not None for row in annotations)


def test_grades_take_krippendorffs_ordinal_alpha():
    annotations = [
        {"item_id": str(i), "annotator": who, "label": "unsure" if value == "." else value}
        for who, values in EXAMPLE.items()
        for i, value in enumerate(values)
    ]
    items = [{"item_id": str(i), "label": "1"} for i in range(12)]
    rubric = {"labels": LEVELS, "ordered": True, "unanswerable": ["unsure"]}
    (row,) = study(rubric, items, annotations=annotations)["agreement"]
    assert (row["level"], row["alpha"]) == ("ordinal", pytest.approx(0.815, abs=5e-4))


def test_models_put_a_whole_set_in_doubt_unless_it_leaves_a_label_undecided():
    truth = [[["a"], ["a", "b"], []][i % 3] for i in range(30)]
    given = [["rare"], ["a"], *truth[2:]]
    items = {"item_id": range(30), "label": list(map(json.dumps, given))}
    items["undecided"] = [None, "b", *[None] * 28]
    models = {
        name: {"item_id": range(30), "label": [json.dumps(own[::step]) for own in truth]}
        for name, step in {"x": 1, "y": -1, "z": 1}.items()
    }
    (row,) = study({"labels": LABELS, "multi_label": True}, items, models)["suspect_labels"]
    assert (row["item_id"], row["reference"], row["likely_label"]) == ("0", "rare", "a")
