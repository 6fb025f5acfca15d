"""A promoted threshold stays put."""

from tests.support import table

RUBRIC = """
    version: 1
    labels: [ok, bad]
    positive: bad
    costs: {cross_bucket: 1}
    threshold: {objective: min_cost}
    gates: [{metric: strict_accuracy, min: 0.1}]
"""


def night(folder, name, split, cut, n_items=20):
    """Scores run evenly from 0 to 0.95, and those from `cut` up are bad."""
    scores = {f"{name}-{i}": i % 20 / 20 for i in range(n_items)}
    rows = [(item, "bad" if score >= cut else "ok", split) for item, score in scores.items()]
    folder.write(f"references/v1/{name}.csv", table("item_id,label,split", rows))
    for model in ("shipped", "rival"):
        folder.write(f"predictions/{model}/{name}.csv", table("item_id,score", scores.items()))


def test_new_validation_rows_retune_every_model_but_the_promoted_one(folder):
    def thresholds():
        found = folder.query("FROM thresholds")
        return {(r["model_version"], r["reference_version"]): r["threshold"] for r in found}

    folder.write("rubric.yaml", RUBRIC)
    night(folder, "1", "validation", 0.5)
    night(folder, "2", "test", 0.5)
    folder.cli("freeze")
    folder.cli("run")
    folder.cli("gate", "shipped+tuned")
    assert "Warning" not in folder.cli("promote", "shipped+tuned").stderr
    assert {row["status"] for row in folder.query("FROM gate_results")} == {"current"}

    night(folder, "3", "validation", 0.8, 100)
    for name in "123":
        folder.write(
            f"references/v2/{name}.csv", (folder.root / f"references/v1/{name}.csv").read_text()
        )
    folder.cli("run")
    pinned = {("shipped+tuned", v): 0.5 for v in ("v1", "v2")}
    assert thresholds() == pinned | {("rival+tuned", v): 0.8 for v in ("v1", "v2")}
    chosen = (
        "SELECT DISTINCT threshold FROM threshold_curve WHERE is_chosen AND model_version ^@ 's'"
    )
    assert folder.query(chosen) == [{"threshold": 0.5}]
    cards = folder.query("FROM scorecard WHERE split = 'test' AND reference_version = 'v1'")
    assert [(c["strict_accuracy"], c["test_looks"]) for c in cards] == [(14 / 20, 2), (1, 1)]

    folder.cli("promote", "rival+tuned")
    assert set(thresholds().values()) == {0.8}


def test_rows_appended_to_the_same_files_do_not_retune_it(folder):
    def thresholds():
        found = folder.query("FROM thresholds ORDER BY model_version")
        return [(r["threshold"], r["is_pinned"]) for r in found]

    folder.write("rubric.yaml", RUBRIC)
    night(folder, "1", "validation", 0.5)
    folder.cli("run")
    folder.cli("promote", "shipped+tuned")
    night(folder, "1", "validation", 0.8, 100)
    folder.cli("run")
    assert thresholds() == [(0.8, False), (0.5, True)]
    folder.edit("predictions/shipped/1.csv", "1-0,0.0", "1-0,0.01")  # now it is another model
    folder.cli("run")
    assert thresholds() == [(0.8, False)] * 2
