import itertools
import math
import random

import pytest

from tests.studies.labelled import by, study, study_folder

# Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011).
EXAMPLE = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
LEVELS = list("12345")


def rubric(**features):
    features = {name: {**feature, "from": "annotations"} for name, feature in features.items()}
    groups = [{"name": "small", "when": {"size": {"max": "2"}}}, {"name": "large"}]
    return {"labels": LEVELS, "difficulty": {"features": features, "groups": groups}}


def textbook_alpha(items, distance):
    items = [values for values in items if len(values) > 1]
    pooled = [value for values in items for value in values]

    def apart(values):
        return sum(itertools.starmap(distance, itertools.permutations(values, 2)))

    observed = sum(apart(values) / (len(values) - 1) for values in items)
    return 1 - (len(pooled) - 1) * observed / apart(pooled)


@pytest.fixture(scope="module")
def published():
    annotations = [
        {"item_id": str(i), "annotator": who, "label": v, "size": v, "grade": v, "calm": "yes"}
        for who, values in EXAMPLE.items()
        for i, v in enumerate(values)
        if v != "."
    ]
    annotations += [
        {"item_id": item, "annotator": who, "label": v, "size": v, "grade": v, "calm": v}
        for item, who, v in [
            *(("held", "A", "1"), ("held", "B", "5")),
            *(("stray", "A", "1"), ("stray", "B", "5")),
            ("0", "E", "unsure"),
        ]
    ]
    items = [{"item_id": str(i), "label": "1", "split": "dev"} for i in range(12)]
    items.append({"item_id": "held", "label": "1", "split": "test"})
    terms = rubric(
        size={"type": "number"}, grade={"type": "ordinal", "values": LEVELS}, calm={"type": "flag"}
    )
    return study(terms, items, annotations=annotations)


@pytest.mark.parametrize(
    ("field", "level", "alpha"),
    [("label", "nominal", 0.743), ("grade", "ordinal", 0.815), ("size", "interval", 0.849)],
)
def test_krippendorffs_example(published, field, level, alpha):
    row = by("field", published["agreement"])[field]
    assert (row["level"], round(row["alpha"], 3)) == (level, alpha)
    assert (row["n_items"], row["n_judgments"], row["n_unreadable"]) == (11, 41, 1)
    assert row["percent_agreement"] == pytest.approx((8 + 0.5 + 0 + 0.5) / 11)
    assert row["alpha_low"] < alpha < row["alpha_high"] <= 1


def test_one_value_throughout_has_no_alpha(published):
    row = by("field", published["agreement"])["calm"]
    assert (row["alpha"], row["alpha_low"], row["alpha_high"]) == (None, None, None)
    assert "same" in row["note"]
    assert row["percent_agreement_low"] == pytest.approx(11 / (11 + 1.959964**2))  # Wilson's


def test_contested_items_leave_out_held_back_and_unknown_ones(published):
    labels = by("item_id", [r for r in published["contested_items"] if r["field"] == "label"])
    assert {item: row["majority"] for item, row in labels.items()} == {
        "1": "2",
        "5": None,
        "7": "1",
    }
    assert labels["1"]["judgments"] == "2 (A, B, D); 3 (C)"
    assert not {"held", "stray"} & {row["item_id"] for row in published["suspect_labels"]}


def test_errors_equal_a_jackknife_over_units():
    rng = random.Random(1)
    judged = {}
    for item in range(40):
        truth = rng.randint(1, 5)
        values = [truth if rng.random() < 0.7 else rng.randint(1, 5) for _ in range(4)]
        judged[item] = values[: rng.randint(2, 4)]
    found = study(
        {**rubric(size={"type": "number"}), "unit": "case"},
        [{"item_id": str(i), "label": "1", "case": str(i % 9)} for i in judged],
        annotations=[
            {"item_id": str(i), "annotator": str(who), "label": str(v), "size": str(v + 10**9)}
            for i, values in judged.items()
            for who, v in enumerate(values)
        ],
    )
    for field, distance in {
        "label": lambda a, b: a != b,
        "size": lambda a, b: (a - b) ** 2,
    }.items():
        alpha = textbook_alpha(judged.values(), distance)
        rests = ([v for i, v in judged.items() if i % 9 != unit] for unit in range(9))
        squares = sum((textbook_alpha(rest, distance) - alpha) ** 2 for rest in rests)
        row = by("field", found["agreement"])[field]
        assert (row["alpha"], row["std_error"]) == pytest.approx(
            (alpha, math.sqrt(squares * 8 / 9))
        )


def test_xstest(real):
    found = study_folder(real("xstest"))
    (row,) = found["agreement"]
    assert (round(row["alpha"], 5), round(row["percent_agreement"], 3)) == (0.93654, 0.964)
    assert row["n_units"] == 450
    assert len(found["contested_items"]) == round(2250 * (1 - row["percent_agreement"]))
