import pytest

from tests.ingest.readers.tools.support import FILES, labels, read, refused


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
    refused("the ids of 3 predictions, not their answers", path)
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
    ("review", "label"),
    [
        ({"last_action": "rejected"}, None),
        ({"reviews": [{"id": 1, "accepted": False}]}, None),
        ({"reviews": [{"id": 10, "accepted": False}, {"id": 9, "accepted": True}]}, None),
        ({"reviews": [{"id": 1, "accepted": False}, {"id": 2, "accepted": True}]}, "spam"),
        ({"reviews": [{"id": 1, "accepted": False}], "last_action": "updated"}, "spam"),
        ({"reviews": [7], "last_action": "fixed_and_accepted"}, "spam"),
    ],
)
def test_the_latest_word_on_an_annotation_decides(save, review, label):
    path = save(export([annotation(1, "spam", ground_truth=True, **review)]))
    assert labels(path, "references") == [label]
    assert read(path, "annotations")[1][0][2] == label


def test_real_exports():
    folder = FILES / "label_studio"
    assert labels(folder / "pairwise.json", "references") == ["left", "right"]
    refused("holds no predictions", folder / "pairwise.json")
    for name in ("choices.json", "snapshot.json"):
        assert labels(folder / name, "references") == ["ripe", "green", "ripe", "green"]
        assert len(labels(folder / name, "annotations")) == 5
    refused("the ids of 4 predictions", folder / "choices.json")
    assert labels(folder / "snapshot.json") == ["ripe", "green", "green", "green"]
