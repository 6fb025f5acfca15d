"""The assets, as Dagster sees them."""

import importlib
from pathlib import Path

import dagster as dg
import pytest
from dagster._core.workspace.load import location_origins_from_yaml_paths

import fourcounts
from harness.folders import Folder
from tests.dagster_view import view_of
from tests.support import accuracies, answers

STUDIES = {"difficulty_validation", "suspect_labels", "irt", "compact", "capability_results"}
TABLES = {"scorecard", "metrics", "confusion", "class_counts"}
RESULTS = {"rankings", "reference_changes", "revision_scores", "gate_results", *STUDIES}
GRAPH = {
    "rubric": set(),
    "input_files": {"rubric"},
    "reference_items": {"input_files"},
    "predictions": {"input_files"},
    "scores": {"reference_items", "predictions"},
    "agreement": {"reference_items"},
    **{name: {"scores"} for name in RESULTS},
    "pool_estimates": {"scores"},
    "gate_results": {"scores", "pool_estimates"},
    "warehouse": {"agreement", *RESULTS},
    **{name: {"scores", "warehouse"} for name in TABLES},
    "report": {"warehouse"},
    "publication": {"warehouse"},
}


@pytest.fixture(scope="module")
def pets(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("dagster") / "pets")
    folder.write("rubric.yaml", "version: 1\nlabels: [cat, dog]\n")
    folder.write("references/v1.csv", answers("ccdd"))
    folder.write("references/v2.csv", "item_id,label\n0,cat\n1,bird\n")
    folder.write("predictions/good.csv", answers("ccdc"))
    folder.write("predictions/short.csv", answers("c"))
    folder.write("predictions/torn.csv", "item_id,label\n1,cat\n1,dog\n")
    folder.cli("run", status=2, dagster=True)
    return folder


@pytest.fixture
def copy(pets, tmp_path):
    return pets.copy(tmp_path / "pets")


def pair(model, reference):
    return dg.MultiPartitionKey({"model_version": model, "reference_version": reference})


def test_the_asset_graph(pets):
    graph = fourcounts.definitions(pets.root).resolve_asset_graph()
    nodes = {key.path[1]: graph.get(key) for key in graph.get_all_asset_keys()}
    assert {n: {key.path[1] for key in node.parent_keys} for n, node in nodes.items()} == GRAPH
    partitioned = {name for name, node in nodes.items() if node.is_partitioned}
    assert partitioned == {"reference_items", "predictions", "scores", "rankings"}
    checked = {name for name, node in nodes.items() if node.check_keys}
    assert checked == {
        "rubric",
        "input_files",
        "gate_results",
        "revision_scores",
        "pool_estimates",
        *partitioned,
    } - {"rankings"}


def test_evaluations_of_any_name_merge_into_one_deployment(pets):
    names = ["input", "class", "2024 q1", "住宅"]
    merged = dg.Definitions.merge(*(fourcounts.definitions(pets.root, name=n) for n in names))
    dg.Definitions.validate_loadable(merged)
    assert len(merged.resolve_asset_graph().get_all_asset_keys()) == len(names) * len(GRAPH)


def test_workspace_yaml_loads(pets, monkeypatch):
    monkeypatch.setenv("FOURCOUNTS_PROJECT", str(pets.root))
    path = Path(__file__).parents[2] / "workspace.yaml"
    (origin,) = location_origins_from_yaml_paths([str(path)])
    module = importlib.import_module(origin.loadable_target_origin.module_name)
    keys = module.defs.resolve_asset_graph().get_all_asset_keys()
    assert keys == {dg.AssetKey(["pets", name]) for name in GRAPH}


def test_each_asset_carries_its_own_counts_and_figures(pets):
    with view_of(pets) as view:

        def metadata(asset, name):
            found = view.instance.fetch_materializations(view.key(asset), limit=20).records
            events = [record.asset_materialization for record in found]
            return {e.partition: e.metadata[name].value for e in events if name in e.metadata}

        rows = "dagster/partition_row_count"
        assert metadata("reference_items", rows) == {"v1": 4}
        assert metadata("predictions", rows) == {"good": 4, "short": 1}
        assert metadata("scores", rows) == {"good|v1": 4, "short|v1": 4}
        assert metadata("scores", "strict_accuracy") == {"good|v1": 3 / 4, "short|v1": 1 / 4}
        assert metadata("warehouse", "dagster/row_count") == {None: 2}
        for table in TABLES:
            found, shown = pets.query(f"FROM {table}"), view.latest(table).metadata
            assert shown["dagster/row_count"].value == len(found)
            assert [c.name for c in shown["dagster/column_schema"].value.columns] == list(found[0])
        assert all(view.latest(name) for name in STUDIES)  # unused, and so not missing


def test_what_is_refused_is_failed_until_it_is_mended(copy):
    with view_of(copy) as view:
        assert view.partitions("predictions") == {
            "good": "green",
            "short": "green",
            "torn": "failed",
        }
        assert view.partitions("reference_items") == {"v1": "green", "v2": "failed"}
        scores = view.partitions("scores")
        assert {name for name in scores if scores[name] != "failed"} == {"good|v1", "short|v1"}
        assert view.partitions("rankings") == {"v1": "green", "v2": "failed"}
        assert not view.passed("predictions", "ids_never_conflict")
        version = view.latest("scorecard").tags["dagster/data_version"]
        assert {name for name, _ in view.runs()} == {
            "pets_refresh",
            *(
                f"pets_{a}_refused"
                for a in ("reference_items", "predictions", "scores", "rankings")
            ),
        }

    copy.write("predictions/torn.csv", answers("dddd"))
    (copy.root / "references/v2.csv").unlink()
    copy.write("predictions/good.csv", 'item_id,label\n"0,cat\n1,cat,x,y\n')
    copy.cli("run", status=2, dagster=True)
    with view_of(copy) as view:
        scores = view.partitions("scores")
        assert scores == {"good|v1": "failed", "short|v1": "green", "torn|v1": "green"}
        assert view.passed("predictions", "ids_never_conflict")
        assert view.passed("reference_items", "labels_are_in_rubric")
        assert not view.passed("input_files", "file_is_readable")
        assert view.latest("scorecard").tags["dagster/data_version"] != version

    copy.write("predictions/good.csv", answers("ccdc"))  # as it was, so nothing is scored again
    copy.cli("run", dagster=True)
    copy.cli("forget", "short", "--yes")
    with view_of(copy) as view:
        assert view.partitions("scores") == {"good|v1": "green", "torn|v1": "green"}
        assert view.passed("input_files", "file_is_readable")
        assert view.runs()[-1] == ("pets_refresh", "SUCCESS")


def test_an_asset_does_what_it_needs_and_a_refused_one_fails(copy):
    copy.write("references/v3.csv", answers("ccdc"))
    copy.write("predictions/short.csv", answers("cc"))
    with view_of(copy) as view:
        assert view.materialize("input_files")
        assert view.partitions("scores")["good|v3"] == "missing"
        assert view.partitions("scores")["short|v1"] == "failed"  # it was green, and is out of date
        assert view.materialize("scores", partition_key=pair("good", "v3"))
        assert accuracies(copy) == {
            ("good", "v1"): 3 / 4,
            ("short", "v1"): 1 / 4,
            ("good", "v3"): 1,
        }
        assert view.partitions("reference_items")["v3"] == "green"

        ends = {"start": pair("good", "v3"), "end": pair("torn", "v3")}
        tags = {f"dagster/asset_partition_range_{end}": str(key) for end, key in ends.items()}
        assert not view.materialize("scores", tags=tags)
        scores = view.partitions("scores")
        assert [scores[f"{m}|v3"] for m in ("good", "short", "torn")] == [
            "green",
            "green",
            "failed",
        ]
        assert not view.materialize("predictions", partition_key="torn")
        assert view.materialize("scorecard")
        assert view.partitions("scores")["short|v1"] == "green"
    assert accuracies(copy)["short", "v1"] == 2 / 4
    assert {row["status"] for row in copy.query("FROM scorecard")} == {"current"}


@pytest.mark.parametrize("name", ["which model?", "top%25 a"])
def test_a_folder_whose_name_means_something_in_a_url(tmp_path, monkeypatch, name):
    monkeypatch.setenv("FOURCOUNTS_CACHE_FOLDER", str(tmp_path / "cache"))
    folder = Folder(tmp_path / "all" / name)
    folder.write("rubric.yaml", "version: 1\nlabels: [cat, dog]\n")
    folder.cli("run", dagster=True)
    assert folder.json("query", "SELECT rubric_version FROM rubric") == [{"rubric_version": "1"}]
    folder.cli("export", "--standalone")
    assert [path.name for path in folder.root.parent.iterdir()] == [name]
    assert (folder.root / "warehouse/dagster/history/runs.db").exists()
    with view_of(folder) as view:
        assert [status for _, status in view.runs()] == ["SUCCESS"]
