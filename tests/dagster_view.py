"""What a folder's Dagster instance shows."""

import contextlib

import dagster as dg

import fourcounts
from fourcounts.base.project import Project
from fourcounts.pipelines.instance import open_instance


class View:
    def __init__(self, folder, instance):
        self.instance = instance
        self.definitions = fourcounts.definitions(folder.root)
        self.name = self.definitions.jobs[0].name.removesuffix("_refresh")

    def key(self, asset):
        return dg.AssetKey([self.name, asset])

    def partitions(self, asset):
        definition = self.definitions.resolve_asset_graph().get(self.key(asset)).partitions_def
        keys = definition.get_partition_keys(dynamic_partitions_store=self.instance)
        found = self.instance.get_status_by_partition(self.key(asset), keys, definition)
        words = {"MATERIALIZED": "green", "FAILED": "failed", None: "missing"}
        return {str(key): words[found[key] and found[key].name] for key in keys}

    def passed(self, asset, check):
        key = dg.AssetCheckKey(self.key(asset), check)
        return self.instance.get_latest_asset_check_evaluation_record(key).evaluation.passed

    def latest(self, asset):
        return self.instance.get_latest_materialization_event(self.key(asset)).asset_materialization

    def runs(self):
        return [(run.job_name, run.status.name) for run in reversed(self.instance.get_runs())]

    def materialize(self, asset, **options):
        return dg.materialize(
            self.definitions.assets,
            selection=[self.key(asset)],
            instance=self.instance,
            raise_on_error=False,
            **options,
        ).success


@contextlib.contextmanager
def view_of(folder):
    with open_instance(Project.at(folder.root)) as instance:
        yield View(folder, instance)
