import json
import subprocess
import sys

import pytest

from fourcounts.assets.checks import verdicts
from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.ingest import files
from fourcounts.ingest.discovery import discover
from fourcounts.store.store import in_memory, read_manifest
from harness.folders import Folder

pytestmark = pytest.mark.slow

REFERENCES = """
item_id,label,split,Unit Count,filed,code
d1,a,dev,9,2024-01-05,007
d2,b,dev,10,2023-12-31,7
d3,b,dev,100,2024-02-01,n/a
secret,b,test,200,2024-02-01,7
"""


def inputs(folder):
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]\n")
    folder.write("references/v1.csv", REFERENCES)
    folder.write("predictions/good.csv", "item_id,label,confidence\nd1,a,0.9\nd2,b,0.8\n")
    folder.write("predictions/bad.csv", "item_id,label,confidence\nd1,a,0.9\nd2,b,0.1\n")
    folder.write("predictions/both.csv", "model,item_id,p_a,p_b\nx,d1,0.9,0.1\ny,d1,0.2,0.8\n")
    return folder


def suite(kind, meta=None, **kwargs):
    return json.dumps(
        {"name": "s", "expectations": [{"type": kind, "kwargs": kwargs}], "meta": meta}
    )


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    """The suites are saved by Great Expectations itself."""
    import great_expectations as gx
    import great_expectations.expectations as e
    from great_expectations.expectations.row_conditions import Column

    folder = inputs(Folder(tmp_path_factory.mktemp("suites") / "eval"))
    between, warn = e.ExpectColumnValuesToBeBetween, {"severity": "warning"}
    suites = {
        "references": [
            between(column="Unit Count", max_value=50, **warn),
            between(column="filed", min_value="2024-01-01", **warn),
            between(column="code", min_value=0, severity="info"),
            e.ExpectColumnValuesToBeInSet(column="code", value_set=["007", "7", "n/a"]),
            e.ExpectColumnValuesToBeInSet(
                column="label", value_set=["a"], row_condition=Column("Unit Count") > 50, **warn
            ),
            e.ExpectColumnMostCommonValueToBeInSet(column="label", value_set=["a"], **warn),
            e.ExpectColumnValuesToNotBeNull(column="county", **warn),
            e.ExpectTableRowCountToEqual(value=4),
        ],
        "anywhere": [
            between(column="confidence", min_value=0.5),
            e.ExpectColumnValuesToBeUnique(column="item_id"),
        ],
        "aimed": [e.ExpectColumnMeanToBeBetween(column="p_a", min_value=0.5, **warn)],
    }
    gx.get_context(mode="ephemeral")
    for name, expectations in suites.items():
        meta = {"applies_to": "predictions/y"} if name == "aimed" else None
        saved = gx.ExpectationSuite(name, expectations, meta=meta).to_json_dict()
        folder.write(f"expectations/{name}.json", json.dumps(saved))
    folder.said = folder.cli("run", status=2).stderr
    return folder


def results(folder, path):
    found = folder.query(f"FROM checks WHERE input = '{path}' AND check_name LIKE 'expectations/%'")
    return {
        row["check_name"].split(": expect_")[1]: (row["n_failing"], row["examples"])
        for row in found
    }


def test_text_meets_each_kind_of_expectation(checked):
    assert results(checked, "references/v1.csv") == {
        "column_values_to_be_between(unit_count)": (2, ["d3"]),
        "column_values_to_be_between(filed)": (1, ["d2"]),
        "column_values_to_be_between(code)": (1, ["d3"]),
        "column_values_to_be_in_set(code)": (0, []),
        "column_values_to_be_in_set(label)": (2, ["d3"]),
        "column_most_common_value_to_be_in_set(label)": (1, []),
        "column_values_to_not_be_null(county)": (1, []),
        "table_row_count_to_equal()": (0, []),
        "column_values_to_be_unique(item_id)": (0, []),
    }


def test_test_items_are_never_shown(checked):
    assert "secret" not in checked.said + str(checked.query("FROM checks"))
    assert "most_common_value_to_be_in_set(label): it is not met" in checked.said


def test_only_a_critical_failure_refuses(checked):
    scored = {row["model_version"] for row in checked.query("FROM scorecard")}
    assert scored == {"good", "x", "y"}
    failed = results(checked, "predictions/bad.csv")["column_values_to_be_between(confidence)"]
    assert failed == (1, ["d2"])
    *_, own = verdicts(read_manifest(Project(checked.root)), "input_files")
    assert (own.name, own.fields()["metadata"]["inputs_failing"]) == ("own_suites_pass", 3)


def test_models_in_one_file_are_validated_apart(checked):
    assert results(checked, "predictions/both.csv") == {
        "column_values_to_be_unique(item_id)": (0, []),
        "column_mean_to_be_between(p_a)": (1, []),
    }
    assert "it found 0.2 for y" in checked.said


def test_only_what_changed_is_validated(checked, tmp_path):
    folder = checked.copy(tmp_path / "copy")
    project = Project(folder.root)

    def due():
        return {source.name for source in files.changed(read_manifest(project), discover(project))}

    folder.write("predictions/new.csv", "item_id,label\nd1,a\n")
    assert due() == {"new"}
    folder.edit("expectations/aimed.json", "0.5", "0.1")
    assert due() == {"new", "both"}
    (folder.root / "expectations/anywhere.json").unlink()
    assert due() == {"new", "both", "good", "bad", "v1"}
    folder.cli("run")
    assert folder.query("FROM scorecard WHERE model_version = 'bad'")

    folder.write("expectations/new.json", suite("expect_nothing", column="label"))
    assert "no such expectation" in folder.cli("run", status=2).stderr


def test_an_idle_run_does_not_import_great_expectations(checked):
    script = (
        "import sys; from fourcounts.build.runner import run, Project;"
        "run(Project.at(sys.argv[1])); sys.exit('great_expectations' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, checked.root], check=True)


UNIQUE = "expect_column_values_to_be_unique"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "cannot be read as JSON"),
        ('{"expectations": []}', "is no suite"),
        ('{"expectations": [{"expectation_type": "x"}]}', "is no suite"),
        (suite(UNIQUE[:-1], column="label"), f"Did you mean `{UNIQUE}`"),
        (suite(UNIQUE, column="label", mostyl=1), "mostyl"),
        (suite(UNIQUE, column=3), "malformed"),
        (suite(UNIQUE, column="labl"), "applies to nothing"),
        (suite(UNIQUE, column="label", row_condition="a > 1"), "row_condition"),
        (suite(UNIQUE, column="label", mostly={"$PARAMETER": "p"}), "suite_parameters"),
        (suite(UNIQUE, {"applies_to": "models"}, column="label"), "must be"),
        (suite(UNIQUE, {"applies_to": "predictions/gpt-*"}, column="label"), "matches no file"),
    ],
)
def test_a_suite_that_cannot_work_is_an_error_every_time(folder, text, message):
    inputs(folder).write("expectations/s.json", text)
    store = in_memory()

    def read():
        sources = discover(Project(folder.root))
        if files.changed(store.manifest, sources):
            files.read_changed(store, sources)
        files.refuse_idle_suites(store.manifest, sources)

    for _ in range(2):
        with pytest.raises(InputError, match=message):
            read()
