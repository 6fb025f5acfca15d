"""What a new reference version changes."""

import pytest

from harness.folders import Folder
from tests.support import alike

pytestmark = pytest.mark.slow

HEADER = "item_id,label,weight,split\n"


@pytest.fixture(scope="module")
def corrected(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("backfill"))
    folder.write(
        "rubric.yaml",
        """
        version: 1
        labels: [cat, dog]
        unanswerable: [unsure]
        weightings: {traffic: {column: weight}}
        """,
    )
    versions = {
        "v2": "a,cat,1,dev b,cat,1,dev c,dog,1,dev d,unsure,1,dev gone,dog,1,dev t,cat,1,test",
        "v10": "a,cat,2,dev b,dog,5,dev c,unsure,1,dev d,cat,3,dev new,dog,9,dev t,dog,1,test",
    }
    for name, rows in versions.items():
        folder.write(f"references/{name}.csv", HEADER + "\n".join(rows.split()))
    models = {
        "old": "a,cat b,cat c,dog d,dog gone,dog t,cat",
        "young": "a,cat b,dog c,cat d,cat new,dog t,dog",
    }
    for name, rows in models.items():
        folder.write(f"predictions/{name}.csv", "item_id,label\n" + "\n".join(rows.split()))
    folder.cli("run")
    return folder


def values(folder, query):
    return [tuple(row.values()) for row in folder.query(query)]


def test_each_changed_item_is_listed_without_held_back_labels(corrected):
    columns = "from_version, to_version, item_id, change, from_label, to_label"
    assert values(corrected, f"SELECT {columns} FROM reference_changes ORDER BY item_id") == [
        ("v2", "v10", "b", "relabelled", "cat", "dog"),
        ("v2", "v10", "c", "now_unanswerable", "dog", "(unanswerable)"),
        ("v2", "v10", "d", "now_answerable", "(unanswerable)", "cat"),
        ("v2", "v10", "gone", "removed", "dog", None),
        ("v2", "v10", "new", "added", None, "dog"),
        ("v2", "v10", "t", "relabelled", None, None),
    ]


def test_impact_is_that_of_the_labels_alone(corrected):
    """Items a to d, with the newer weights 2, 5, 1 and 3 on both sides."""
    found = values(
        corrected,
        """
        SELECT model_version, weighting, split, n_items, from_value, to_value, from_rank, to_rank
        FROM reference_impact WHERE metric = 'strict_accuracy' ORDER BY ALL
        """,
    )
    expected = [
        ("old", "none", "dev", 4, 3 / 4, 1 / 4, 1, 2),
        ("old", "traffic", "dev", 4, 8 / 11, 2 / 11, 1, 2),
        ("young", "none", "dev", 4, 1 / 4, 3 / 4, 2, 1),
        ("young", "traffic", "dev", 4, 2 / 11, 10 / 11, 2, 1),
    ]
    assert found == [pytest.approx(row) for row in expected]


def test_older_models_have_the_new_items_to_predict(corrected):
    query = "SELECT model_version, reference_version, item_id FROM items_to_predict"
    assert values(corrected, query) == [("old", "v10", "new")]


def test_cifar10_corrections_leave_the_first_version_alone(real):
    folder = real("cifar10")
    for path in sorted((folder.root / "predictions").glob("*"))[2:]:
        path.unlink()
    waiting = (folder.root / "references/v2.csv").rename(folder.root / "v2.csv")

    def first_version():
        tables = ("scorecard", "metrics", "confusion", "history")
        return [alike(folder.query(f"FROM {t} WHERE reference_version = 'v1'")) for t in tables]

    folder.cli("run")
    before = first_version()
    waiting.rename(folder.root / "references/v2.csv")
    assert {card["reference_version"] for card in folder.json("run")} == {"v2"}
    assert first_version() == before
    counts = values(folder, "SELECT change, count(*) FROM reference_changes GROUP BY change")
    assert dict(counts) == {"relabelled": 18, "now_unanswerable": 36}
    # No item came or went, so the labels alone explain all of the move.
    cards = "SELECT list(expected_cost ORDER BY reference_version) FROM scorecard"
    impact = "SELECT [from_value, to_value] FROM reference_impact WHERE metric = 'expected_cost'"
    assert [pair for (pair,) in values(folder, f"{impact} ORDER BY model_version")] == [
        pytest.approx(pair)
        for (pair,) in values(folder, f"{cards} GROUP BY model_version ORDER BY model_version")
    ]
