"""The definitions, in a team's own Dagster deployment."""

from datetime import UTC, datetime
from urllib.parse import quote

import dagster as dg
import pytest
from dagster._utils.schedules import schedule_execution_time_iterator

import fourcounts
from harness.folders import Folder
from tests import servers
from tests.support import accuracies, pets

pytestmark = pytest.mark.slow


@pytest.fixture
def postgres():
    pytest.importorskip("dagster_postgres")
    if not servers.postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    with servers.postgres() as port:
        login = f"{servers.USER}:{quote(servers.PASSWORD, safe='')}"
        yield f"postgresql+psycopg2://{login}@127.0.0.1:{port}/postgres"


def test_two_evaluations_run_side_by_side_on_postgres(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv("FOURCOUNTS_SETTLE_SECONDS", "0")
    first = pets(Folder(tmp_path / "one/pets"), a="ccdc")
    second = pets(Folder(tmp_path / "two/pets"), b="cddc")
    merged = dg.Definitions.merge(
        fourcounts.definitions(first.root), fourcounts.definitions(second.root, name="strays")
    )
    settings = {"storage": {"postgres": {"postgres_url": postgres}}}
    settings["telemetry"] = {"enabled": False}
    with dg.instance_for_test(settings) as instance:
        assert type(instance.run_storage).__name__ == "PostgresRunStorage"
        for name, model in (("pets", "a"), ("strays", "b")):
            assert (
                merged.resolve_job_def(f"{name}_refresh")
                .execute_in_process(instance=instance)
                .success
            )
            assert instance.get_dynamic_partitions(f"{name}_model_version") == [model]
            scored = instance.get_materialized_partitions(dg.AssetKey([name, "scores"]))
            assert scored == {f"{model}|v1"}
    assert accuracies(first) == {("a", "v1"): 3 / 4}
    assert accuracies(second) == {("b", "v1"): 2 / 4}


def test_the_schedule_keeps_its_local_time(folder, monkeypatch):
    def ticks(**settings):
        (schedule,) = fourcounts.definitions(folder.root, **settings).schedules
        assert schedule.default_status == dg.DefaultScheduleStatus.STOPPED
        start = datetime(2025, 3, 29, tzinfo=UTC).timestamp()
        times = schedule_execution_time_iterator(
            start, schedule.cron_schedule, schedule.execution_timezone
        )
        return [f"{next(times).astimezone(UTC):%d %H:%M}" for _ in range(2)]

    pets(folder)
    assert ticks() == ["29 02:00", "30 02:00"]
    monkeypatch.setenv("FOURCOUNTS_CRON", "30 5 * * *")
    monkeypatch.setenv("FOURCOUNTS_TIMEZONE", "Europe/Paris")
    assert ticks() == ["29 04:30", "30 03:30"]  # the clocks go forward in between
    assert ticks(cron="0 12 * * *", timezone="Asia/Tokyo") == ["29 03:00", "30 03:00"]


@pytest.mark.parametrize(
    "setting",
    [{"cron": "nightly"}, {"cron": "61 2 * * *"}, {"timezone": "Paris"}, {"timezone": "Europe"}],
)
def test_a_bad_schedule_is_a_clear_error(folder, setting):
    with pytest.raises(fourcounts.InputError, match=r"is no (cron schedule|time zone)"):
        fourcounts.definitions(pets(folder).root, **setting)
