import pytest

from harness.kills import Backfill


@pytest.fixture(scope="session")
def backfill(tmp_path_factory):
    return Backfill(tmp_path_factory.mktemp("backfill"))
