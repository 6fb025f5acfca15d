import subprocess
import sys

import duckdb
import pytest

from tests.ingest.readers.support import read, refusal, write

ITEMS = "CREATE TABLE items AS SELECT 'a' AS item_id, 'x' AS label"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("database")
    outside = write(folder, "secret\nvalue\n")
    with duckdb.connect(folder / "m.duckdb") as con:
        con.execute(f"""
            {ITEMS};
            CREATE SCHEMA "O'x";
            CREATE TABLE "O'x".typed AS SELECT
                12345678901234567890123::HUGEINT AS a, 'nan'::DOUBLE AS b, 'u'::ENUM('u') AS c,
                {{'k': [1]}} AS d, '2024-02-01 10:00:00+01'::TIMESTAMPTZ AS e;
            CREATE VIEW inside AS SELECT upper(label) AS shout FROM m.main.items;
            CREATE VIEW outside AS FROM read_csv('{outside}');
        """)
    return folder / "m.duckdb"


def test_a_table_is_chosen_by_its_columns_or_by_name(path):
    before = path.read_bytes()
    assert read(path) == (["item_id", "label"], [(1, "a", "x")])
    assert read(path, table="inside")[1] == [(1, "X")]
    assert read(path, table="O'x.typed")[1] == [
        (1, "12345678901234567890123", None, "u", '{"k":[1]}', "2024-02-01 09:00:00.000000Z")
    ]
    assert "Did you mean `items`?" in refusal(path, table="item")
    assert path.read_bytes() == before


def test_a_view_cannot_read_another_file(path):
    assert "reads from outside this file" in refusal(path, table="outside")


def test_a_file_is_read_while_this_process_has_it_open(tmp_path):
    with duckdb.connect(tmp_path / "m.duckdb") as owner:
        owner.execute(ITEMS)
        assert read(tmp_path / "m.duckdb")[1] == [(1, "a", "x")]


def test_a_file_is_read_while_another_process_has_it_open(tmp_path):
    script = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); c.sql(sys.argv[2]); input('!')"
    command = [sys.executable, "-c", script, tmp_path / "m.duckdb", ITEMS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        assert owner.stdout.read(1) == b"!"
        assert read(tmp_path / "m.duckdb")[1] == [(1, "a", "x")]
        owner.communicate(b"\n")


def test_sqlite_is_named(tmp_path):
    assert "an SQLite file" in refusal(write(tmp_path, "SQLite format 3\0", "m.db"))
