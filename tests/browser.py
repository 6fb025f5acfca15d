"""Headless Chromium. Import the `browser` fixture into a test module to use it."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, _NAMES)), None)
    if executable is None:
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=_FLAGS)
        yield chromium
        chromium.close()


def page_within(browser, prefix):
    """A new page whose requests are aborted unless their address starts with `prefix`."""
    page = browser.new_page(viewport={"width": 1400, "height": 900}, service_workers="block")
    page.route(lambda address: not address.startswith(prefix), lambda route: route.abort())
    return page
