"""`fourcounts ui`: one real web server and daemon, driven as the browser drives them."""

import contextlib
import os
import re
import socket
import sys
import threading
from types import SimpleNamespace

import pytest
import requests
from playwright.sync_api import expect

from harness.folders import Folder
from tests.browser import browser, page_within  # noqa: F401
from tests.dagster_view import view_of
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
    folder.write("predictions/sound.csv", answers("ccdd"))
    folder.cli("run", dagster=True)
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
        assert accuracies(ui.folder) == {
            ("first", "v1"): 3 / 4,
            ("sound", "v1"): 1,
            ("dropped", "v1"): 2 / 4,
        }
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


@pytest.fixture(scope="module")
def unwatched(ui):
    """The same, once its sensor has stopped."""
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
    return ui


def test_a_backfill_from_the_browser_checks_scores_and_publishes(browser, unwatched):  # noqa: F811
    ui = unwatched
    ui.folder.write("references/v2.csv", answers("ccdc"))
    with view_of(ui.folder) as view:
        assert view.materialize("input_files")  # which adds the partition, and checks nothing
    assert ("first", "v2") not in accuracies(ui.folder)

    page = page_within(browser, ui.address)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.goto(f"{ui.address}assets/pets/scores?view=partitions")
    page.get_by_text("v2").first.wait_for()
    page.get_by_role("button", name="Materialize").first.click()
    dialog = page.get_by_role("dialog")
    for dimension in range(2):
        dialog.get_by_role("button", name="All", exact=True).nth(dimension).click()
    dialog.get_by_role("button", name="Launch backfill").click()

    wait_for(lambda: ("first", "v2") in accuracies(ui.folder), ui.log.read_text)
    page.close()
    wait_for_runs(ui)
    assert accuracies(ui.folder)["first", "v2"] == 1
    assert len(accuracies(ui.folder)) == 2 * len(ui.folder.query("FROM models"))


def test_after_a_refusal_the_partitions_are_as_the_store_has_them(browser, unwatched):  # noqa: F811
    ui = unwatched
    ui.folder.write("predictions/first.csv", "item_id,label\n1,cat\n1,dog\n")
    ui.folder.cli("run", status=2, dagster=True)
    page = page_within(browser, ui.address)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    for asset in ("predictions", "scores"):
        page.goto(f"{ui.address}assets/pets/{asset}?view=partitions")
        statuses = {row["model_version"]: row["status"] for row in ui.folder.json("status")}
        assert (statuses["first"], statuses["sound"]) == ("stale", "current")
        for model, status in statuses.items():
            dots = page.locator(f"[data-tooltip='{model}'] ~ div[style*='border-radius']")
            dots.first.wait_for()
            styles = [dot.get_attribute("style") for dot in dots.all()]
            colours = re.findall(r"accent-(\w+)", " ".join(styles))
            assert colours == ["green" if status == "current" else "red"], (asset, model)
    page.close()
    query = """{ assetNodeOrError(assetKey: {path: ["pets", "predictions"]}) { ... on AssetNode {
        assetChecksOrError { ... on AssetChecks { checks {
            name executionForLatestMaterialization { status } } } } } } }"""
    checks = ask(ui, query)["assetChecksOrError"]["checks"]
    shown = {check["name"]: check["executionForLatestMaterialization"] for check in checks}
    assert shown["ids_never_conflict"] == {"status": "FAILED"}
    assert all(shown.values())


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
    see("partitions", "assets/pets/scores?view=partitions&partition=sound|v1", "strict_accuracy")
    see("checks", "assets/pets/rubric?view=checks", "rubric_matches_lock", "Passed")
