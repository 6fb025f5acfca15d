"""Which batches a model covers, where that is found without joining the ids."""

import polars as pl

import fourcounts


def test_as_many_rows_are_not_the_same_rows():
    references = pl.DataFrame({"item_id": ["a", "b", "c"], "label": ["x", "y", "x"]})
    models = {
        "same": references.reverse(),
        "other": references.with_columns(item_id=pl.Series(["a", "b", "d"])),
    }
    cards = fourcounts.score(references, models).scorecard
    found = cards.select("model_version", "n_correct", "n_missing", "n_unmatched").rows()
    assert sorted(found) == [("other", 2, 1, 1), ("same", 3, 0, 0)]


def test_a_new_batch_reaches_only_the_model_that_answered_it_early(folder):
    folder.write("rubric.yaml", "version: 1\nlabels: [x, y]\n")
    folder.write("references/v1/1.csv", "item_id,label\na,x\nb,y\n")
    folder.write("predictions/early.csv", "item_id,label\na,x\nb,y\nc,x\n")
    folder.write("predictions/old.csv", "item_id,label\na,x\nb,y\n")
    folder.cli("run")
    folder.write("references/v1/2.csv", "item_id,label\nc,x\n")
    folder.cli("run")
    cards = folder.query("SELECT model_version, n_items, n_unmatched FROM scorecard ORDER BY 1")
    assert [tuple(card.values()) for card in cards] == [("early", 3, 0), ("old", 2, 0)]
    failed = "SELECT * FROM checks WHERE check_name = 'batches_are_covered' AND NOT passed"
    assert [check["input"] for check in folder.query(failed)] == ["old on v1"]
