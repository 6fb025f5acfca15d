"""Ways in which the labels of a draw can stop standing for their pool. None may earn a pass."""

import re

import numpy as np
import polars as pl
import pytest

from harness.folders import Folder

N = 1200
_RNG = np.random.default_rng(1)
_IS_BAD = _RNG.random(N) < 0.25
_IS_FLAGGED = np.where(_IS_BAD, _RNG.random(N) < 0.6, _RNG.random(N) < 0.03)
POOL = pl.DataFrame(
    {
        "item_id": [f"i{i:04}" for i in range(N)],
        "truth": np.where(_IS_BAD, "bad", "ok"),
        "judge": np.where(_IS_FLAGGED, "bad", "ok"),
        "batch": np.where(np.arange(N) < N / 2, "d1", "d2"),
    }
)
RUBRIC = "labels: [ok, bad]\npositive: bad\nslices: [lang]\n"
EASY = "gates: [{metric: strict_accuracy, min: 0.5}, {metric: share, max: 0.9}]"


def write_pool(folder, frame=POOL, lang="en", w=1):
    columns = {"label": None, "lang": lang, "w": w}
    columns = {k: v if isinstance(v, pl.Expr) else pl.lit(v) for k, v in columns.items()}
    for (batch,), rows in frame.group_by("batch"):
        folder.write(f"references/v1/{batch}.csv", rows.select("item_id", **columns).write_csv())


def write_model(folder, name, frame=POOL, label="judge"):
    for (batch,), rows in frame.group_by("batch"):
        text = rows.select("item_id", label=label).write_csv()
        folder.write(f"predictions/{name}/{batch}.csv", text)


def draw(folder, n_items, sheet):
    path = folder.root / "samples" / sheet
    folder.cli("sample", "--items", n_items, "--for", "judge", "--metric", "precision", "-o", path)
    ids = pl.read_csv(path).select("item_id")
    ids.join(POOL.select("item_id", label="truth"), "item_id").write_csv(path)
    folder.cli("run")


def rerun(folder, keys, version=2):
    folder.write("rubric.yaml", f"version: {version}\n{RUBRIC}{keys}\n")
    return folder.cli("freeze").output + folder.cli("run").output


def reasons(folder, *arguments):
    """Of an inconclusive gate, in which no rule passes."""
    rows = folder.json("gate", *arguments, status=3)
    assert {row["verdict"] for row in rows} == {"inconclusive"}
    return " ".join(row["reason"] for row in rows)


@pytest.fixture(scope="module")
def first_round(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("passes") / "eval")
    folder.write("rubric.yaml", f"version: 1\n{RUBRIC}{EASY}\n")
    write_pool(folder)
    write_model(folder, "judge")
    folder.cli("freeze")
    draw(folder, 120, "r1.csv")
    folder.cli("gate", "judge")
    return folder


@pytest.fixture
def drawn(first_round, tmp_path):
    return first_round.copy(tmp_path / "eval")


@pytest.fixture
def is_drawn(first_round):
    ids = pl.read_csv(first_round.root / "samples" / "r1.csv")["item_id"]
    return pl.col("item_id").is_in(ids.to_list())


def test_a_version_with_a_draws_labels_and_not_its_weights(drawn, is_drawn):
    labelled = POOL.select("item_id", label=pl.when(is_drawn).then("truth"))
    gone = POOL.filter(~is_drawn)["item_id"][0]
    versions = {
        "v2": labelled.filter(pl.col("item_id") != gone),
        "v3": labelled.drop_nulls(),
        "final": labelled,  # which sorts before v1
    }
    for name, frame in versions.items():
        drawn.write(f"references/{name}.csv", frame.write_csv())
    drawn.write("references/v4.csv", POOL.select("item_id", label="truth").write_csv())
    assert drawn.cli("freeze").output.count("cannot be used here") == len(versions)
    drawn.cli("run")
    for name in versions:
        assert "the draw of v1 chose these labels" in reasons(drawn, "judge", "--reference", name)
    # With every label, there is no need of a draw.
    accuracy, _ = drawn.json("gate", "judge", "--reference", "v4")
    assert accuracy["value"] == pytest.approx((POOL["truth"] == POOL["judge"]).mean())


def test_a_model_that_skipped_a_batch_or_answered_the_drawn_items_best(drawn, is_drawn):
    write_model(drawn, "half", POOL.filter(batch="d1"))
    is_lost = ~is_drawn & pl.col("item_id").str.contains("[012]$")
    write_model(drawn, "retried", label=pl.when(is_lost).then(pl.lit("429")).otherwise("judge"))
    assert drawn.cli("run").output.count("drawn items do not show") == 1
    assert "50.0% of the rows are in batches that the model skipped" in reasons(drawn, "half")
    lost = POOL.select(is_lost.mean()).item()
    assert f"invalid_rate is {lost:.1%} on the pool's rows, but 0.0%" in reasons(drawn, "retried")


def test_a_group_or_a_weight_that_the_draw_missed(drawn, is_drawn):
    is_rare = pl.col("item_id").is_in(POOL.filter(~is_drawn)["item_id"][:30].to_list())
    lang = pl.when(is_rare).then(pl.lit("sw")).otherwise(pl.lit("en"))
    write_pool(drawn, lang=lang, w=pl.when(is_rare).then(100).otherwise(1))
    said = rerun(
        drawn,
        "weightings: {mix: {by: lang, shares: {en: 0.5, sw: 0.5}}, heavy: {column: w}}\n"
        "gates:\n"
        "- {metric: strict_accuracy, min: 0.5, slice: lang}\n"
        "- {metric: strict_accuracy, min: 0.5, weighting: mix}\n"
        "- {metric: strict_accuracy, min: 0.5, weighting: heavy}",
    )
    assert "2 cases of weight that the labels do not reach" in said
    en, sw, mix, heavy = drawn.json("gate", "judge", status=3)
    assert [row["verdict"] for row in (en, sw, mix, heavy)] == ["pass", *["inconclusive"] * 3]
    assert "no labelled item" in sw["reason"]
    assert "50.0% of the weight is in groups with no labelled item (`sw`)" in mix["reason"]
    assert f"stand for only {N / (N + 99 * 30):.1%} of the weight" in heavy["reason"]


def test_a_share_of_the_traffic_with_no_rows_at_all(folder):
    rows = POOL[:200].select("item_id", label="truth", lang=pl.lit("en"))
    folder.write("references/v1.csv", rows.write_csv())
    write_model(folder, "judge", POOL[:200])
    keys = "weightings: {{traffic: {{by: lang, shares: {}}}}}\n"
    gates = "gates: [{metric: strict_accuracy, min: 0.5}]"
    assert "do not reach" not in rerun(folder, keys.format("{en: 0.95, sw: 0.05}") + gates)
    folder.cli("gate", "judge")
    assert "do not reach" in rerun(folder, keys.format("{en: 0.9, sw: 0.1}") + gates, 3)
    assert "10.0% of the weight" in reasons(folder, "judge")


def test_a_few_heavy_rows_that_came_after_the_draw(drawn):
    late = POOL[:40].with_columns(item_id="new" + pl.col("item_id"), batch=pl.lit("d3"))
    write_pool(drawn, late, w=100)
    write_model(drawn, "judge", late)
    rerun(drawn, "weightings: {traffic: {column: w}}\n" + EASY)
    assert f"{4000 / 5200:.1%} of the rows by traffic came after" in reasons(drawn, "judge")


def test_a_round_that_was_seen_cannot_be_taken_back(drawn):
    record = drawn.root / "samples" / "draws.json"
    one_round = record.read_bytes()
    draw(drawn, 40, "r2.csv")
    record.write_bytes(one_round)
    said = drawn.cli("run").output
    assert ("has lost 1 draw" in said, "Gone" in said) == (True, False)
    assert [(row["n_items"], row["looks"]) for row in drawn.json("gate", "judge")] == [(160, 2)] * 2


def test_labels_that_are_taken_out_of_a_sheet_are_no_credit_to_the_model(drawn):
    write_model(
        drawn, "judge", label=pl.when(pl.col("batch") == "d1").then("truth").otherwise("judge")
    )
    drawn.cli("run")
    then = drawn.json("history", "judge")
    path = drawn.root / "samples" / "r1.csv"
    wrong = POOL.filter(pl.col("truth") != pl.col("judge"), batch="d2")["item_id"].to_list()
    sheet = pl.read_csv(path)
    sheet.with_columns(label=pl.when(~pl.col("item_id").is_in(wrong)).then("label")).write_csv(path)
    assert "judge" in re.search("Warning: .*edit.*", drawn.cli("run").output)[0]
    now = drawn.json("history", "judge")
    assert now[1]["strict_accuracy"] == 1
    assert now[1]["strict_accuracy_from_labels"] == pytest.approx(1 - then[1]["strict_accuracy"])


def test_mistakes_are_counted_by_item(first_round, is_drawn):
    missed = POOL.filter(is_drawn, truth="bad", judge="ok")
    shown = first_round.cli("show", "judge").output
    assert re.search(r"bad called ok +(\d+)", shown)[1] == str(len(missed))
    page = first_round.page()
    assert re.search(r'<th>bad → ok\s*<td class="n">(\d+)', page)[1] == str(len(missed))


def test_failures_that_only_a_group_shows_and_a_model_run_on_the_labels_alone(drawn, is_drawn):
    is_rare = pl.col("item_id").str.contains("[02468]7$")
    write_pool(drawn, lang=pl.when(is_rare).then(pl.lit("fr")).otherwise(pl.lit("en")))
    label = pl.when(is_rare & ~is_drawn).then(pl.lit("429")).otherwise("judge")
    write_model(drawn, "retried", label=label)
    write_model(drawn, "dear", POOL.filter(is_drawn))
    said = rerun(drawn, "gates: [{metric: strict_accuracy, min: 0.1, slice: lang}]")
    assert "drawn items do not show" not in said
    en, fr = drawn.json("gate", "retried", status=3)
    assert (en["verdict"], "on the pool's rows with lang `fr`" in fr["reason"]) == ("pass", True)
    drawn.cli("gate", "dear")


def test_an_estimate_that_rests_on_skipping_the_hard_items(drawn):
    drawn.cli("sample", "--items", 200, "--for", "judge", "-o", drawn.root / "r2.csv")
    easy = POOL.filter(pl.col("truth") == pl.col("judge")).select("item_id", label="truth")
    sheet = pl.read_csv(drawn.root / "r2.csv").select("item_id")
    sheet.join(easy, "item_id").write_csv(drawn.root / "r2.csv")
    rerun(
        drawn,
        "gates: [{metric: strict_accuracy, min: 0.9, judge_by: estimate},"
        " {metric: cohen_kappa, min: 0.5, judge_by: estimate}]",
    )
    assert reasons(drawn, "judge").count("skipped") == 2


def test_dev_does_not_stand_in_for_a_test_draw_that_is_not_back(folder):
    is_dev = pl.col("batch") == "d1"
    split = pl.when(is_dev).then(pl.lit("dev")).otherwise(pl.lit("test"))
    rows = POOL.select("item_id", label=pl.when(is_dev).then("truth"), split=split, lang=1)
    folder.write("references/v1.csv", rows.write_csv())
    write_model(folder, "judge")
    rerun(folder, EASY)
    folder.cli("sample", "--items", 20, "--for", "judge", "--split", "test")
    folder.cli("run")
    assert "fill in the sheet" in reasons(folder, "judge")
    folder.cli("gate", "judge", "--split", "dev")


def test_a_fresh_random_sample_owes_nothing_to_an_earlier_draw(drawn):
    is_sampled = pl.Series(np.random.default_rng(2).random(N) < 0.3)
    lang = pl.when(is_sampled | (pl.col("item_id") != POOL.filter(~is_sampled)["item_id"][0]))
    rows = POOL.select("item_id", label=pl.when(is_sampled).then("truth"), lang=lang.then(1))
    drawn.write("references/v2.csv", rows.write_csv())
    write_model(drawn, "dear", POOL.filter(is_sampled), label="truth")
    rerun(
        drawn,
        "weightings: {traffic: {}}\ngates: [{metric: strict_accuracy, min: 0.5, slice: lang}]",
    )
    (row,) = drawn.json("gate", "judge")  # the one row with no `lang` is no group
    assert row["n_items"] == is_sampled.sum()


def test_no_failure_on_the_pool_does_not_rule_one_out(first_round):
    rates = first_round.query("FROM metrics WHERE metric = 'invalid_rate' AND slice = '(all)'")
    assert [(row["value"], row["ci_high"] > 3 / N) for row in rates] == [(0, True)]
