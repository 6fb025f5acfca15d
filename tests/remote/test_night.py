"""Nights from end to end, as Dagster runs them: a database and a bucket in, and both out."""

import json
import logging

import dagster as dg
import pytest

from tests import servers
from tests.dagster_view import view_of
from tests.remote.support import cards, configure, files_with, night

pytestmark = pytest.mark.slow


def test_the_sensor_sees_remote_changes_and_dagster_hears_no_secret(
    folder, bucket, database, monkeypatch, caplog
):
    def label(number):
        database.sql(
            f"INSERT INTO gold SELECT '{number}-' || i, (ARRAY['cat', 'dog'])[i % 2 + 1], {number} "
            "FROM generate_series(0, 9) i"
        )

    monkeypatch.setenv("FOURCOUNTS_SETTLE_SECONDS", "0")
    monkeypatch.setenv("FOURCOUNTS_POLL_SECONDS", "0")
    monkeypatch.setenv("OUT_PASSWORD", servers.PASSWORD)
    caplog.set_level(logging.DEBUG)
    database.sql("CREATE TABLE gold (item_id text, label text, night int)")
    label(1)
    bucket.put("preds/1.csv", night(1, n_wrong=2))
    configure(
        folder,
        references={"v1": {"database": database.url, "query": "TABLE gold", "batch": "night"}},
        predictions={"m": {"path": f"{bucket.url}/preds/*.csv"}},
        publish=[
            {"database": database.url.replace("DB_", "OUT_"), "schema": "evals"},
            {"path": f"{bucket.url}/results"},
        ],
    )
    with view_of(folder) as view:
        (sensor,), cursor = view.definitions.sensors, None
        job = view.definitions.resolve_job_def("eval_refresh")

        def tick():
            nonlocal cursor
            context = dg.build_sensor_context(view.instance, cursor, definitions=view.definitions)
            result = sensor.evaluate_tick(context)
            cursor = result.cursor
            return len(result.run_requests)

        def refresh():
            return job.execute_in_process(instance=view.instance, raise_on_error=False).success

        def board():
            return database.sql("SELECT n_items, strict_accuracy, status FROM evals.scorecard")

        assert (tick(), refresh(), tick()) == (1, True, 0)
        assert board() == [(10, 0.8, "current")]
        label(2)
        bucket.put("preds/2.csv", night(2))
        bucket.downloads()
        assert tick() == 1
        assert bucket.downloads() == []
        assert (refresh(), tick()) == (True, 0)
        assert [key for key in bucket.downloads() if key.startswith("preds")] == ["preds/2.csv"]
        assert board() == [(20, 0.9, "current")]
        assert json.loads(bucket.get("results/latest.json"))["tables"]["scorecard"]["n_rows"] == 1

        monkeypatch.setenv("DB_PASSWORD", "wrong0word")
        assert (tick(), refresh(), tick()) == (1, False, 0)
        assert board() == [(20, 0.9, "stale")]
        monkeypatch.setenv("DB_PASSWORD", servers.PASSWORD)
        monkeypatch.setenv("OUT_PASSWORD", "wrong0word")
        assert (tick(), refresh()) == (1, False)
        assert cards(folder) == {"m": (1, 20, 0.9, "current")}
        key = dg.AssetKey(["eval", "publication"])
        asset = view.definitions.resolve_assets_def(key)
        assert not dg.materialize([asset], instance=view.instance, raise_on_error=False).success
        monkeypatch.setenv("OUT_PASSWORD", servers.PASSWORD)
        assert (tick(), refresh(), tick()) == (1, True, 0)
        assert board() == [(20, 0.9, "current")]

        monkeypatch.setenv("FOURCOUNTS_POLL_SECONDS", "300")
        bucket.put("preds/2.csv", night(2, n_wrong=1))
        assert tick() == 0
        told = repr([view.instance.all_logs(run.run_id) for run in view.instance.get_runs()])
    assert "access was refused" in told
    secrets = ("w0rd", "wrong0word", servers.SECRET, servers.KEY)
    assert not [secret for secret in secrets if secret in told + cursor + caplog.text]
    assert not files_with(folder, *secrets)
