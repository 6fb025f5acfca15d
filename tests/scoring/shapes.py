"""Small random evaluations with several, nested and ordered labels, and their textbook figures.

A figure is a function of the items' weights, so its standard error follows from its slopes.
"""

import json
from dataclasses import dataclass

import numpy as np
import polars as pl

LABELS = ["ant", "bee", "cat", "dog", "eel", "fox"]
BUCKETS = {"animal": ["insect", "pet"], "insect": ["ant", "bee"], "pet": ["cat", "dog"]}
BUCKETS["fish"] = ["eel"]
PATHS = {
    "ant": ["animal", "insect", "ant"],
    "bee": ["animal", "insect", "bee"],
    "cat": ["animal", "pet", "cat"],
    "dog": ["animal", "pet", "dog"],
    "eel": ["fish", "eel"],
    "fox": ["fox"],
    "animal": ["animal"],
    "insect": ["animal", "insect"],
    "pet": ["animal", "pet"],
    "fish": ["fish"],
}
KEYS = {
    "sets": {
        "multi_label": True,
        "positive": "insect",
        "rank_by": "micro_f1",
        "costs": {
            "missed": 5,
            "false_alarm": 1,
            "labels": {
                "ant": {"missed": 20},
                "insect": {"missed": 8},
                "animal": {"missed": 6},
                "pet": {"false_alarm": 0.5},
            },
        },
    },
    "tree": {
        "bucket_answers": True,
        "costs": {
            "cross_bucket": 4,
            "within_bucket": 1,
            "pairs": [
                {"reference": "animal", "predicted": "animal", "cost": 2},
                {"reference": "insect", "predicted": "insect", "cost": 0.5},
                {"reference": "ant", "predicted": "animal", "cost": 3},
            ],
        },
    },
    "grades": {
        "ordered": True,
        "rank_by": "mean_absolute_error",
        "costs": {"per_step": 2, "cross_bucket": 1},
    },
}
AMOUNTS = {
    "sets": {"missed": 5, "false_alarm": 1, "pet.false_alarm": 0.5}
    | {"ant.missed": 20, "insect.missed": 8, "animal.missed": 6},
    "tree": {"cross_bucket": 4, "within_bucket": 1}
    | {"animal->animal": 2, "insect->insect": 0.5, "ant->animal": 3},
    "grades": {"per_step": 2, "cross_bucket": 1, "within_bucket": 0},
}
NO_ANSWERS = ("unsure", "gibberish", None)  # abstained, invalid and missing
GUESS_COST, ABSTAINED_COST = 7, 0.25


@dataclass
class Evaluation:
    """An answer is a frozenset of names, or one of NO_ANSWERS. An unanswerable truth is None."""

    shape: str
    truths: list
    undecided: list
    answers: dict
    chances: dict
    columns: dict

    @property
    def rubric(self):
        keys = KEYS[self.shape]
        return keys | {
            "version": 1,
            "labels": LABELS,
            "buckets": BUCKETS,
            "abstain": ["unsure"],
            "unanswerable": ["unclear"],
            "unit": "site",
            "slices": ["region"],
            "weightings": {"traffic": {"column": "weight"}},
            "costs": keys["costs"]
            | {"confident_guess": GUESS_COST, "abstained": ABSTAINED_COST, "multiplier": "stake"},
        }

    @property
    def references(self):
        columns = self.columns | {"unanswerable": [truth is None for truth in self.truths]}
        if self.shape != "sets":
            return pl.DataFrame(columns | {"label": [min(t or ["unclear"]) for t in self.truths]})
        items = list(zip(self.truths, self.undecided, strict=True))
        for label in LABELS:
            columns[label] = [None if label in u else int(label in (t or ())) for t, u in items]
        return pl.DataFrame(columns)

    @property
    def predictions(self):
        def cell(answer):
            if not isinstance(answer, frozenset):
                return answer
            return json.dumps(sorted(answer, reverse=True)) if self.shape == "sets" else min(answer)

        return {
            model: pl.DataFrame(
                {"item_id": self.columns["item_id"], "label": list(map(cell, answers))}
                | {f"p_{label}": self.chances[model][:, i] for i, label in enumerate(LABELS)}
            ).drop_nulls("label")
            for model, answers in self.answers.items()
        }


def evaluation(shape, seed, *, is_clean, n=150):
    """One that `is_clean` has only what scikit-learn can take: labels on both sides."""
    random, odd = np.random.default_rng(seed), 0 if is_clean else 0.06
    names = list(PATHS) if shape == "tree" and not is_clean else LABELS

    def draw():
        size = random.integers(4) if shape == "sets" else 1
        return frozenset(map(str, random.choice(names, size, replace=False)))

    def answer(truth, wrong):
        if random.random() < 2 * odd:
            return NO_ANSWERS[random.integers(3)]
        if truth is None or random.random() < wrong:
            return draw() ^ (truth or frozenset()) if shape == "sets" else draw()
        return truth

    truths = [None if random.random() < odd else draw() for _ in range(n)]
    undecided = [
        {label for label in LABELS if shape == "sets" and random.random() < odd} - truth
        if truth is not None
        else set()
        for truth in truths
    ]
    answers = {name: [answer(t, p) for t in truths] for name, p in {"a": 0.3, "b": 0.5}.items()}
    chances = {}
    for model, own in answers.items():
        said = [[isinstance(a, frozenset) and x in a for x in LABELS] for a in own]
        found = random.random((n, len(LABELS))) + np.array(said)
        chances[model] = (found / 2).round(1) if shape == "sets" else found / found.sum(1)[:, None]
    columns = {
        "item_id": list(range(n)),
        "site": random.integers(25, size=n),
        "region": random.choice(["north", "south"], n),
        "weight": random.uniform(0.2, 5, n) * (random.random(n) > odd),
        "stake": random.choice([1.0, 1.0, 3.0], n),
    }
    return Evaluation(shape, truths, undecided, answers, chances, columns)


def nodes(names):
    return {node for name in names for node in PATHS[name]}


def outcome(truth, undecided, answer):
    if not isinstance(answer, frozenset):
        if answer == "unsure":
            return "correct_abstention" if truth is None else "abstained"
        return "invalid" if answer else "missing"
    if truth is None:
        return "confident_guess"
    if answer - undecided == truth:
        return "correct"
    outermost = [{PATHS[name][0] for name in side} for side in (truth, answer - undecided)]
    return "within_bucket" if outermost[0] == outermost[1] else "cross_bucket"


def price(shape, truth, undecided, answer, changed=None):
    """`changed` has other amounts for some rules, by their names in `sensitivity`."""
    cost = AMOUNTS[shape] | {"confident_guess": GUESS_COST, "abstained": ABSTAINED_COST}
    cost |= changed or {}
    what = outcome(truth, undecided, answer)
    if what in ("correct", "correct_abstention"):
        return 0
    if truth is None or what == "abstained":
        return cost["confident_guess" if truth is None else "abstained"]
    if not isinstance(answer, frozenset):
        wrong = [{name} for name in (PATHS if shape == "tree" else LABELS)]
        wrong = [set(LABELS) - truth] if shape == "sets" else wrong
        return max(price(shape, truth, undecided, frozenset(each), changed) for each in wrong)
    if shape == "sets":
        wrong = {"missed": truth - answer, "false_alarm": answer - truth - undecided}
        return sum(
            next(
                (cost[f"{x}.{kind}"] for x in PATHS[label][::-1] if f"{x}.{kind}" in cost),
                cost[kind],
            )
            for kind, labels in wrong.items()
            for label in labels
        )
    if shape == "grades":
        return cost["per_step"] * abs(LABELS.index(*truth) - LABELS.index(*answer)) + cost[what]
    if truth == {"ant"} and "animal" in nodes(answer):
        return cost["ant->animal"]
    shared = [x for x in ("insect", "animal") if x in nodes(truth) & nodes(answer)]
    return cost[f"{shared[0]}->{shared[0]}" if shared else what]


def _kappa(w, truth, said, power=0):
    """Categories are numbers. With no power, any two that differ lie 1 apart."""
    matrix = np.zeros((max(truth.max(), said.max()) + 1,) * 2)
    np.add.at(matrix, (truth, said), w / w.sum())
    i, j = np.indices(matrix.shape)
    distance = np.abs(i - j) ** power * (i != j)
    return 1 - (distance * matrix).sum() / (distance * np.outer(matrix.sum(1), matrix.sum(0))).sum()


def _auc(w, scores, hits):
    wins = np.sign(scores[hits][:, None] - scores[~hits]) / 2 + 0.5
    return w[hits] @ wins @ w[~hits] / w[hits].sum() / w[~hits].sum()


def textbook(case, model):
    """By metric and class, the figure as a function of the items' weights."""
    items = list(zip(case.truths, case.undecided, case.answers[model], strict=True))
    truths = [truth or frozenset() for truth, _, _ in items]
    said = [a - u if isinstance(a, frozenset) else frozenset() for _, u, a in items]
    outcomes = np.array([outcome(*item) for item in items])
    right = np.isin(outcomes, ["correct", "correct_abstention"])
    answerable = np.array([truth is not None for truth in case.truths])
    found = {}

    def mean(metric, y, x=None, class_="(all)"):
        x = np.ones(len(items)) if x is None else x
        found[metric, class_] = lambda w: (w @ y) / (w @ x)

    mean("strict_accuracy", right)
    mean("bucketed_accuracy", right | (outcomes == "within_bucket"))
    mean("answerable_accuracy", right & answerable, answerable)
    mean("expected_cost", case.columns["stake"] * [price(case.shape, *item) for item in items])
    classes = [*LABELS, *BUCKETS]
    true, given, open_ = (
        np.array([[name in nodes(own) for name in classes] for own in side])
        for side in (truths, said, case.undecided)
    )
    open_ &= ~true
    tp, fp, fn = (x.astype(float) for x in (true & given, given & ~true & ~open_, true & ~given))
    for i, name in enumerate(classes):
        prefix = "bucket_" * (name in BUCKETS)
        mean(f"{prefix}precision", tp[:, i], tp[:, i] + fp[:, i], name)
        mean(f"{prefix}recall", tp[:, i], true[:, i], name)
        mean(f"{prefix}f1", 2 * tp[:, i], 2 * tp[:, i] + fp[:, i] + fn[:, i], name)
        mean(f"{prefix}false_positive_rate", fp[:, i], ~(true | open_)[:, i], name)
    mean("hierarchical_precision", tp.sum(1), (tp + fp).sum(1))
    mean("hierarchical_recall", tp.sum(1), (tp + fn).sum(1))
    mean("hierarchical_f1", 2 * tp.sum(1), (2 * tp + fp + fn).sum(1))
    tp, fp, fn, true, open_ = (x[:, : len(LABELS)] for x in (tp, fp, fn, true, open_))
    both = 2 * tp + fp + fn
    mean("micro_f1", 2 * tp.sum(1), both.sum(1))
    found["macro_f1", "(all)"] = lambda w: np.mean(2 * (w @ tp) / (w @ both))
    found["weighted_f1", "(all)"] = lambda w: np.average(2 * w @ tp / (w @ both), weights=w @ true)
    if case.shape == "sets":
        mean("hamming_loss", (fp + fn).sum(1), (~open_).sum(1))
        mean("samples_f1", np.where(both.any(1), 2 * tp.sum(1) / both.sum(1).clip(1), right))
    else:
        _add_one_label(case, model, mean, found, right)

    def auc(i):
        kept = (outcomes != "missing") & ~open_[:, i]
        return lambda w: _auc(w[kept], case.chances[model][kept, i], true[kept, i])

    aucs = {("roc_auc", label): auc(i) for i, label in enumerate(LABELS)}
    found["macro_roc_auc", "(all)"] = lambda w: np.mean([each(w) for each in aucs.values()])
    return found | aucs


def _add_one_label(case, model, mean, found, right):
    truth = [min(own or ["unsure"]) for own in case.truths]
    said = [min(own) if isinstance(own, frozenset) else own for own in case.answers[model]]
    categories = [*PATHS, *NO_ANSWERS]
    for metric, depth in {"cohen_kappa": -1, "bucket_kappa": 0}.items():
        sides = [
            np.array([categories.index(PATHS.get(x, [x])[depth]) for x in side])
            for side in (truth, said)
        ]
        found[metric, "(all)"] = lambda w, sides=sides: _kappa(w, *sides)
    pairs = list(zip(truth, said, strict=True))
    for depth in (1, 2, 3):
        same = [PATHS.get(t, [t])[:depth] == PATHS.get(s, [s])[:depth] for t, s in pairs]
        mean("level_accuracy", np.array(same), class_=str(depth))
    rankings = [[LABELS[i] for i in np.argsort(-own)] for own in case.chances[model]]
    for k in (2, 3, 5):
        hits = [s in PATHS and t in own[:k] for (t, s), own in zip(pairs, rankings, strict=True)]
        mean(f"top_{k}_accuracy", np.array(hits), np.array(truth) != "unsure")
    if case.shape == "grades":
        t, s = (np.array([categories.index(x) for x in side]) for side in (truth, said))
        graded = np.maximum(t, s) < len(LABELS)
        mean("mean_absolute_error", abs(s - t) * graded, graded)
        mean("mean_signed_error", (s - t) * graded, graded)
        mean("within_one_accuracy", right | (graded & (abs(s - t) == 1)))
        for power, metric in enumerate(("linear_kappa", "quadratic_kappa"), start=1):
            found[metric, "(all)"] = lambda w, p=power: _kappa(w[graded], t[graded], s[graded], p)


def sum_of_squared_influences(figure, w, units):
    step = 1e-5
    moved = [w * step * (units == unit) for unit in np.unique(units)]
    return sum(((figure(w + own) - figure(w - own)) / (2 * step)) ** 2 for own in moved)
