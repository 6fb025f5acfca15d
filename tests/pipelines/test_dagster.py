"""The assets, as Dagster sees them."""

import importlib
from pathlib import Path

import dagster as dg
import pytest
from dagster._core.errors import DagsterAssetCheckFailedError
from dagster._core.workspace.load import location_origins_from_yaml_paths

import fourcounts
from fourcounts.base.project import Project
from fourcounts.pipelines.instance import open_instance
from fourcounts.studies.registry import STUDIES
from harness.folders import Folder

GRAPH = {
    "rubric": set(),
    "input_files": {"rubric"},
    "reference_items": {"input_files"},
    "predictions": {"input_files"},
    "scores": {"reference_items", "predictions"},
    "rankings": {"scores"},
    "reference_changes": {"scores"},
    "gate_results": {"rankings"},
    **{study.name: {"rankings"} for study in STUDIES},
    "warehouse": {"reference_changes", "gate_results", *(study.name for study in STUDIES)},
    "report": {"warehouse"},
}


@pytest.fixture(scope="module")
def pets(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("dagster") / "pets")
    folder.write("rubric.yaml", "version: 1\nlabels: [cat, dog]\n")
    folder.write("references/v1.csv", "item_id,label\n1,cat\n2,cat\n3,dog\n4,dog\n")
    folder.write("references/v2.csv", "item_id,label\n1,cat\n2,bird\n")
    folder.write("predictions/good.csv", "item_id,label\n1,cat\n2,cat\n3,dog\n4,cat\n")
    folder.write("predictions/short.csv", "item_id,label\n1,cat\n")
    folder.write("predictions/torn.csv", "item_id,label\n1,cat\n1,dog\n")
    folder.cli("run", status=2)
    return folder


def pair(model, reference):
    return dg.MultiPartitionKey({"model_version": model, "reference_version": reference})


def test_the_asset_graph(pets):
    graph = fourcounts.definitions(pets.root).resolve_asset_graph()
    nodes = {key.path[1]: graph.get(key) for key in graph.get_all_asset_keys()}
    assert {n: {key.path[1] for key in node.parent_keys} for n, node in nodes.items()} == GRAPH
    partitioned = {name for name, node in nodes.items() if node.is_partitioned}
    assert partitioned == {"reference_items", "predictions", "scores", "rankings"}
    assert {name for name, node in nodes.items() if not node.check_keys} == {
        "rankings",
        "reference_changes",
        "warehouse",
        "report",
        *(study.name for study in STUDIES),
    }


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


def test_each_partition_carries_its_own_counts_and_figures(pets):
    with open_instance(Project.at(pets.root)) as instance:

        def metadata(asset, name):
            found = instance.fetch_materializations(dg.AssetKey(["pets", asset]), limit=20).records
            events = [record.asset_materialization for record in found]
            return {e.partition: e.metadata[name].value for e in events if name in e.metadata}

        rows = "dagster/partition_row_count"
        assert metadata("reference_items", rows)["v1"] == 4
        assert metadata("predictions", rows) == {"good": 4, "short": 1}
        assert metadata("scores", rows) == {"good|v1": 4, "short|v1": 4}
        assert metadata("scores", "strict_accuracy") == {"good|v1": 3 / 4, "short|v1": 1 / 4}
        assert metadata("warehouse", "dagster/row_count") == {None: 2}


def test_a_refused_input_stays_blocked_when_assets_are_materialised_directly(pets, tmp_path):
    folder = pets.copy(tmp_path / "pets")
    assets = fourcounts.definitions(folder.root).assets
    with open_instance(Project.at(folder.root)) as instance:

        def materialize(asset, partition=None):
            selection = [dg.AssetKey(["pets", asset])]
            dg.materialize(assets, selection=selection, instance=instance, partition_key=partition)

        with pytest.raises(DagsterAssetCheckFailedError):
            materialize("predictions", "torn")
        materialize("scores", pair("torn", "v1"))
        materialize("scores", pair("good", "v2"))
        materialize("warehouse")
    scored = folder.query("SELECT model_version, reference_version FROM scorecard ORDER BY 1")
    assert [tuple(row.values()) for row in scored] == [("good", "v1"), ("short", "v1")]
