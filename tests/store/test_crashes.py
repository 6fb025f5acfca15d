import functools
import random
import signal

import dagster as dg
import pytest

from fourcounts.base.project import Project
from fourcounts.pipelines.instance import open_instance
from fourcounts.store.store import locked
from harness.kills import run_statuses
from harness.processes import Command, die_at, stored_files, tables, tiny

pytestmark = pytest.mark.slow


def killed(folder, event, text):
    Command(folder, "run", prepare=functools.partial(die_at, event, text)).wait(-signal.SIGKILL)


def test_kills_at_random_points_do_no_harm(backfill):
    folder, chance = backfill.copy("random"), random.Random(1)
    for _ in range(3):
        Command(folder, "run").kill_after(chance.uniform(0.1, 0.5) * backfill.seconds)
        assert tables(folder) in (backfill.old, backfill.new)
    backfill.recover(folder)


def test_kills_on_both_sides_of_the_swap_leave_no_litter_and_no_started_run(backfill):
    folder = backfill.copy("swap")
    killed(folder, "os.rename", "warehouse.duckdb")
    assert tables(folder) == backfill.old
    killed(folder, "os.rename", "manifest.backup.json")
    assert run_statuses(folder).count("STARTED") == 1
    folder.write("warehouse/store/spill/block.tmp", "spilled")
    folder.write("warehouse/store/objects/0.metrics.parquet", "never committed")
    assert backfill.recover(folder) == "after publishing"
    assert run_statuses(folder).count("CANCELED") == 2


def test_a_run_with_nothing_to_do_clears_litter(backfill):
    folder = backfill.finished
    before = stored_files(folder)
    for name in (".tmp-1", "store/.tmp-2", "store/spill/3", "store/objects/4.metrics.parquet"):
        folder.write(f"warehouse/{name}", "litter")
    assert "Starting Dagster" not in Command(folder, "run").wait()
    assert stored_files(folder) == before


def test_a_half_created_instance_is_made_again_and_others_runs_are_left_alone(backfill, tmp_path):
    folder = tiny(tmp_path / "eval")
    killed(folder, "sqlite3.connect", "events")
    with open_instance(Project.at(folder.root)) as instance:
        instance.add_run(dg.DagsterRun(job_name="theirs", status=dg.DagsterRunStatus.STARTED))
    Command(folder, "run").wait()
    assert tables(folder) == backfill.old
    assert run_statuses(folder).count("STARTED") == 1


def test_an_error_in_an_asset_that_is_no_storage_fault_passes_through(tmp_path):
    @dg.asset
    def broken():
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError), locked(Project(tmp_path)):
        dg.materialize([broken])
