import polars as pl

import fourcounts


def test_scores_show_as_a_table_in_which_names_stay_text():
    references = pl.DataFrame({"item_id": range(8), "label": ["a", "b"] * 4})
    predictions = references.with_columns(label=pl.Series(["a", "b"] * 3 + ["<i>", "a"]))
    page = fourcounts.score(references, {"</table><b>": predictions})._repr_html_()
    assert "<th>&lt;/table&gt;&lt;b&gt;</th>" in page
    assert "75.0%" in page
    assert "`&lt;i&gt;`" in page
    assert "Expected cost" not in page
