"""No answer is not a good answer."""

import random
from dataclasses import dataclass, replace

import polars as pl
import pytest

from fourcounts.actions.score import sources_of
from fourcounts.base import settings_file
from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.metrics import METRICS, NON_ANSWERS
from fourcounts.build import planner
from fourcounts.build.stage import Build
from fourcounts.build.stages import STAGES
from fourcounts.deciding import gates
from fourcounts.rubric.lock import Freeze, Lock
from fourcounts.rubric.meaning import meaning_of
from fourcounts.rubric.model import Rubric
from fourcounts.store.store import in_memory
from harness.folders import Folder
from tests.support import table

LABELS = ["a", "b", "c"]
RUBRIC = {
    "version": "1",
    "labels": LABELS,
    "buckets": {"ab": ["a", "b"]},
    "ordered": True,
    "positive": "a",
    "unanswerable": ["?"],
    "slices": ["lang"],
    "costs": {"cross_bucket": 4, "within_bucket": 1, "abstained": 1},
}
# Each batch has the same cells of reference and answer, each with a multiple of ten items.
CELLS = {"aa": 60, "ab": 10, "ac": 10, "bb": 60, "ba": 10, "cc": 60, "ca": 10, "?a": 10, "?": 10}


@dataclass(frozen=True)
class Item:
    name: str
    lang: str
    reference: str
    answer: str
    tenth: int
    confidence: float


ITEMS = [
    Item(f"{lang}{cell}{i}", lang, cell[0], cell[1:], i % 10, 0.6 + i // 10 % 3 / 10)
    for lang in ("de", "en")
    for cell, n in CELLS.items()
    for i in range(n)
]
# What each model does to an item that it spoils, and which those are. None drops the row.
DAMAGE = {
    "dropped": (None, lambda item: item.tenth < 3),
    "garbled": ("Error 429", lambda item: item.tenth < 3),
    "blanked": ("", lambda item: item.tenth < 7),
    "all_errors": ("Error 429", lambda item: True),
    "skipped": (None, lambda item: item.lang == "de"),
    "garbled_de": ("Error 429", lambda item: item.lang == "de" and item.tenth < 2),
    "garbled_c": ("Error 429", lambda item: item.reference == "c" and item.tenth < 5),
}


def answers(spoiled=None, spoils=lambda item: False):
    said = {item.name: spoiled if spoils(item) else item.answer for item in ITEMS}
    sure = {item.name: item.confidence for item in ITEMS}
    rows = [(name, label, sure[name]) for name, label in said.items() if label is not None]
    frame = pl.DataFrame(rows, ["item_id", "label", "confidence"], orient="row")
    return frame.with_columns(ranked_labels=pl.lit("a|b|c"))


@pytest.fixture(scope="module")
def gate():
    """Judges a model of a store in memory. It is scored once, whatever the rules."""
    models = {name: answers(*damage) for name, damage in DAMAGE.items()}
    models |= {"sound": answers(), "twin": answers()}
    models["nearly_sound"] = answers("Error 429", lambda i: i.name.endswith(("aa0", "bb0", "cc0")))
    models["stray"] = answers("Error 429", lambda i: i.name in ("de?a0", "de?a1"))
    models["crashes"] = answers("Error 429", lambda i: i.name[2:4] == "?a")
    models["silent_de"] = answers("Error 429", lambda i: i.lang == "de")
    models["unsure"] = answers().with_columns(
        confidence=pl.when(pl.int_range(pl.len()) % 5 > 0).then("confidence")
    )
    sources = []
    for lang in ("de", "en"):
        rows = [(item.name, item.reference, lang) for item in ITEMS if item.lang == lang]
        truth = pl.DataFrame(rows, ["item_id", "label", "lang"], orient="row")
        batch, *predictions = sources_of(truth, models)
        sources.append(replace(batch, part=lang))
    sources += predictions
    store, rubric = in_memory(), settings_file.from_mapping(Rubric, RUBRIC, "rubric")
    freeze = Freeze(version="1", sha256="", frozen_at="", meaning=meaning_of(rubric))
    build = Build(STAGES, store.manifest, terms=(rubric, Lock([freeze])), sources=sources)
    planner.update(store, build, names=planner.needs(STAGES, ["scores"]))

    def judge(model, *rules, baseline=None, **window):
        given = settings_file.from_mapping(Rubric, RUBRIC | {"gates": list(rules)}, "rubric")
        store.manifest.in_force.rubric = given
        sides = ModelRef(model, 1, True), baseline and ModelRef(baseline, 1, True)
        return gates.judge(store, *sides, Question("v1", "none", **window))

    return judge


CROSSED = {"metric": "cross_bucket_rate", "max": 0.2}


@pytest.mark.parametrize(
    ("model", "rules", "verdict", "reason"),
    [
        ("sound", [], "pass", ""),
        ("nearly_sound", [], "pass", ""),
        ("all_errors", [], "inconclusive", "100.0% of the items are missing or invalid"),
        ("dropped", [], "inconclusive", "30.0% of the items are missing or invalid"),
        ("blanked", [], "inconclusive", "abstains on 70.0% of the answerable items"),
        ("garbled", [{"metric": "strict_accuracy", "min": 0.4}], "pass", ""),
        ("garbled", [{"metric": "strict_accuracy", "max": 0.99}], "inconclusive", "no rule counts"),
        ("garbled", [{"metric": "invalid_rate", "max": 0.5}], "pass", ""),
        ("dropped", [{"metric": "invalid_rate", "max": 0.5}], "inconclusive", "no rule counts"),
        ("garbled_c", [{"metric": "recall", "class": "a", "min": 0.5}], "inconclusive", "no rule"),
        ("garbled_c", [{"metric": "recall", "class": "c", "min": 0.2}], "pass", ""),
        ("skipped", [{"metric": "strict_accuracy", "min": 0.1}], "inconclusive", "50.0% of the"),
        *(
            (
                "garbled_de",
                [{"metric": "strict_accuracy", "min": 0.4, "slice": "lang", "slice_value": lang}],
                verdict,
                "",
            )
            for lang, verdict in (("de", "pass"), ("en", "inconclusive"))
        ),
    ],
)
def test_non_answers_must_be_counted_on_the_items_that_have_them(
    gate, model, rules, verdict, reason
):
    run = gate(model, CROSSED, *rules)
    assert run.verdict == verdict
    assert reason in (run.rows[0]["reason"] or "")


def test_a_rule_is_not_met_by_answering_less(gate):
    """40 of 480 items cross a bucket, and 28 once three tenths of the answers are garbled."""
    crossed = {"metric": "cross_bucket_rate", "max": 0.075, "judge_by": "estimate"}
    rules = crossed, {"metric": "strict_accuracy", "min": 0.4}
    assert gate("sound", *rules).verdict == "fail"
    line = gate("garbled", *rules).rows[0]
    assert (line["value"], line["n_items"]) == (pytest.approx(28 / 480), 480)
    assert line["verdict"] == "inconclusive"
    assert "not shown to hold on the rest" in line["reason"]


def test_a_skipped_group_is_inconclusive_unless_the_window_leaves_it_out(gate):
    rule = {"metric": "strict_accuracy", "slice": "lang", "min": 0.5}
    lines = {line["slice_value"]: line for line in gate("skipped", rule).rows}
    assert "no scored item" in lines["de"]["reason"]
    assert {line["verdict"] for line in lines.values()} == {"inconclusive"}
    assert gate("skipped", rule, since="en").verdict == "pass"


def test_a_comparison_with_itself_counts_nothing(gate):
    rule = {"metric": "strict_accuracy", "worse_by_at_most": 0.5}
    assert gate("garbled", rule, baseline="twin").verdict == "pass"
    assert gate("garbled", rule, baseline="garbled").verdict == "inconclusive"


def test_a_comparison_counts_only_the_batches_that_the_baseline_has(gate):
    rule = {"metric": "strict_accuracy", "worse_by_at_most": 0.5, "judge_by": "estimate"}
    assert gate("sound", CROSSED, rule, baseline="skipped").verdict == "pass"
    run = gate("silent_de", CROSSED, rule, baseline="skipped")
    assert run.verdict == "inconclusive"
    assert "no rule counts" in run.rows[0]["reason"]


def test_the_items_that_a_figure_rests_on_are_guarded_but_for_a_stray_reply(gate):
    rule = {"metric": "confident_guess_rate", "max": 0.6, "judge_by": "estimate"}
    assert gate("stray", rule | {"slice": "lang"}).verdict == "pass"  # 2 of a group's 20
    (line,) = gate("crashes", rule).rows  # 20 of 40, which is 4% of all
    assert (line["value"], line["verdict"]) == (0, "inconclusive")
    assert "50.0% of the items that are unanswerable are missing or invalid" in line["reason"]


def test_answers_without_a_confidence_cannot_be_passed_over(gate):
    rule = {"metric": "brier_score", "max": 0.9}
    assert gate("sound", rule).verdict == "pass"
    (line,) = gate("unsure", rule, {"metric": "strict_accuracy", "min": 0.4}).rows[:1]
    assert line["verdict"] == "inconclusive"
    assert "no score or confidence for 20.0% of" in line["reason"]


def test_a_rule_does_not_count_items_that_weigh_nothing(folder):
    rules = [CROSSED | {"weighting": "none"}, {"metric": "strict_accuracy", "min": 0.5}]
    folder.write(
        "rubric.yaml",
        f"version: 1\nlabels: [a, b]\nweightings: {{traffic: {{column: w}}}}\ngates: {rules}",
    )
    folder.write(
        "references/v1.csv", table("item_id,label,w", [(i, "a", i % 2) for i in range(80)])
    )
    said = [(i, "a" if i % 2 else "Error 429") for i in range(80)]
    folder.write("predictions/m.csv", table("item_id,label", said))
    folder.cli("freeze")
    folder.cli("run")
    lines = folder.json("gate", "m", "--weighting", "traffic", status=3)
    assert "no rule counts" in lines[0]["reason"]


OFFERED = set(filter(Rubric.model_validate(RUBRIC).offers, METRICS)) - {"macro_roc_auc"}
GATED = [m for m in METRICS.values() if m.better and m.level != "case" and m.name in OFFERED]


def rule_on(metric, **limits):
    class_ = {"label": "a", "bucket": "ab", "depth": "1"}.get(metric.level)
    named = {"class": class_} if class_ else {}
    return {"metric": metric.name, **named, **limits}


@pytest.fixture(scope="module")
def figures(gate):
    """Each model's value and interval of every metric."""
    rules = [rule_on(metric, min=0, judge_by="estimate") for metric in GATED]
    return {
        model: {line["metric"]: line for line in gate(model, *rules).rows}
        for model in ("sound", *DAMAGE)
    }


@pytest.mark.parametrize("metric", [m for m in GATED if m.penalises], ids=lambda m: m.name)
def test_a_metric_that_says_it_counts_a_non_answer_gets_worse_with_it(figures, metric):
    sign = 1 if metric.better == "higher" else -1
    for kind, model in zip(NON_ANSWERS, ("dropped", "garbled", "blanked"), strict=True):
        if kind in metric.penalises:
            before, after = (figures[m][metric.name]["value"] for m in ("sound", model))
            assert sign * after < sign * before, kind


@pytest.mark.parametrize("model", list(DAMAGE)[:5])
def test_damage_never_earns_a_pass(gate, figures, model):
    """Each gate has a rule that the sound model just fails to pass, beside some that it passes."""
    chance = random.Random(model)

    def near(metric, slack):
        line = figures["sound"][metric.name]
        by = chance.choice(("estimate", "interval"))
        kind, end, sign = (
            ("min", "ci_low", -1) if metric.better == "higher" else ("max", "ci_high", 1)
        )
        bound = line["value" if by == "estimate" else end] + sign * slack
        bound = bound if metric.is_cost else min(bound, 1)
        return rule_on(metric, **{kind: max(bound, 0)}, judge_by=by)

    tight = [near(m, -1e-3) for m in GATED if figures["sound"][m.name]["value"]]
    assert {line["verdict"] for line in gate("sound", *tight).rows} <= {"fail", "inconclusive"}
    # All at once: each tight rule has every other, and the loose ones, to count for it.
    for loose in ([], [near(chance.choice(GATED), 0.6) for _ in range(3)]):
        for rules in (tight, [r for r in tight if not METRICS[r["metric"]].penalises]):
            lines = gate(model, *rules, *loose).rows[: len(rules)]
            assert [line["metric"] for line in lines if line["verdict"] == "pass"] == []


def test_the_reason_reaches_markdown_and_the_webhook(tmp_path, hook):
    folder = Folder(tmp_path)
    folder.write(
        "rubric.yaml", "version: 1\nlabels: [a, b]\ngates: [{metric: cross_bucket_rate, max: 0.5}]"
    )
    for path, label in {
        "references/v1": "a",
        "predictions/good": "a",
        "predictions/bad": "429",
    }.items():
        folder.write(
            f"{path}.csv", "item_id,label\n" + "".join(f"{i},{label}\n" for i in range(40))
        )
    folder.cli("freeze")
    folder.cli("run")
    said = folder.cli("gate", "bad", "--format", "markdown", status=3).stdout
    folder.cli("run")
    for text in (said, hook.posts[0]["text"]):
        assert "100.0% of the items are missing or invalid" in text
