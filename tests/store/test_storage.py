import functools
import os
import re
import resource
import shutil
import struct
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from click.testing import CliRunner

from fourcounts.cli import main
from fourcounts.warehouse import stamp
from harness.folders import Folder
from harness.processes import Command, labels, stored_files, tables

pytestmark = pytest.mark.slow

NOBODY = 65534
COMPARE = ("compare", "first", "second")


@pytest.fixture
def finished(backfill, tmp_path):
    return backfill.finished.copy(tmp_path / "eval")


def objects(folder, table="*"):
    return sorted(folder.root.glob(f"warehouse/store/objects/*.{table}.parquet"))


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 4] ^= 1
    path.write_bytes(data)


def limit_files_to(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def give_up_root(rehearsal):
    """Python's own files may be root's alone, so the command first runs where it can write."""
    if os.getuid() == 0:
        with mock.patch.object(stamp, "holds", return_value=False):  # a copy's stamp never holds
            CliRunner().invoke(main, rehearsal)
        os.setgid(NOBODY)
        os.setuid(NOBODY)


def test_a_full_disk_is_explained_and_loses_nothing(backfill):
    folder = backfill.copy("full")
    # These stop the manifest, Dagster's databases and the warehouse in turn.
    for size in (2_000, 40_000, backfill.finished.warehouse.stat().st_size - 4096):
        run = Command(folder, "run", prepare=functools.partial(limit_files_to, size))
        assert "free space" in run.wait(2)
        assert tables(folder) == backfill.old
    Command(folder, "run").wait()
    assert tables(folder) == backfill.new
    assert stored_files(folder) == stored_files(backfill.finished)


def test_a_read_only_copy_can_be_read_and_compared_but_not_run(backfill):
    with tempfile.TemporaryDirectory() as root:
        folder = backfill.finished.copy(Path(root, "eval"))
        for path in (Path(root), *Path(root).rglob("*")):
            path.chmod(0o555 if path.is_dir() else 0o444)
        for command, status, expected in (
            (("failures", "first"), 0, "cross"),
            (COMPARE, 0, "second"),
            (("run",), 2, "read-only"),
        ):
            prepare = functools.partial(give_up_root, [*command, "-p", str(backfill.finished.root)])
            assert expected in Command(folder, *command, prepare=prepare).wait(status)


def test_a_moved_folder_a_stray_log_and_a_deleted_warehouse(backfill, finished, tmp_path):
    folder = Folder(finished.root.rename(tmp_path / "it's moved"))
    assert folder.json("query", "SELECT count(*) AS n FROM outcomes") == [{"n": 120}]
    log = folder.write("warehouse/warehouse.duckdb.wal", "another file's log")
    assert folder.json("query", "SELECT count(*) AS n FROM scorecard") == [{"n": 4}]
    assert "Removed warehouse.duckdb.wal" in Command(folder, "run").wait()
    assert not log.exists()
    history = folder.query("FROM history")
    folder.warehouse.unlink()
    folder.cli("status")
    assert folder.query("FROM history") == history
    assert tables(folder) == backfill.new


def test_every_object_is_made_again_whatever_the_damage(backfill, finished):
    finished.cli("status")
    harms = (flip_a_bit, Path.unlink, lambda path: os.truncate(path, 100))
    for i, path in enumerate(objects(finished)):
        harms[i % 3](path)
    assert "damaged or missing" in Command(finished, "failures", "first").wait(2)
    assert "Made damaged or missing files" in Command(finished, "run").wait()
    assert tables(finished) == backfill.new
    assert stored_files(finished) == stored_files(backfill.finished)


def test_history_is_repaired_and_an_overwritten_input_is_named(finished):
    earlier = objects(finished, "predictions") + objects(finished, "scorecard")
    finished.write("predictions/first.csv", labels("revised"))
    Command(finished, "run").wait()
    before = tables(finished)
    for path in earlier:
        flip_a_bit(path)
    assert "It held predictions/first.csv as read for `first@1`" in Command(finished, "run").wait()
    changed = {name for name, found in tables(finished).items() if found != before[name]}
    assert changed == {"revision_scores", "revision_outcomes", "revision_predictions"}
    assert "damaged or missing" in Command(finished, "compare", "first@1", "first").wait(2)


def test_an_unusable_manifest_changes_nothing_and_its_backup_serves(backfill, finished):
    finished.cli("status")
    manifest = finished.root / "warehouse/store/manifest.json"
    text, files = manifest.read_text(), stored_files(finished)
    for content, expected in (
        (text.replace('"format":2', '"format":99'), "Upgrade fourcounts"),
        (text[:100], "is damaged. Copy manifest.backup.json"),
    ):
        manifest.write_text(content)
        assert expected in Command(finished, "run").wait(2)
        assert manifest.read_text() == content
        assert finished.json("query", "SELECT count(*) AS n FROM scorecard") == [{"n": 4}]
    manifest.unlink()
    finished.warehouse.unlink()
    assert "is missing" in Command(finished, "run").wait(2)
    shutil.copy(manifest.with_name("manifest.backup.json"), manifest)
    finished.cli("status")
    assert (tables(finished), stored_files(finished)) == (backfill.new, files)


def test_a_damaged_record_of_runs_is_named(finished):
    (finished.root / "warehouse/dagster/history/runs.db").write_text("no database" * 100)
    assert "record of runs is damaged" in Command(finished, "run").wait(2)


def test_the_file_has_the_storage_version_of_duckdb_1_0(backfill):
    assert struct.unpack_from("<4sQ", backfill.finished.warehouse.read_bytes(), 8) == (b"DUCK", 64)


def test_no_view_calls_if_which_duckdb_1_1_cannot_load(backfill):
    views = backfill.finished.query("SELECT sql FROM duckdb_views() WHERE database_name = 'w'")
    assert views
    assert not [view for view in views if re.search(r'\bif"?\(', view["sql"], re.IGNORECASE)]
