"""The matrix of nested labels and of sets, in Chromium."""

import pytest

from tests.browser import browser  # noqa: F401
from tests.report.conftest import cells, opened, report_of
from tests.support import table

pytestmark = pytest.mark.slow

# ruff: noqa: F811

ROWS = "[data-matrix] tbody tr"


def run(folder, keys, pairs):
    folder.write("rubric.yaml", f"version: 1\nlabels: [a, b, c, d]\n{keys}\n")
    for side, name in enumerate(("references/v1.csv", "predictions/m.csv")):
        folder.write(name, table("item_id,label", enumerate(pair[side] for pair in pairs)))
    folder.cli("run")
    return report_of(folder)


def listed(page):
    return [row[1] for row in cells(page, "[data-cell-items] tbody tr")]


def test_the_matrix_folds_by_level(browser, folder):
    keys = "buckets: {top: [in, c], in: [a, b]}\nbucket_answers: true"
    pairs = ["aa", "ab", "ac", "bc", "cd", "dd", ("a", "in"), ("a", "top")]
    with opened(browser, run(folder, keys, pairs)) as page:
        page.click(".levels >> text=Depth 1")
        assert cells(page, ROWS) == [["top", "6", "1"], ["d", "", "1"]]
        page.click(".levels >> text=Depth 2")
        assert ["in", "1", "3", "2", ""] in cells(page, ROWS)
        page.click("[title='in → c']")
        assert listed(page) == ["2", "3"]
        page.click(".levels >> text=Labels")
        page.click("[title='a → in']")
        assert listed(page) == ["6"]


def test_sets_show_what_is_added_where_a_label_is_missed(browser, folder):
    pairs = [("a|b", "c"), ("a", "c|d"), ("a|d", "d"), ("[]", "b"), ("b", "b"), ("a", "")]
    with opened(browser, run(folder, "multi_label: true", pairs)) as page:
        assert page.inner_text("[title='Missed a, added c']") == "2"
        for name, items in {
            "a, added c": "01",
            "(none), added b": "3",
            "a, added (abstained)": "5",
        }.items():
            page.click(f"[title='Missed {name}']")
            assert listed(page) == list(items)
