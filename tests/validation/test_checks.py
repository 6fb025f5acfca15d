"""One folder trips the checks, each in a reference version or a model of its own."""

import pytest

from fourcounts import InputError, score
from fourcounts.expectations.checks import SUITES
from fourcounts.scoring import engine, tuning
from harness.folders import Folder

RUBRIC = """
    version: 1
    labels: [a, b]
    abstain_below: 0.5
    unit: site
    slices: [area]
    weightings:
      traffic: {column: w}
      tiers: {by: tier, weights: {low: 1, high: 2}}
    costs: {cross_bucket: 1, abstained: 1, multiplier: size}
"""
SOUND = {"split": "dev", "unanswerable": "", "w": 1, "tier": "low", "size": 1, "area": "north"}


def table(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [rows[0], *(r.values() for r in rows)])


def items(numbers=range(20), without=None, **changes):
    rows = [
        {"item_id": f"i{i}", "label": "ab"[i % 2], "site": f"s{i}"}
        | SOUND
        | changes.get(f"i{i}", {})
        for i in numbers
    ]
    return table([{key: cell for key, cell in row.items() if key != without} for row in rows])


def answers(numbers=range(20), **changes):
    sure = {"confidence": 0.9, "score": 1}
    return table(
        [
            {"item_id": f"i{i}", "label": "ab"[i % 2]} | sure | changes.get(f"i{i}", {})
            for i in numbers
        ]
    )


CELLS = {
    "i0": {"item_id": ""},
    "i1": {"item_id": "i2"},
    "i3": {"label": "c"},
    "i4": {"unanswerable": "maybe"},
    "i5": {"split": "tset"},
    "i6": {"w": -1},
    "i7": {"w": "inf"},
    "i8": {"w": ""},
    "i9": {"tier": "mid"},
    "i10": {"size": "big"},
    "i11": {"site": ""},
    "i12": {"site": "s13", "split": "test"},
}
DRIFT = {"i0": {"label": ""}, "i1": {"split": "test"}, "i2": {"w": 1000}, "i3": {"w": 1 + 1e-14}}
FILES = {
    "references/v1/first.csv": items(),
    "references/v1/second.csv": items([20, 21]),
    "references/v2.csv": items([*range(20), 0, 1, 2], without="area", **DRIFT),
    "references/v3.csv": items(**CELLS),
    "references/v4.csv": items(without="size", **{f"i{i}": {"w": 0} for i in range(20)}),
    "references/v0.csv": items(
        **{f"i{i}": {"test_type": "INV" * (i == 1), "capability": "typos"} for i in range(20)}
    ),
    "references/v5.csv": items(i0={"label": "a|b"}, i1={"item_id": "I2", "area": "North"}),
    "annotations/v5.csv": "item_id,annotator,label\ni0,p,a\ni0,p,b\n",
    "predictions/lists.csv": "item_id,label\ni0,a|b\n",
    "predictions/near.csv": answers(i0={"label": "a|b"}, i1={"label": "B."}, i2={"item_id": "i02"}),
    "predictions/broken.parquet": "PAR1 cut short",
    "predictions/nameless.csv": "key,label\ni0,a\n",
    "predictions/summed.csv": "key,label\ni0,a\nTotal,1\n",
    "predictions/scores.csv": "item_id,score\ni0,3\n",
    "predictions/strangers.csv": answers([90, 91, 91]),
    "predictions/cells.csv": answers(
        i0={"item_id": ""},
        i1={"item_id": "i2"},
        i3={"confidence": 1.2},
        i4={"confidence": "high"},
        i5={"score": "inf"},
    ),
    "predictions/sloppy.csv": answers(
        [*range(1, 20), 5, 5, 99], i1={"label": "dunno"}, i2={"confidence": ""}
    ),
    "predictions/contrary.csv": answers(**{f"i{i}": {"label": "ba"[i % 2]} for i in range(20)}),
    "predictions/constant.csv": answers(**{f"i{i}": {"label": "a"} for i in range(20)}),
}

# By suite and check: the input, how many fail, and text that the examples hold.
TRIPPED = {
    ("files", "file_is_readable"): ("broken", 1, ["broken.parquet"]),
    ("files", "required_columns_exist"): ("nameless", 1, ["`item_id`", "key"]),
    ("files", "no_closing_totals"): ("summed", 1, ["Total (line 3)"]),
    ("files", "annotations_are_sound"): ("annotations/v5", 1, ["`i0` by `p`"]),
    ("references", "labels_are_single"): ("v5", 1, ["`a|b`"]),
    ("references", "ids_are_spelled_alike"): ("v5", 1, ["`I2` and `i2`"]),
    ("predictions", "labels_are_single"): ("lists", 1, ["`a|b`"]),
    ("predictions", "answers_name_one_label"): ("near", 1, ["`a|b`"]),
    ("predictions", "answers_are_spelled_as_labels"): ("near", 1, ['"b.": b']),
    ("scores", "ids_are_spelled_alike"): ("near on v1", 1, ["`i02` and `i2`"]),
    ("references", "rubric_columns_exist"): ("v4", 1, ["`size`"]),
    ("references", "ids_are_present"): ("v3", 1, ["line 2"]),
    ("references", "ids_never_conflict"): ("v3", 1, ["`i2` (line 3, line 4)"]),
    ("references", "labels_are_in_rubric"): ("v3", 1, ["i3 (line 5: `c`)"]),
    ("references", "flags_are_known"): ("v3", 1, ["i4", "maybe"]),
    ("references", "splits_are_known"): ("v3", 1, ["i5", "tset"]),
    ("references", "weights_are_valid"): ("v3", 3, ["i6", "i7", "i8"]),
    ("references", "groups_have_weights"): ("v3", 1, ["i9", "mid"]),
    ("references", "multipliers_are_valid"): ("v3", 1, ["i10", "big"]),
    ("references", "units_are_present"): ("v3", 1, ["i11"]),
    ("references", "no_unit_leaks_into_test"): ("v3", 1, ["`s13` (also in dev)"]),
    ("references", "test_cases_are_sound"): ("v0", 1, ["i1 (line 3: no case_id)"]),
    ("references", "no_duplicate_rows"): ("v2", 3, ["i0", "i1", "i2"]),
    ("references", "items_are_labelled"): ("v2", 1, ["i0"]),
    ("references", "slices_are_spelled_alike"): ("v5", 1, ["`North` and `north` in area"]),
    ("references", "slice_columns_exist"): ("v2", 1, ["area"]),
    ("references", "classes_have_support"): ("v2", 2, ["a in dev (9)", "b in dev (9)"]),
    ("references", "weights_are_even"): ("v2", 1, ["traffic in dev (18 items count as 1)"]),
    ("references", "test_split_is_stable"): ("v2", 1, ["i1 (dev to test)"]),
    ("references", "weights_are_stable"): ("v2", 1, ["i2"]),
    ("predictions", "ids_are_present"): ("cells", 1, ["line 2"]),
    ("predictions", "ids_never_conflict"): ("cells", 1, ["i2"]),
    ("predictions", "answers_can_be_derived"): ("scores", 1, ["scores.csv"]),
    ("predictions", "confidences_are_in_range"): ("cells", 2, ["i3", "1.2", "i4"]),
    ("predictions", "scores_are_finite"): ("cells", 1, ["i5"]),
    ("predictions", "model_matches_references"): ("strangers", 2, ["i90", "i0"]),
    ("predictions", "no_duplicate_rows"): ("sloppy", 2, ["i5"]),
    ("scores", "predictions_match_items"): ("sloppy on v1", 1, ["i99"]),
    ("scores", "batches_are_covered"): ("sloppy on v1", 1, ["second"]),
    ("scores", "no_missing_predictions"): ("sloppy on v1", 1, ["i0"]),
    ("scores", "no_invalid_predictions"): ("sloppy on v1", 1, ["dunno", "i1"]),
    ("scores", "answers_have_confidences"): ("sloppy on v1", 1, ["i2"]),
    ("scores", "beats_constant_baseline"): (
        "constant on v1",
        1,
        ["50.0% for always answering `a`"],
    ),
    ("scores", "costs_no_more_than_baseline"): ("contrary on v1", 1, ["always answering `a`"]),
}
# These need a second step, which follows the first run.
TRIPPED_LATER = {
    ("rubric", "rubric_matches_lock"): ("rubric.yaml", 1, ["costs.cross_bucket: 1 -> 2"]),
    ("references", "sealed_rows_are_unchanged"): ("v2", 1, ["i1 (label was `b`, is now `a`)"]),
}
CHECKS = {(suite, check.name): check for suite, checks in SUITES.items() for check in checks}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("faulty"))
    folder.write("rubric.yaml", RUBRIC)
    for path, text in FILES.items():
        folder.write(path, text)
    folder.said = " ".join(folder.cli("run", status=2).stderr.split())
    folder.failed = folder.query("FROM checks WHERE NOT passed")
    return folder


@pytest.fixture(scope="module")
def failed_later(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("later"))
    folder.write("rubric.yaml", RUBRIC)
    folder.write("references/v2.csv", items(i1={"split": "test"}))
    folder.cli("freeze")
    folder.write("references/v2.csv", items(i1={"split": "test", "label": "a"}))
    folder.cli("freeze", status=2)
    folder.edit("rubric.yaml", "cross_bucket: 1", "cross_bucket: 2")
    folder.cli("run", status=2)
    return folder.query("FROM checks WHERE NOT passed")


def assert_tripped(failed, key, source, n_failing, texts):
    (row,) = (row for row in failed if row["check_name"] == key[1] and source in row["input"])
    assert row["n_failing"] == n_failing
    assert row["severity"] == ("error" if CHECKS[key].blocking else "warning")
    for text in texts:
        assert text in str(row["examples"])
        assert text in row["message"]


def test_every_check_has_a_test():
    apart = ("outcomes_add_up", *tuning.CHECKS)  # the latter in scoring/test_tuning.py
    nightly = {("references", "batch_mix_is_stable"), ("arrivals", "predictions_keep_arriving")}
    tested = {*TRIPPED, *TRIPPED_LATER, *nightly}  # the last in build/test_batches.py
    tested.add(("references", "slices_are_bounded"))  # in test_sources.py
    # in ingest/readers/tools/test_figures.py
    tested |= {("references", "references_pass_review"), ("files", "annotations_pass_review")}
    columns = ("label_is_not_the_reference", "confidence_is_in_the_answer")  # test_column_checks.py
    tested |= {("predictions", name) for name in (*columns, "score_is_not_a_confidence")}
    of_draws = ("sheets_match_the_references", "draws_fit_their_pools", "earlier_draws_still_fit")
    of_draws += ("draws_cover_their_pools", "drawn_items_are_labelled")
    of_draws += ("drawn_labels_are_kept", "labels_reach_the_weight")  # in tests/pool
    tested |= {("references", name) for name in of_draws}
    tested |= {("rubric", "draws_are_recorded"), ("labels", "labels_look_random")}
    tested |= {("scores", "drawn_items_are_answered_like_the_rest")}
    tested |= {key for key in CHECKS if key[0] == "habits"}  # in tests/loop
    shapes = ("labels_are_not_buckets", "labels_are_decided", "lists_hold_labels")
    shapes += ("probabilities_are_complete",)
    tested |= {key for key in CHECKS if key[1] in shapes}  # in test_label_shapes.py
    assert CHECKS.keys() == tested | {("scores", name) for name in apart}


@pytest.mark.parametrize("key", TRIPPED, ids="-".join)
def test_a_check_gives_its_count_and_examples(faulty, key):
    assert_tripped(faulty.failed, key, *TRIPPED[key])


@pytest.mark.parametrize("key", TRIPPED_LATER, ids="-".join)
def test_a_check_of_the_lock_gives_its_count_and_examples(failed_later, key):
    assert_tripped(failed_later, key, *TRIPPED_LATER[key])


def test_weights_that_are_all_zero_are_refused(faulty):
    key = ("references", "weights_are_valid")
    assert_tripped(faulty.failed, key, "v4", 1, ["every weight of traffic in dev is 0"])


def test_one_run_reports_every_refusal(faulty):
    errors = [row["message"] for row in faulty.failed if row["severity"] == "error"]
    assert len(errors) >= sum(CHECKS[key].blocking for key in TRIPPED)
    assert [message for message in errors if " ".join(message.split()) not in faulty.said] == []


def test_the_rest_is_scored_with_duplicates_counted_once(faulty):
    cards = faulty.query(
        "SELECT model_version, reference_version, n_items, n_correct FROM scorecard ORDER BY ALL"
    )
    assert [tuple(card.values()) for card in cards] == [
        ("constant", "v1", 20, 10),
        ("constant", "v2", 18, 9),
        ("contrary", "v1", 20, 0),
        ("contrary", "v2", 18, 0),
        ("near", "v1", 20, 17),
        ("near", "v2", 18, 17),
        ("sloppy", "v1", 20, 18),
        ("sloppy", "v2", 18, 18),
    ]


@pytest.fixture
def clean(folder):
    rounded = answers(i0={"confidence": 1.00001}, i1={"confidence": -0.00001})
    files = {"v1.csv": items(), "m.csv": rounded, "rubric.yaml": RUBRIC}
    return [folder.write(name, text) for name, text in files.items()]


def test_clean_data_trips_nothing_and_rounding_is_forgiven(clean):
    checks = score(*clean).checks
    idle = {*tuning.CHECKS, "annotations_are_sound", "annotations_pass_review"}
    idle |= {name for suite, name in CHECKS if suite in ("arrivals", "labels", "habits")}
    assert set(checks["check_name"]) == {name for _, name in CHECKS} - idle
    assert checks["passed"].all()


def test_outcomes_that_do_not_add_up_are_refused(clean, monkeypatch):
    compute = engine.compute

    def lose_an_item(store, jobs):
        compute(store, jobs)
        card = store.graph.relation("pair_scorecard")
        store.con.execute(f"UPDATE {card} SET n_correct = n_correct - 1")

    monkeypatch.setattr(engine, "compute", lose_an_item)
    with pytest.raises(InputError, match=r"1 split whose .* dev \(19 outcomes, 20 items\)"):
        score(*clean)


def test_an_item_counts_once_however_many_weightings_trip_over_it(folder):
    references = folder.write("v1.csv", "item_id,label,kind\n1,a,x\n2,b,y\n")
    model = folder.write("m.csv", "item_id,label\n1,a\n2,b\n")
    by = {"by": "kind", "weights": {"x": 1}}
    rubric = {"version": 1, "labels": ["a", "b"]}
    with pytest.raises(InputError, match="1 item in a group with no declared weight"):
        score(references, model, rubric | {"weightings": {"one": by, "two": by}})
