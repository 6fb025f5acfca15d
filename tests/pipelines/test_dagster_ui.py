"""`fourcounts ui`: one real web server and daemon, driven as the browser drives them."""

import contextlib
import os
import socket
import sys
import threading
from types import SimpleNamespace

import pytest
import requests
from playwright.sync_api import expect

from fourcounts.base.project import Project
from fourcounts.store.store import read_manifest
from harness.folders import Folder
from tests.browser import browser, page_within  # noqa: F401
from tests.support import PATIENCE_SECONDS, accuracies, answers, free_port, pets, started, wait_for

pytestmark = pytest.mark.slow

REPOSITORY = {
    "repositoryLocationName": "fourcounts.pipelines.workspace",
    "repositoryName": "__repository__",
}


@pytest.fixture(scope="module")
def ui(tmp_path_factory):
    root = tmp_path_factory.mktemp("ui")
    folder, port, log = pets(Folder(root / "pets"), first="ccdc"), free_port(), root / "ui.log"
    folder.cli("run")
    command = [sys.executable, "-m", "fourcounts", "ui", "-p", folder.root, "--port", str(port)]
    command += ["--cron", "30 5 29 2 *", "--timezone", "Europe/Paris"]

    def is_listening():
        assert server.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with started(command, log, env=os.environ | {"FOURCOUNTS_SETTLE_SECONDS": "4"}) as server:
        wait_for(is_listening, log.read_text)
        yield SimpleNamespace(folder=folder, address=f"http://127.0.0.1:{port}/", log=log)


def ask(ui, query, **variables):
    with requests.Session() as session:
        session.trust_env = False
        body = {"query": query, "variables": variables}
        reply = session.post(f"{ui.address}graphql", json=body, timeout=PATIENCE_SECONDS).json()
    assert "errors" not in reply, reply
    (answer,) = reply["data"].values()
    return answer


def wait_for_runs(ui):
    def have_succeeded():
        runs = ask(ui, "{ runsOrError { ... on Runs { results { status } } } }")["results"]
        statuses = {run["status"] for run in runs}
        assert "FAILURE" not in statuses, ui.log.read_text()
        return statuses == {"SUCCESS"}

    wait_for(have_succeeded, ui.log.read_text, pause=1)


@contextlib.contextmanager
def being_written(path):
    def write():
        while not done.wait(0.1):
            path.write_text(answers("cc"))

    done = threading.Event()
    writer = threading.Thread(target=write)
    writer.start()
    try:
        yield
    finally:
        done.set()
        writer.join()


def test_the_daemon_publishes_a_dropped_file_and_leaves_a_half_written_one(ui):
    slow = ui.folder.root / "predictions/slow.csv"
    with being_written(slow):
        ui.folder.write("predictions/dropped.csv", answers("cddc"))
        wait_for(lambda: ("dropped", "v1") in accuracies(ui.folder), ui.log.read_text)
        assert accuracies(ui.folder) == {("first", "v1"): 3 / 4, ("dropped", "v1"): 2 / 4}
    slow.write_text(answers("ccdd"))
    wait_for(lambda: ("slow", "v1") in accuracies(ui.folder), ui.log.read_text)
    assert ui.folder.query(
        "SELECT revision, strict_accuracy FROM history WHERE model_version = 'slow'"
    ) == [{"revision": 1, "strict_accuracy": 1}]


def test_the_schedule_is_on_as_it_was_asked_for(ui):
    schedule = ask(
        ui,
        """query($s: ScheduleSelector!) { scheduleOrError(scheduleSelector: $s) {
            ... on Schedule { cronSchedule executionTimezone scheduleState { status } } } }""",
        s=REPOSITORY | {"scheduleName": "pets_nightly"},
    )
    assert list(schedule.values()) == ["30 5 29 2 *", "Europe/Paris", {"status": "RUNNING"}]


def test_backfills_are_launched_from_the_ui(ui):
    sensor = ask(
        ui,
        """query($s: SensorSelector!) { sensorOrError(sensorSelector: $s) {
            ... on Sensor { sensorState { id } } } }""",
        s=REPOSITORY | {"sensorName": "pets_new_files"},
    )
    stop = "mutation($id: String!) { stopSensor(id: $id) { __typename } }"
    ask(ui, stop, id=sensor["sensorState"]["id"])
    ticks = """query($s: SensorSelector!) { sensorOrError(sensorSelector: $s) {
        ... on Sensor { sensorState { status ticks { status } } } } }"""

    def has_stopped():  # a tick that had begun may still launch a run
        state = ask(ui, ticks, s=REPOSITORY | {"sensorName": "pets_new_files"})["sensorState"]
        return state["status"] == "STOPPED" and {"status": "STARTED"} not in state["ticks"]

    wait_for(has_stopped, ui.log.read_text)
    wait_for_runs(ui)
    for version, labels in (("v2", "ccdc"), ("v3", "dddc")):
        ui.folder.write(f"references/{version}.csv", answers(labels))
    ui.folder.cli("run", "--reference", "v1")  # registers the new partitions, and scores none

    launched = ask(
        ui,
        """mutation($p: LaunchBackfillParams!) {
            launchPartitionBackfill(backfillParams: $p) { __typename } }""",
        p={
            "assetSelection": [{"path": ["pets", "scores"]}],
            "partitionNames": ["first|v2", "first|v3"],
        },
    )
    assert launched == {"__typename": "LaunchBackfillSuccess"}

    def backfilled():
        results = read_manifest(Project.at(ui.folder.root)).results
        return {(r.model, r.reference) for r in results if r.reference != "v1"}

    wait_for(lambda: len(backfilled()) > 1, ui.log.read_text)
    assert backfilled() == {("first", "v2"), ("first", "v3")}

    launched = ask(
        ui,
        "mutation($p: ExecutionParams!) { launchRun(executionParams: $p) { __typename } }",
        p={"selector": REPOSITORY | {"jobName": "pets_refresh"}},
    )
    assert launched == {"__typename": "LaunchRunSuccess"}
    wait_for_runs(ui)
    found = accuracies(ui.folder)
    assert (found["first", "v2"], found["first", "v3"]) == (1, 2 / 4)
    assert len(found) == 3 * len(ui.folder.query("FROM models"))


def test_assets_partitions_and_checks_are_visible(browser, ui, tmp_path):  # noqa: F811
    page = page_within(browser, ui.address)

    def see(name, path, *texts):
        page.goto(ui.address + path)
        try:
            for text in texts:
                found = page.get_by_text(text).locator("visible=true").first
                expect(found).to_be_visible(timeout=PATIENCE_SECONDS * 1000)
        finally:
            page.screenshot(path=tmp_path / f"{name}.png")

    assets = ("rubric", "input_files", "reference_items", "predictions", "scores", "warehouse")
    see("assets", "assets/pets?view=folder", *assets)
    see("partitions", "assets/pets/scores?view=partitions&partition=first|v1", "strict_accuracy")
    see("checks", "assets/pets/rubric?view=checks", "rubric_matches_lock", "Passed")
