import duckdb
import pytest

from harness.processes import Command, tables

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("read_only", [True, False])
def test_four_runs_at_once_beside_an_analyst(backfill, read_only):
    folder = backfill.copy(f"analyst-{read_only}")
    with duckdb.connect(folder.warehouse, read_only=read_only) as analyst:
        runs = [Command(folder, "run") for _ in range(4)]
        outputs = [run.wait() for run in runs]
        assert sum("Scored and published 2 pairs" in output for output in outputs) == 1
        assert analyst.execute("SELECT count(*) FROM outcomes").fetchall() == [(60,)]
    assert tables(folder) == backfill.new


def test_reading_commands_show_the_published_figures_while_an_analyst_writes(backfill, tmp_path):
    folder = backfill.finished.copy(tmp_path / "eval")
    query = "SELECT count(*) AS n FROM scorecard"
    assert folder.json("query", query) == [{"n": 4}]
    with duckdb.connect(folder.warehouse) as analyst:
        for change in ("DELETE FROM scorecard", "CHECKPOINT"):
            analyst.execute(change)
            assert Command(folder, "query", query, "--format", "csv").wait() == "n 4"
        assert "second" in Command(folder, "show").wait()
