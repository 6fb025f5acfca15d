"""The ways and settings that large data calls for change no figure."""

import polars as pl
import pytest

import fourcounts
from fourcounts.base.database import connect
from fourcounts.base.project import Project
from fourcounts.ingest.readers import limits
from fourcounts.scoring import engine
from fourcounts.store.store import writing
from tests.scoring import generate, results


def test_a_pass_for_each_slice_gives_the_textbooks_figures(monkeypatch):
    monkeypatch.setattr(engine, "ROWS_IN_A_PASS", 0)
    actual = results.package_metrics(generate.evaluation("full", 1))
    expected = results.expected_metrics("full", 1)
    results.assert_rows(actual, expected, ["value", "std_error", "ci_low", "ci_high"], 1e-6)


def test_a_parquet_file_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "padded.parquet"
    texts = [f"{i}{' ' * 100_000}" for i in range(20)]
    pl.DataFrame({"item_id": texts, "label": "a"}).write_parquet(path, statistics=False)
    monkeypatch.setattr(limits, "EXPANSION_FREE_BYTES", 1000)
    with pytest.raises(fourcounts.InputError, match="it unpacks to over"):
        fourcounts.score(path, path)


def test_a_model_matches_by_its_last_row_alone():
    references = pl.DataFrame({"item_id": ["a", "b"], "label": ["x", "y"]})
    predictions = pl.DataFrame({"item_id": [*map(str, range(1500)), "b"], "label": "y"})
    (card,) = fourcounts.score(references, predictions).scorecard.to_dicts()
    assert (card["n_correct"], card["n_missing"], card["n_unmatched"]) == (1, 1, 1500)


def test_memory_threads_and_the_spill_folder_are_settings(folder, tmp_path, monkeypatch):
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]\n")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    for name, value in {"MEMORY_LIMIT": "64MiB", "THREADS": 1, "SPILL_FOLDER": scratch}.items():
        monkeypatch.setenv(f"FOURCOUNTS_{name}", str(value))
    with writing(Project.at(folder.root)) as store:
        assert store.con.execute("SELECT current_setting('threads')").fetchall() == [(1,)]
        store.con.execute("CREATE TEMP TABLE big AS SELECT hash(range) FROM range(12_000_000)")
        assert list(scratch.glob("*/*"))
    assert not list(scratch.glob("*/*"))
    with connect() as con:  # as for `score`, and the commands that read
        con.execute("CREATE TEMP TABLE big AS SELECT hash(range) FROM range(12_000_000)")
        assert list(scratch.glob("*/*/*"))


@pytest.mark.parametrize("setting", ["MEMORY_LIMIT=lots", "THREADS=0", "THREADS=1'; SELECT '"])
def test_a_bad_setting_is_named(setting, monkeypatch):
    name, value = f"FOURCOUNTS_{setting}".split("=")
    monkeypatch.setenv(name, value)
    with pytest.raises(fourcounts.InputError, match=name):
        connect()
