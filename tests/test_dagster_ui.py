"""`fourcounts ui`, seen in a browser."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from tests.browser import browser, page_within  # noqa: F401

PATIENCE_SECONDS = 120


@pytest.fixture
def address(example, tmp_path):
    folder = example("housing").copy(tmp_path / "housing")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "fourcounts", "ui", "-p", folder.root, "--port", str(port)]
    log = tmp_path / "ui.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_listening(port):
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.5)
        yield f"http://127.0.0.1:{port}/"
    finally:
        server.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.wait(30)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_assets_partitions_and_checks_are_visible(browser, address, tmp_path):  # noqa: F811
    page = page_within(browser, address)

    def see(name, path, *texts):
        page.goto(address + path)
        try:
            for text in texts:
                found = page.get_by_text(text).locator("visible=true").first
                expect(found).to_be_visible(timeout=PATIENCE_SECONDS * 1000)
        finally:
            page.screenshot(path=tmp_path / f"{name}.png")

    assets = (
        "rubric",
        "input_files",
        "reference_items",
        "predictions",
        "scores",
        "rankings",
        "warehouse",
    )
    see("assets", "assets/housing?view=folder", *assets)
    see(
        "partitions",
        "assets/housing/scores?view=partitions&partition=prompt-2|v2",
        "prompt-1",
        "v1",
        "strict_accuracy",
    )
    see("checks", "assets/housing/rubric?view=checks", "rubric_matches_lock", "Passed")
    see("partitioned_checks", "assets/housing/scores?view=checks", "Succeeded")
