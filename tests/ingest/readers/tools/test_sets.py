import pytest

from fourcounts.base.errors import InputError
from fourcounts.ingest.readers import tools
from fourcounts.ingest.readers.raw import Answers, Hints
from tests.ingest.readers.tools.support import CON
from tests.ingest.readers.tools.test_label_studio import annotation, export


def as_sets(path, role):
    hints = Hints("the file", frozenset({"item_id", "label"}), role, answers=Answers(are_sets=True))
    return tools.read(CON, path, hints).rows.to_pylist()


def test_label_studio_choices_in_any_order_are_one_set(save):
    path = save(export([annotation(1, "ui", "bug"), annotation(2, "bug", "ui")]))
    assert [row["col_label"] for row in as_sets(path, "references")] == ['["bug","ui"]']


def test_a_pipelines_best_label_is_not_taken_for_its_set(save):
    scores = [{"label": "bug", "score": 0.9}, {"label": "ui", "score": 0.75}]
    (row,) = as_sets(save([{"id": 1, "out": scores}]), "predictions")
    assert (row["col_p_bug"], row["col_p_ui"], row.get("col_label")) == ("0.9", "0.75", None)
    with pytest.raises(InputError, match="top_k=None"):
        as_sets(save([{"id": 1, "out": scores[:1]}]), "predictions")
