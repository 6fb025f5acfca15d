"""Scoring on Dask workers, all on loopback."""

import contextlib
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

from fourcounts.pipelines import cluster
from harness.folders import Folder
from tests.support import alike, pets, started, wait_for

pytestmark = pytest.mark.slow

MODELS = {"a": "ccdd", "b": "cddd", "c": "dcdc", "d": "dddc"}
TABLES = ("scorecard", "metrics", "confusion", "class_counts", "outcomes", "rankings", "checks")


def tables(folder):
    return {name: alike(folder.query(f"FROM {name}")) for name in TABLES}


@pytest.fixture(scope="module")
def in_one_process(tmp_path_factory):
    folder = pets(Folder(tmp_path_factory.mktemp("cluster")), **MODELS)
    folder.cli("run")
    return tables(folder)


def test_local_workers_give_the_same_tables(folder, in_one_process):
    pets(folder, **MODELS).cli("run", "--workers", 2)
    assert tables(folder) == in_one_process


def test_the_work_of_a_killed_worker_goes_to_another(folder, in_one_process, tmp_path):
    pets(folder, **MODELS)
    with contextlib.ExitStack() as stack:
        pool = stack.enter_context(ThreadPoolExecutor())
        local = stack.enter_context(
            LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        )
        address, workers = local.scheduler_address, {}
        for name in ("doomed", "spared"):
            command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--name", name]
            command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
            command += ["--nthreads", "1", "--no-nanny", "--no-dashboard"]
            workers[name] = stack.enter_context(started(command, tmp_path / f"{name}.log"))
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        (doomed,) = (w for w in local.scheduler.workers.values() if w.name == "doomed")

        def kill_at_work():
            wait_for(lambda: doomed.processing, pause=0.01)
            os.kill(workers["doomed"].pid, signal.SIGKILL)

        killing = pool.submit(kill_at_work)
        folder.cli("run", "--scheduler", address)
        killing.result()
        assert workers["doomed"].wait() == -signal.SIGKILL
    assert tables(folder) == in_one_process


def test_a_cluster_without_workers_is_a_clear_error(folder, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 1)
    pets(folder, a="ccdd")
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as local:
        said = folder.cli("run", "--scheduler", local.scheduler_address, status=2).stderr
        assert "No Dask worker answers" in said
        both = folder.cli("run", "--scheduler", local.scheduler_address, "--workers", 2, status=2)
        assert "not both" in both.stderr
