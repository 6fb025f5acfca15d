import pytest

from fourcounts.actions.score import score_sources
from fourcounts.base.errors import InputError
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.settings import SourceSettings
from fourcounts.rubric.model import Rubric

ROWS = "item_id,Is Cat,is_dog,seen,label\n1,1,0,Y,cat\n2,,TRUE,N,cat\n3,x,0.0,N,cat\n4,0,0,N,dog\n"


def scored(path, text):
    path.write_text(text)
    reading = {
        "one_hot": {"cat": "is cat", "dog": "is_dog"},
        "columns": {"split": "seen"},
        "splits": {"y": "dev", "n": "test"},
    }
    settings = SourceSettings(references={"v1": reading})
    sides = {"references": "v1", "predictions": "m"}
    sources = [Source(kind, name, name, path, path.name, settings) for kind, name in sides.items()]
    return score_sources(sources, Rubric(version="1", labels=["cat", "dog"])).scorecard


def test_labels_come_from_flags_and_splits_from_any_words(tmp_path):
    found = scored(tmp_path / "s.csv", ROWS).select("split", "n_items", "n_correct", "n_unlabelled")
    assert sorted(found.rows()) == [("dev", 1, 1, 0), ("test", 2, 1, 1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROWS + "5,1,1,N,cat\n", "multi-label"),
        (ROWS + "5,0.5,0,N,cat\n", "cat=0.5"),
        (ROWS.replace("is_dog", "dog"), "it lacks is_dog"),
    ],
)
def test_what_is_not_one_hot_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        scored(tmp_path / "s.csv", text)
