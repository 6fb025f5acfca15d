"""Real processes, forked from one that has done the slow imports, and a tiny folder for them."""

import multiprocessing
import os
import pkgutil
import random
import signal
import sys
import tempfile
from pathlib import Path

import fourcounts
from fourcounts.cli import main
from fourcounts.sql import identifier
from harness.folders import Folder

PATIENCE_SECONDS = 300

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    [
        *("dagster", "dagster._core.storage.event_log", "dagster._core.storage.runs"),
        *("great_expectations", "pyarrow.parquet", "pytest", __name__),
        *(
            module.name
            for module in pkgutil.walk_packages(fourcounts.__path__, "fourcounts.")
            if not module.name.endswith(("__main__", "workspace"))
        ),
    ]
)


class Command:
    """A fourcounts command in a process of its own, which first calls `prepare`."""

    def __init__(self, folder, *arguments, prepare=None):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        command = [*arguments, "-p", str(folder.root)]
        self.process = CONTEXT.Process(target=_main, args=(command, self._log.name, prepare))
        self.process.start()

    def wait(self, status=0):
        """Returns all that it printed, on one line."""
        self.process.join(PATIENCE_SECONDS)
        self.process.kill()
        with self._log:
            output = " ".join(self._log.read().decode().split())
        assert self.process.exitcode == status, output
        assert "Traceback" not in output, output
        return output

    def kill_after(self, seconds):
        """Whether it was still running."""
        self.process.join(seconds)
        self.process.kill()
        self.process.join()
        self._log.close()
        return self.process.exitcode == -signal.SIGKILL


def _main(command, log, prepare):
    descriptor = os.open(log, os.O_WRONLY | os.O_APPEND)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(descriptor, stream.fileno())
    os.environ["COLUMNS"] = "1000"
    if prepare:
        prepare()
    main(command)


def die_at(event, text):
    """Sends this process SIGKILL at the first audit event of that name that mentions `text`."""

    def watch(name, arguments):
        if name == event and text in str(arguments):
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)


def labels(seed):
    chance = random.Random(seed)
    return "item_id,label\n" + "".join(f"{i},{chance.choice('ab')}\n" for i in range(30))


def tiny(root):
    """Two models and one reference version, not yet run."""
    folder = Folder(root)
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]\n")
    for name in ("references/v1", "predictions/first", "predictions/second"):
        folder.write(f"{name}.csv", labels(name))
    return folder


def tables(folder):
    """Every table and view, without timestamps, as sorted rows."""
    columns = folder.query(
        "SELECT table_name, list(column_name) AS names FROM duckdb_columns() "
        "WHERE database_name = 'w' AND schema_name = 'main' AND data_type != 'TIMESTAMP' GROUP BY 1"
    )
    query = " UNION ALL ".join(
        f"SELECT '{table['table_name']}' AS name, list(cells ORDER BY cells) AS content FROM "
        f"(SELECT row({', '.join(map(identifier, sorted(table['names'])))})::VARCHAR AS cells "
        f"FROM {table['table_name']})"
        for table in columns
    )
    return {row["name"]: row["content"] for row in folder.query(query)}


def stored_files(folder):
    """Dagster's databases aside."""
    found = (path.relative_to(folder.root) for path in folder.warehouse.parent.rglob("*"))
    return {path for path in found if Path("warehouse/dagster") not in path.parents}
