"""Users' suites give the verdicts that they give on `pandas.read_csv` of the same file."""

import json

from fourcounts.base.project import Project
from fourcounts.ingest import files
from fourcounts.ingest.discovery import discover
from fourcounts.store.store import in_memory

ROWS = """
item_id,label,sure,partly,votes,count,mixed,same,long,longer
1,a,True,true,1.0,1,1.50,1.5,12345678901234567890,12345678901234567891
2,b,False,,2.0,2,cat,cat,1,1
3,b,False,false,,,,,1,1
"""
PAIR = "expect_column_pair_values_to_be_equal"
CASES = [
    ("expect_column_values_to_be_of_type", {"column": "sure", "type_": "bool"}, True),
    ("expect_column_values_to_be_in_type_list", {"column": "partly", "type_list": ["bool"]}, True),
    ("expect_column_values_to_be_of_type", {"column": "label", "type_": "bool"}, False),
    (PAIR, {"column_A": "votes", "column_B": "count"}, True),
    (PAIR, {"column_A": "mixed", "column_B": "same"}, True),
    (PAIR, {"column_A": "mixed", "column_B": "count"}, False),
    (PAIR, {"column_A": "long", "column_B": "longer"}, False),
]


def test_booleans_and_equal_numbers(folder):
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]\n")
    folder.write("references/v1.csv", ROWS)
    expectations = [{"type": kind, "kwargs": kwargs} for kind, kwargs, _ in CASES]
    folder.write("expectations/references.json", json.dumps({"expectations": expectations}))
    store = in_memory()
    files.read_changed(store, discover(Project(folder.root)))
    (file,) = store.manifest.files.values()
    own = [check for check in file.verdict.checks if check.name.startswith("expectations/")]
    assert [check.passed for check in own] == [passes for *_, passes in CASES]
