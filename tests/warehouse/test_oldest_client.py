"""The oldest DuckDB that the manual promises, which `make test-slow` installs beside the newest."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from fourcounts.warehouse import catalog
from tests.generated_docs import DOCS
from tests.support import alike, pets

OLDEST = Path(sys.prefix, "oldest-duckdb")
READ = """
import duckdb, pickle, sys
con = duckdb.connect(sys.argv[1], True, {"autoinstall_known_extensions": False})
tables = {}
for (name,) in con.execute("SHOW TABLES").fetchall():
    result = con.execute(f"FROM {name}")
    names = [column[0] for column in result.description]
    tables[name] = [dict(zip(names, row)) for row in result.fetchall()]
pickle.dump((duckdb.__version__, tables), sys.stdout.buffer)
"""

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (OLDEST / "duckdb").is_dir(), reason="`make test-slow` installs that DuckDB"
    ),
]


@pytest.mark.parametrize("name", ["housing", "defects", "sets"])
def test_it_reads_every_row_of_the_warehouse_and_of_a_standalone_file(name, example, folder):
    """Which tables an older client fails on depends on their rows, so the folders differ."""
    standalone = folder.root.parent / "standalone.duckdb"
    if name in ("housing", "defects"):
        folder = example(name)
    else:
        pets(folder, old="ccdc").edit("rubric.yaml", "labels", "multi_label: true\nlabels")
        folder.cli("run")
    folder.cli("export", "--standalone", "--output", standalone)
    expected = {table: alike(folder.query(f"FROM {table}")) for table in catalog.tables()}
    for path in (folder.warehouse, standalone):
        variables = os.environ | {"PYTHONPATH": str(OLDEST)}
        done = subprocess.run(
            [sys.executable, "-c", READ, path], env=variables, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        version, tables = pickle.loads(done.stdout)
        assert tables.keys() == expected.keys()
        for table, rows in tables.items():
            assert alike(rows) == expected[table], table
    assert f"DuckDB {version} or later" in (DOCS / "warehouse.md").read_text("utf-8")
