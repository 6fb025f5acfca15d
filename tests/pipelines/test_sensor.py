"""The sensor asks for a run until one has got to its end, and no longer."""

import dagster as dg
import pytest

from fourcounts.base.project import Project
from fourcounts.pipelines.sensor import MOST_TRIES
from fourcounts.store.store import locked
from tests.dagster_view import view_of
from tests.support import accuracies, answers, pets


@pytest.fixture
def view(folder, monkeypatch):
    monkeypatch.setenv("FOURCOUNTS_SETTLE_SECONDS", "0")
    with view_of(pets(folder, good="ccdc")) as view:
        (sensor,), cursor = view.definitions.sensors, None

        def tick():
            nonlocal cursor
            result = sensor.evaluate_tick(
                dg.build_sensor_context(view.instance, cursor, definitions=view.definitions)
            )
            cursor = result.cursor
            return len(result.run_requests)

        def refresh():
            job = view.definitions.resolve_job_def("eval_refresh")
            return job.execute_in_process(instance=view.instance, raise_on_error=False).success

        view.tick, view.refresh = tick, refresh
        yield view


def test_it_tries_again_after_a_run_that_did_not_end_and_not_after_a_refusal(folder, view):
    assert [view.tick(), view.tick()] == [1, 1]  # the first never started
    with locked(Project.at(folder.root)):
        assert view.tick() == 0
    tags = {"fourcounts/launched_for": "../.."}  # it had taken the lock when it was killed
    view.instance.add_run(
        dg.DagsterRun(job_name="eval_refresh", status=dg.DagsterRunStatus.STARTED, tags=tags)
    )
    assert view.tick() == 1
    assert view.refresh()
    assert accuracies(folder) == {("good", "v1"): 3 / 4}
    assert [status for _, status in view.runs()] == ["CANCELED", "SUCCESS"]
    assert view.tick() == 0

    folder.write("predictions/torn.csv", "item_id,label\n1,cat\n1,dog\n")
    assert view.tick() == 1
    assert not view.refresh()
    assert [view.tick(), view.tick()] == [0, 0]

    folder.write("predictions/torn.csv", answers("dddd"))
    folder.cli("run")  # which this instance does not hear of
    assert view.tick() == 1
    assert view.refresh()
    assert set(view.partitions("scores").values()) == {"green"}
    assert view.tick() == 0


def test_a_broken_rubric_gets_one_run_and_a_lost_request_only_a_few(folder, view):
    assert sum(view.tick() for _ in range(MOST_TRIES + 2)) == MOST_TRIES
    folder.write("rubric.yaml", "version: 1\nlabel: [cat, dog]\n")
    assert view.tick() == 1
    assert not view.refresh()
    assert view.tick() == 0
