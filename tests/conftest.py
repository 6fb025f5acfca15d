import gc
import os
import shutil
from pathlib import Path

import pytest

from fourcounts.actions import examples
from fourcounts.build import reporting
from fourcounts.expectations import suites
from harness.folders import Folder
from tests.hook import hook  # noqa: F401

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

# Not the user's own cache. Subprocesses inherit it, and `pytest --cache-clear` empties it.
CACHE = Path(__file__).parents[1] / ".pytest_cache" / "d" / "fourcounts"
os.environ["FOURCOUNTS_CACHE_FOLDER"] = str(CACHE)

gc.set_threshold(100_000)  # as the command does, and for the same reason


def pytest_collection_finish():
    gc.freeze()  # the libraries are loaded, and need not be searched for garbage again


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FOURCOUNTS_PROJECT", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True, scope="module")
def one_thread_a_worker(request):
    """Workers fill the cores already. Scoring keeps its threads, which change the order of sums."""
    with pytest.MonkeyPatch.context() as patch:
        if "PYTEST_XDIST_WORKER" in os.environ and request.path.parent.name != "scoring":
            patch.setenv("FOURCOUNTS_THREADS", "1")
        yield


_DRAW_PAGE = reporting.refresh


def _skip_page(project):
    project.report.write_bytes(b"\xff")  # no text, so a test that reads it by mistake fails
    return []


@pytest.fixture(autouse=True, scope="module")
def page_where_it_is_read(request):
    """Each run and gate ends by drawing the folder's page, which few tests look at."""
    with pytest.MonkeyPatch.context() as patch:
        if not (request.path.parent.name == "report" or request.node.get_closest_marker("page")):
            patch.setattr(reporting, "refresh", _skip_page)
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """The cache folder of a new user, in a process that has validated nothing."""
    monkeypatch.setenv("FOURCOUNTS_CACHE_FOLDER", str(tmp_path / "cache"))
    suites.verdict.cache_clear()
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path):
    """An empty evaluation folder."""
    return Folder(tmp_path / "eval")


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """Gives an example that is frozen and run. Tests share it: one that writes takes a `copy`."""
    made = {}

    def get(name):
        if name not in made:
            made[name] = Folder(tmp_path_factory.mktemp("example") / name)
            examples.write(name, made[name].root)
            made[name].cli("freeze")
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(reporting, "refresh", _DRAW_PAGE)
                made[name].cli("run")
        return made[name]

    return get


@pytest.fixture(scope="session")
def real(tmp_path_factory):
    """Gives a new copy of a real evaluation, not yet run."""

    def get(name):
        if not (SHARED_DATA / name).is_dir():
            pytest.skip(f"the real evaluation {name} is not in ../shared/data")
        root = tmp_path_factory.mktemp("real") / name
        shutil.copytree(SHARED_DATA / name, root, copy_function=shutil.copyfile)
        for path in (root, *root.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        return Folder(root)

    return get
