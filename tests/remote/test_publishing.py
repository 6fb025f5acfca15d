"""Publishing to PostgreSQL, S3, a folder and SQLite."""

import contextlib
import io
import json
import shutil
import signal
import sqlite3
import sys

import duckdb
import pyarrow.parquet as pq
import pytest

from fourcounts.publishing.database import LEDGER
from fourcounts.warehouse import catalog
from tests import servers
from tests.remote.support import cards, configure, files_with, night, said
from tests.support import alike, started, wait_for

slow = pytest.mark.slow
RESULTS = {name for name, table in catalog.tables().items() if not table.is_item_level}
ODD = 'it\'s 100% \\u0000 \\ :name \x00 "é"'


def small(folder, *targets):
    configure(folder, publish=targets)
    folder.write("references/v1.csv", night(0))
    folder.write("predictions/m.csv", night(0, n_wrong=1))
    return folder


def rows_of(database, table):
    with database.engine.connect() as connection:
        found = connection.exec_driver_sql(f"SELECT * FROM {table}".replace("%", "%%"))
        return [dict(row) for row in found.mappings()]


@slow
@pytest.mark.parametrize("driver", ["+pg8000", "+psycopg2"])
def test_postgres_gets_every_row_and_comment_and_keeps_what_is_not_ours(folder, database, driver):
    target = {"database": database.url.replace("+pg8000", driver), "schema": "My 5%:a"}
    small(folder, target | {"include": ["outcomes", "predictions"]})
    schema = '"My 5%:a"'
    database.sql(f"CREATE SCHEMA {schema}; CREATE TABLE {schema}.models AS SELECT 1 AS mine")
    assert "it already has models" in said(folder.cli("run", status=2))
    assert cards(folder) == {"m": (1, 10, 0.9, "current")}
    database.sql(f"ALTER TABLE {schema}.models RENAME TO mine")
    folder.cli("run")
    database.sql(f"CREATE VIEW board AS SELECT model_version FROM {schema}.scorecard")

    long = "n%" + "é" * 40
    frame = duckdb.sql(
        "SELECT '0-' || range AS item_id, 0.25 AS p_cat, 0.75 AS p_dog FROM range(10)"
    )
    frame = frame.to_arrow_table().append_column(long, [[ODD] * 10])
    pq.write_table(frame, folder.root / "predictions" / "n.parquet")
    folder.cli("run")
    assert sorted(database.sql("SELECT * FROM board")) == [("m",), ("n",)]
    assert database.sql(f"SELECT * FROM {schema}.mine") == [(1,)]
    for name in (*RESULTS, "outcomes"):
        assert alike(rows_of(database, f"{schema}.{name}")) == alike(folder.query(f"FROM {name}"))
    row = next(r for r in rows_of(database, f"{schema}.predictions") if r["model_version"] == "n")
    assert row["probabilities"] == {"cat": 0.25, "dog": 0.75}
    assert ODD.replace("\x00", "\ufffd") in row.values()
    about = f"'{schema}.scorecard'::regclass"
    scorecard = catalog.tables()["scorecard"]
    assert database.sql(f"SELECT obj_description({about}), col_description({about}, 1)") == [
        (scorecard.about, scorecard.columns[0].about)
    ]

    before = rows_of(database, f"{schema}.{LEDGER.name}")
    folder.cli("run")
    assert rows_of(database, f"{schema}.{LEDGER.name}") == before
    database.sql(f"DROP TABLE {schema}.metrics")
    folder.cli("run")
    assert rows_of(database, f"{schema}.metrics")
    configure(folder, publish=[target]).cli("run")
    assert rows_of(database, f"{schema}.outcomes") == []
    assert not files_with(folder, "w0rd")


@slow
def test_a_reader_never_sees_half_a_publication_even_of_a_killed_run(folder, database, tmp_path):
    def seen():
        tables = ("class_counts", "metrics", "scorecard", "models")
        counts = (f"(SELECT count(DISTINCT model_version) FROM fourcounts.{t})" for t in tables)
        return set(database.sql(f"SELECT {', '.join(counts)}")[0])

    small(folder, {"database": database.url}).cli("run")
    # The run is held while it writes `models`: after some of the tables, and before others.
    database.sql(
        "CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS "
        "'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NULL; END';"
        "CREATE TRIGGER hold AFTER INSERT ON fourcounts.models EXECUTE FUNCTION hold()"
    )
    folder.write("predictions/n.csv", night(0))
    command = [sys.executable, "-m", "fourcounts", "run", "-p", folder.root]
    waiting = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    with database.engine.connect() as holder, started(command, tmp_path / "log") as run:
        holder.exec_driver_sql("SELECT pg_advisory_xact_lock(7)")

        def is_held():
            assert seen() == {1}
            assert run.poll() is None, (tmp_path / "log").read_text("utf-8")
            return database.sql(waiting)

        wait_for(is_held, pause=0.1)
        assert seen() == {1}
        run.send_signal(signal.SIGKILL)
        run.wait()
    assert seen() == {1}
    assert set(cards(folder)) == {"m", "n"}
    folder.cli("run")
    assert seen() == {2}
    assert database.sql("SELECT count(*) FROM fourcounts.models") == [(2,)]


@slow
def test_a_bucket_gets_its_marker_last_and_a_failure_is_tried_again(folder, bucket, hook):
    def published():
        marker = json.loads(bucket.get("out/latest.json"))
        table = pq.read_table(io.BytesIO(bucket.get(f"out/{marker['tables']['models']['path']}")))
        return table["model_version"].to_pylist()

    small(folder, {"path": f"{bucket.url}/out"}).cli("run")
    assert json.loads(bucket.get("out/latest.json"))["tables"].keys() == RESULTS
    bucket.server.before = lambda r: "scorecard" in r.path and (403, "AccessDenied")
    folder.write("predictions/n.csv", night(0))
    assert "Nothing was published to s3://" in said(folder.cli("run", status=2))
    assert (published(), set(cards(folder))) == (["m"], {"m", "n"})
    assert "Nothing was published" in hook.posts[-1]["text"]
    bucket.server.before = None
    folder.cli("run")
    assert published() == ["m", "n"]
    found = bucket.server.client.list_objects_v2(Bucket=bucket.name, Prefix="out/", Delimiter="/")
    assert len(found["CommonPrefixes"]) == 2  # the half-written one is gone
    assert not files_with(folder, servers.KEY, servers.SECRET)


def test_a_folder_and_sqlite_and_targets_that_are_refused(folder):
    bad = [{"path": "predictions/out"}, {"path": "x", "include": ["outcome"]}]
    small(folder, *bad, {"path": "out"}, {"database": "sqlite:///out.db", "include": ["failures"]})
    text = said(folder.cli("run", status=2))
    assert "among the evaluation's own files" in text
    assert "Did you mean `outcomes`?" in text
    marker = json.loads((folder.root / "out" / "latest.json").read_bytes())
    table = pq.read_table(folder.root / "out" / marker["tables"]["metrics"]["path"])
    assert alike(table.to_pylist()) == alike(folder.query("FROM metrics"))
    with sqlite3.connect(folder.root / "out.db") as con:
        assert con.execute("SELECT item_id FROM failures").fetchall() == [("0-0",)]
        assert con.execute("SELECT weightings FROM rubric").fetchall() == [('["none"]',)]
    con.close()

    shutil.rmtree(folder.root / "out")
    folder.cli("promote", "m")  # only a run calls a target
    assert not (folder.root / "out").exists()


def test_a_target_refuses_another_evaluation(folder):
    small(folder, {"path": "out"}, {"database": "sqlite:///out.db"})
    folder.edit("rubric.yaml", "version", "name: pets\nversion")
    folder.cli("run")
    folder.edit("rubric.yaml", "name: pets", "name: vets")
    assert said(folder.cli("run", status=2)).count("it holds the evaluation `pets`") == 2
    (folder.root / "out" / "latest.json").unlink()
    with contextlib.closing(sqlite3.connect(folder.root / "out.db", isolation_level=None)) as con:
        con.execute("UPDATE fourcounts_publication SET evaluation = NULL")
    folder.cli("run")
