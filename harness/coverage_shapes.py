"""Coverage with several, nested and ordered labels. Each sample is a slice of one evaluation.

Samples draw whole units with replacement, so a population's own figures are the exact truth.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from sklearn import metrics as sk

from fourcounts.actions.score import checked, sources_of
from fourcounts.deciding import paired
from fourcounts.rubric.model import Rubric
from fourcounts.scoring import engine, plan
from harness.coverage_population import Units, sample
from harness.coverage_scenarios import Scenario
from harness.coverage_simulation import SHIPPED, judge

LABELS = np.array(["rare", "b", "c", "d", "e", "f"])
BUCKETS = {"outer": ["inner", "d"], "inner": ["b", "c"], "other": ["e", "f"]}
# For each label, which labels and buckets it lies in; and its class at depths 1 and 2.
NODES = np.column_stack([np.eye(6), [0, 1, 1, 1, 0, 0], [0, 1, 1, 0, 0, 0], [0, 0, 0, 0, 1, 1]])
LEVELS = np.array([[0, 1, 1, 1, 2, 2], [0, 1, 1, 2, 3, 4]])
MISSED = np.array([10, 2, 2, 2, 2, 2])
RUBRICS = {
    "sets": {
        "multi_label": True,
        "buckets": BUCKETS,
        "costs": {"missed": 2, "false_alarm": 1, "labels": {"rare": {"missed": 10}}},
    },
    "tree": {"buckets": BUCKETS, "unanswerable": ["unclear"]},
    "grades": {"ordered": True, "costs": {"per_step": 1}},
}
UNANSWERABLE = 0.1  # the share of such items in a tree


@dataclass(frozen=True)
class Answers:
    """Labels are codes, or with several labels rows of flags. An unanswerable item's is -1."""

    labels: np.ndarray
    chances: np.ndarray | None = None

    def __add__(self, other: "Answers") -> "Answers":
        chances = None if self.chances is None else np.vstack([self.chances, other.chances])
        return Answers(np.concatenate([self.labels, other.labels]), chances)


def simulate_shape(s: Scenario, replicates: int, seed: int) -> pl.DataFrame:
    """The rows of `coverage_simulation.simulate`, for the shipped intervals alone."""
    random = np.random.default_rng(seed)
    units = Units(s, random)
    sizes, weight = units.sizes, units.weightings()[s.weights]
    truth, models = (_sets if s.shape == "sets" else _one_label)(s, units)
    if s.candidate == "tie":  # each unit gets a twin with the models swapped: the tie is exact
        sizes, weight, truth = (np.concatenate([x, x]) for x in (sizes, weight, truth))
        models = [models[0] + models[1], models[1] + models[0]]
    old, new = (_figures(s.shape, truth, own, weight) for own in models)
    items, draws = sample(sizes, random, replicates * s.units)
    references = pl.DataFrame(
        {"label": _cells(truth[items]), "unit": draws, "sample": draws // s.units}
    ).with_columns(w=weight[items])
    predictions = {}
    for name, own in zip("ab", models, strict=True):
        columns = {"label": _cells(own.labels[items])}
        if own.chances is not None:
            columns |= {f"p_{label}": own.chances[items, i] for i, label in enumerate(LABELS)}
        predictions[name] = pl.DataFrame(columns).with_row_index("item_id")
    own, changes = _score(s, references.with_row_index("item_id"), predictions)
    gains = {metric: new[metric] - old[metric] for metric in old}
    found = pl.concat(
        rows.filter(pl.col("metric").is_in(truths))
        .filter(pl.col("class").is_in(["(all)", "rare", "2"]))
        .filter((pl.col("metric") != "roc_auc") | (pl.col("class") == "rare"))
        .drop_nulls("value")
        .select("metric", "value", "ci_low", "ci_high", is_paired=truths is gains)
        .with_columns(truth=pl.col("metric").replace_strict(truths))
        .with_columns(whole_truth="truth")
        for rows, truths in ((own, old), (changes, gains))
    )
    return judge({SHIPPED: found}).with_columns(
        is_rich=s.is_rich, candidate=pl.lit(s.candidate), costly_units=pl.lit(None, pl.Float64)
    )


def _score(
    s: Scenario, references: pl.DataFrame, predictions: dict[str, pl.DataFrame]
) -> Iterator[pl.DataFrame]:
    """The first model's figures in each sample, and then the differences."""
    rubric = RUBRICS[s.shape] | {
        "version": "1",
        "labels": LABELS.tolist(),
        "unit": None if s.size == "1" else "unit",
        "slices": ["sample"],
        "weightings": {} if s.weights == "none" else {"traffic": {"column": "w"}},
        "gates": [{"metric": "macro_roc_auc", "min": 0.5}],  # which keeps scores in every slice
    }
    store, _ = checked(sources_of(references, predictions), Rubric.model_validate(rubric))
    graph, batches = store.graph, list(store.manifest.references["v1"].batches)
    jobs = [plan.Job(pair, batches) for pair in plan.usable_pairs(store.manifest)]
    for is_paired in (False, True):
        if is_paired:
            paired.pair_items(store, jobs, [(0, 1, None)])
        else:
            engine.judge_items(store, jobs[:1])
        next(engine.passes(store, is_paired=is_paired))
        graph.share(cut_by=[("sample", "slice_0")])
        file = "paired/label_differences" if is_paired else "scoring/marts/label_metrics"
        graph.gather("found", graph.select(file), is_first=True)
        if s.has_scores:
            engine.gather_label_scores(store, "found")
        found = store.con.table("found").pl().filter(weighting=store.rubric.headline_weighting)
        yield found.rename({"difference": "value"}, strict=False)
    store.con.close()


def _cells(labels: np.ndarray) -> np.ndarray:
    if labels.ndim == 1:
        return np.append(LABELS, "unclear")[labels]
    bits = 1 << np.arange(len(LABELS))
    spelled = [str(LABELS[code & bits > 0].tolist()) for code in range(2 * bits[-1])]
    return np.array(spelled)[labels @ bits]


def _two_models(s: Scenario, units: Units, answer) -> list[Answers]:
    """The candidate repeats the baseline on half the items."""
    error = 1 - s.accuracy
    old, new = answer(error), answer(error if s.candidate == "tie" else 0.4 * error)
    same = units.random.random(len(old.labels)) < 0.5
    new.labels[same] = old.labels[same]
    if new.chances is not None:
        new.chances[same] = old.chances[same]
    return [old, new]


def _sets(s: Scenario, units: Units) -> tuple[np.ndarray, list[Answers]]:
    """A wrong answer is wrong about one label, and about each other one time in five."""
    random = units.random
    truth = np.column_stack([units.happens(p) for p in (s.rare_share, 0.2, 0.2, 0.3, 0.3, 0.5)])

    def answer(error: float) -> Answers:
        flips = random.random(truth.shape) < 0.2
        flips[np.arange(len(flips)), random.integers(len(LABELS), size=len(flips))] = True
        said = truth ^ (flips & units.happens(error)[:, None])
        logits = 2 * said - 1 + random.normal(size=said.shape)
        return Answers(said, 1 / (1 + np.exp(-logits)) if s.has_scores else None)

    return truth, _two_models(s, units, answer)


def _one_label(s: Scenario, units: Units) -> tuple[np.ndarray, list[Answers]]:
    """Most wrong answers are a neighbouring label, and two in three lie above the right one."""
    random, n = units.random, len(units.of_item)
    truth = np.where(units.happens(s.rare_share), 0, random.integers(1, len(LABELS), n))

    def answer(error: float) -> Answers:
        steps = random.geometric(0.7, n).clip(max=2) * np.where(units.happens(2 / 3), 1, -1)
        steps[random.random(n) < 0.05] = 3
        wrong = np.where(np.isin(truth + steps, range(len(LABELS))), truth + steps, truth - steps)
        said = np.where(units.happens(error), wrong, truth)
        if not s.has_scores:
            return Answers(said)
        marks = np.eye(len(LABELS))
        odds = np.exp(2 * marks[said] + marks[truth] / 2 + random.normal(size=(n, len(LABELS))))
        return Answers(said, odds / odds.sum(1, keepdims=True))

    models = _two_models(s, units, answer)
    return np.where(units.happens(UNANSWERABLE) & (s.shape == "tree"), -1, truth), models


def _figures(shape: str, truth: np.ndarray, own: Answers, w: np.ndarray) -> dict[str, float]:
    """A population's figures. Those of a class are for `rare`, and that of a depth for 2."""
    said, by = own.labels, {"sample_weight": w}
    true, given = (x if x.ndim == 2 else x[:, None] == np.arange(6) for x in (truth, said))
    found = {}
    if shape == "sets":
        hit, missed, added = true & given, true & ~given, given & ~true
        tp, fn, fp = w @ hit, w @ missed, w @ added
        f1, sizes = 2 * tp / (2 * tp + fp + fn), true.sum(1) + given.sum(1)
        each_f1 = np.where(sizes, 2 * hit.sum(1) / sizes.clip(1), 1)
        found |= {
            "hamming_loss": (fp + fn).mean() / w.sum(),
            "samples_f1": np.average(each_f1, weights=w),
            "precision": (tp / (tp + fp))[0],
            "recall": (tp / (tp + fn))[0],
            "f1": f1[0],
            "micro_f1": 2 * tp.sum() / (2 * tp + fp + fn).sum(),
            "macro_f1": f1.mean(),
            "weighted_f1": np.average(f1, weights=tp + fn),
            "expected_cost": (fn @ MISSED + fp.sum()) / w.sum(),
        }
    if shape == "grades":
        steps = said - truth
        found |= {
            "mean_absolute_error": np.average(abs(steps), weights=w),
            "mean_signed_error": np.average(steps, weights=w),
            "within_one_accuracy": np.average(abs(steps) <= 1, weights=w),
            "expected_cost": np.average(abs(steps), weights=w),
        }
        for kind in ("linear", "quadratic"):
            found[f"{kind}_kappa"] = sk.cohen_kappa_score(truth, said, weights=kind, **by)
    else:
        wanted, named = true @ NODES > 0, given @ NODES > 0
        both, n_wanted, n_named = ((w @ x).sum() for x in (wanted & named, wanted, named))
        found |= {
            "hierarchical_precision": both / n_named,
            "hierarchical_recall": both / n_wanted,
            "hierarchical_f1": 2 * both / (n_wanted + n_named),
        }
    if shape == "tree":
        right, guessed = np.where(truth < 0, -1, LEVELS[:, truth]), LEVELS[:, said]
        found |= {
            "bucket_kappa": sk.cohen_kappa_score(right[0], guessed[0], **by),
            "level_accuracy": np.average(right[1] == guessed[1], weights=w),
            "answerable_accuracy": np.average(truth == said, weights=w * (truth >= 0)),
        }
    if own.chances is not None:
        aucs = sk.roc_auc_score(true, own.chances, average=None, **by)
        found |= {"roc_auc": aucs[0], "macro_roc_auc": aucs.mean()}
    if own.chances is not None and shape == "sets":
        found["average_precision"] = sk.average_precision_score(true[:, 0], own.chances[:, 0], **by)
    elif own.chances is not None:
        ahead = (own.chances > own.chances[np.arange(len(w)), truth][:, None]).sum(1)
        for k in (2, 3, 5):
            found[f"top_{k}_accuracy"] = np.average(ahead < k, weights=w * (truth >= 0))
    return {metric: float(value) for metric, value in found.items()}
