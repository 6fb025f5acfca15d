"""The warehouse's public shape."""

import pytest

from fourcounts import score
from fourcounts.build.stages import STAGES
from fourcounts.studies.registry import STUDIES
from fourcounts.warehouse import catalog
from tests.support import alike, pets

K = "model_version reference_version rubric_version split"
CELL = f"{K} weighting slice slice_value"
COUNTS = """n_correct n_within_bucket n_cross_bucket n_abstained n_correct_abstention
    n_confident_guess n_invalid n_missing"""
FIGURES = """strict_accuracy bucketed_accuracy cross_bucket_rate confident_guess_rate macro_f1
    expected_cost precision recall false_positive_rate"""
SCORECARD = f"""{K} revision weighting frozen earlier_freezes test_looks status n_items n_units
    n_unlabelled n_unmatched {COUNTS} tp fp fn tn weighted_tp weighted_fp weighted_fn weighted_tn
    baseline_accuracy {" ".join(f"{name} {name}_low {name}_high" for name in FIGURES.split())}"""
ITEM = f"""{K} item_id reference predicted outcome cost unit weight raw_prediction score confidence
    ref_county"""
PROMISED = {
    "scorecard": SCORECARD,
    "metrics": f"""{CELL} metric class value std_error ci_low ci_high n_items n_units effective_n
        note frozen status""",
    "confusion": f"{CELL} reference predicted n_items weight",
    "class_counts": f"{CELL} level class tp fp fn tn support",
    "unit_scores": f"{K} unit n_items {COUNTS} strict_accuracy bucketed_accuracy cost",
    "predictions": "model_version item_id label score confidence",
    "reference_items": "reference_version item_id label split",
    "outcomes": ITEM,
    "failures": f"{ITEM} rank",
    "checks": "input check_name severity passed n_failing examples message",
    "models": "model_version first_seen_at is_promoted",
    "reference_versions": "reference_version ordinal is_latest",
    "rankings": f"{K} weighting metric rank differs_from_leader",
    "comparisons": f"{K} baseline_version metric class difference ci_low ci_high verdict",
    "thresholds": "model_version reference_version threshold objective",
    "threshold_curve": "model_version reference_version threshold precision recall",
    "gate_results": "model_version reference_version metric verdict",
    "history": f"{SCORECARD} scored_at rubric_sha256 references_sha256 predictions_sha256",
}
NOT_IN_HOUSING = ("thresholds", "threshold_curve", "gate_results")  # see tests/deciding
NOT_IN_HOUSING += ("label_thresholds",)  # see tests/scoring
NOT_IN_HOUSING += ("pools",)  # see tests/pool
NOT_IN_HOUSING += ("label_edits",)  # see tests/loop
NOT_IN_HOUSING += ("items_to_predict", "deleted_files")  # see tests/build
NOT_IN_HOUSING += tuple(t for study in STUDIES for t in study.tables)  # see tests/studies and irt
PUBLIC = "database_name = 'w' AND schema_name = 'main'"


@pytest.fixture(scope="module")
def housing(example):
    return example("housing")


def test_every_promised_column_exists(housing):
    found = housing.query(f"SELECT table_name, column_name FROM duckdb_columns() WHERE {PUBLIC}")
    promised = {(table, column) for table, names in PROMISED.items() for column in names.split()}
    assert promised - {tuple(row.values()) for row in found} == set()


def test_every_table_of_a_stage_is_described():
    """One that is not would be made and stored, but never published."""
    assert not {table for stage in STAGES for table in stage.tables} - catalog.tables().keys()


def test_every_table_and_column_has_a_comment(housing):
    tables = housing.query(f"""
        SELECT table_name AS name, comment FROM duckdb_tables() WHERE {PUBLIC}
        UNION ALL SELECT view_name, comment FROM duckdb_views() WHERE {PUBLIC}
    """)
    assert {table["name"] for table in tables if table["comment"]} == set(catalog.tables())
    assert len(tables) == len(catalog.tables())
    assert not housing.query(f"""
        SELECT table_name, column_name FROM duckdb_columns()
        WHERE {PUBLIC} AND coalesce(comment, '') = ''
    """)


@pytest.mark.parametrize("table", catalog.tables().values(), ids=lambda table: table.name)
def test_a_table_holds_to_its_grain(housing, table):
    keys = [f'"{column}"' for column in table.grain]
    (found,) = housing.query(f"""
        SELECT
            count(*) AS n_rows,
            count(DISTINCT row({", ".join(keys)})) AS n_keys,
            count(*) FILTER ({" OR ".join(f"{key} IS NULL" for key in keys)}) AS n_null
        FROM {table.name}
    """)
    assert found["n_rows"] == found["n_keys"]
    assert found["n_rows"] > 0 or table.name in NOT_IN_HOUSING
    assert found["n_null"] == 0


def test_the_latest_tables_need_no_filter(housing):
    counted = """
        SELECT model_version, reference, predicted, count(*) AS n_items, sum(weight) AS weight
        FROM outcomes WHERE reference_version = 'v2' AND split = 'test' GROUP BY ALL
    """
    cells = "SELECT model_version, reference, predicted, n_items, weight FROM latest_confusion"
    assert alike(housing.query(cells)) == alike(housing.query(counted))
    board = {row["model_version"]: row for row in housing.query("FROM latest_leaderboard")}
    shown = housing.json("show")
    assert len(shown) == len(board)
    for row in shown:
        own = board[row["model_version"]]
        assert {k: own[k] for k in row if k in own} == {k: row[k] for k in row if k in own}
        assert (own["value"], own["ci_low"]) == (row["expected_cost"], row["expected_cost_low"])


def test_views_follow_a_moved_folder_and_a_damaged_file_is_rebuilt(housing, tmp_path):
    statement = "SELECT count(*) AS n FROM outcomes"
    moved = housing.copy(tmp_path / "moved")
    assert moved.json("query", statement) == housing.query(statement)
    views = moved.query("SELECT sql FROM duckdb_views() WHERE view_name = 'outcomes'")
    assert [str(moved.root) in view["sql"] for view in views] == [True, True]  # one is internal
    moved.warehouse.write_bytes(b"not a database")
    assert moved.json("query", statement) == housing.query(statement)


def test_a_warehouse_is_the_same_whether_or_not_its_blank_was_cached(folder, empty_cache):
    columns = f"SELECT column_name, data_type, comment FROM duckdb_columns() WHERE {PUBLIC}"
    pets(folder, old="ccdc").cli("run")
    first = folder.query(columns)
    assert len(list(empty_cache.glob("warehouse-*"))) == 1
    pets(folder, new="ccdd").cli("run")
    assert folder.query(columns) == first
    assert len(folder.query("FROM scorecard")) == 2


def test_scores_make_a_table_when_it_is_read_and_after_those_that_it_reads(folder):
    pets(folder, old="ccdc")
    files = folder.root / "references/v1.csv", folder.root / "predictions/old.csv"
    forwards, backwards = score(*files), score(*files)
    made = "SHOW TABLES FROM warehouse.main"
    assert forwards.failures["item_id"].to_list() == ["3"]
    assert set(forwards._con.execute(made).fetchall()) == {("failures",), ("outcomes",)}
    for name in reversed(catalog.tables()):
        getattr(backwards, name)
    for name in catalog.tables():
        one, other = (getattr(s, name).rows(named=True) for s in (forwards, backwards))
        times = ("first_seen_at", "scored_at")
        assert alike(one, times) == alike(other, times)
