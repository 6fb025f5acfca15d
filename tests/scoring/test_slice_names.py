"""A slice's figures do not depend on what its values are called."""

import polars as pl
import pytest

import fourcounts


@pytest.mark.parametrize("unit", [None, "grade"])
def test_values_that_are_also_ids_or_units_keep_their_own_items(unit):
    references = pl.DataFrame({"item_id": range(4), "label": [*"aabb"], "grade": [1, 1, 2, 2]})
    predictions = pl.DataFrame({"item_id": range(4), "label": [*"aaba"]})
    scores = fourcounts.score(references, predictions, {"unit": unit, "slices": ["grade"]})
    found = scores.metrics.filter(metric="strict_accuracy", slice="grade")
    assert found.select("slice_value", "value", "n_items").rows() == [("1", 1, 2), ("2", 0.5, 2)]
