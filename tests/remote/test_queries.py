"""Sources in PostgreSQL."""

import pytest

from fourcounts.base.project import Project
from fourcounts.ingest import fetching
from fourcounts.ingest.discovery import discover
from tests import servers
from tests.remote.support import cards, configure, files_with, said
from tests.support import free_port

pytestmark = pytest.mark.slow

ROWS = """
    INSERT INTO judged
    SELECT i, DATE '2026-01-01' + i / 10, 'cat', CASE i % 5 WHEN 0 THEN 'dog' ELSE 'cat' END,
        json_build_object('label', 'cat')
    FROM generate_series({}, {}) i
"""


@pytest.fixture
def judged(database):
    database.sql("CREATE TABLE judged (item_id int, day date, label text, guess text, reply jsonb)")
    database.sql(ROWS.format(0, 19))
    return database


def test_rows_in_any_order_make_no_revision_and_a_day_is_a_batch(folder, judged):
    source = {
        "database": judged.url,
        "query": "SELECT * FROM judged WHERE label LIKE '%' AND ':x' <> '' ORDER BY random();",
        "batch": "Day",
    }
    models = {"m": {"label": "guess"}, "json": {"label": "reply.label"}}
    configure(
        folder,
        references={"v1": source},
        predictions={name: source | {"columns": columns} for name, columns in models.items()},
    )
    folder.cli("run")
    assert cards(folder) == {"m": (1, 20, 0.8, "current"), "json": (1, 20, 1.0, "current")}
    assert "Nothing new to score" in said(folder.cli("run"))
    assert not fetching.news(Project(folder.root))
    judged.sql(ROWS.format(20, 29))
    assert fetching.news(Project(folder.root))
    folder.cli("run")
    assert cards(folder)["m"] == (1, 30, 0.8, "current")
    assert folder.json("show", "m", "--since", "2026-01-03")[0]["n_items"] == 10
    judged.sql("UPDATE judged SET guess = 'cat' WHERE day = '2026-01-01'")
    folder.cli("run")
    assert cards(folder) == {"m": (2, 30, 0.866667, "current"), "json": (1, 30, 1.0, "current")}
    judged.sql("DELETE FROM judged")
    assert "its query gives no rows" in said(folder.cli("run", status=2))
    assert {card[3] for card in cards(folder).values()} == {"stale"}
    assert not files_with(folder, servers.PASSWORD, "w0rd")


@pytest.mark.parametrize("driver", ["+pg8000", "+psycopg2"])
def test_queries_cannot_write_or_hang_and_faults_hold_no_secret(
    folder, judged, driver, monkeypatch, caplog
):
    url = judged.url.replace("+pg8000", driver)

    def problem(query="SELECT * FROM judged", **entry):
        configure(folder, predictions={"m": {"database": url, "query": query} | entry})
        fetching.fetch(Project(folder.root))
        return discover(Project(folder.root))[0].problem

    judged.sql("CREATE FUNCTION wipe() RETURNS int AS 'DELETE FROM judged; SELECT 1' LANGUAGE sql")
    assert problem() is None
    assert "read-only transaction" in problem("SELECT wipe()")
    assert problem("DELETE FROM judged RETURNING *")
    assert problem("SELECT 1; COMMIT; DELETE FROM judged")
    assert judged.sql("SELECT count(*) FROM judged") == [(20,)]
    assert "did not answer within 0.5 s" in problem("SELECT pg_sleep(60)", timeout=0.5)
    assert "`label` twice" in problem("SELECT label, label FROM judged")
    assert "Did you mean `day`" in problem(batch="days")
    assert "`day` is empty" in problem("SELECT 1 AS item_id, NULL AS day", batch="day")
    assert "cannot be reached" in problem(database=url.replace(str(judged.port), str(free_port())))

    monkeypatch.setenv("TENANT", "Hush-Money")
    for query in ("SELECT ${TENANT}", "SELECT '${TENANT}'::int"):
        found = problem(query)
        assert "${TENANT}" in found
        assert "hush" not in found.lower()
    assert "hush" not in caplog.text.lower()
    typed = url.replace("${DB_PASSWORD}", "typed0in")
    monkeypatch.setenv("WHOLE_URL", typed)
    for database in (typed, "${WHOLE_URL}"):
        found = problem(database=database)
        assert "access was refused" in found
        assert "typed0in" not in found
        assert not files_with(folder, "typed0in")
    monkeypatch.setenv("PGPASSWORD", servers.PASSWORD)
    bare = url.replace(":${DB_PASSWORD}", "")
    assert problem(database=f"{bare}?sslmode=disable") is None
    assert "SSL" in problem(database=f"{bare}?sslmode=require")
