"""Synthetic sheets of known truth, renamed, reordered and given decoy columns."""

import csv
import json
import random
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

LABELS = (
    ["0", "1"],
    ["0", "1"],
    ["no", "yes"],
    ["ham", "spam"],
    ["negative", "positive"],
    ["0", "1", "2"],
    ["1", "2", "3", "4", "5"],
    ["A", "B", "C", "D"],
    ["billing", "outage", "refund request"],
)
PLAIN_TRUTH = [
    "y_true",
    "gold",
    "label",
    "Ground Truth",
    "target",
    "actual",
    "true_label",
    "expected",
]
OTHER_TRUTH = [
    "sentiment",
    "obs",
    "response",
    "outcome",
    "diagnosis",
    "class",
    "intent",
    "Verified",
]
PLAIN_MODELS = ["y_pred", "prediction", "Predicted Label", "gpt-4o", "model_b", "llm", "lr_pred"]
OTHER_MODELS = ["umbrela", "svm", "new", "output", "fitted", "resnet50", "result", "decision"]
CODES = ["label_id", "class_index", "encoded"]
SCORES = ["y_prob", "score", "probability", "confidence", "proba"]
MATRICES = ["prob_{}", ".pred_{}", "p {}", "{}", "P({})", "{}_probability"]
CODINGS = {
    "boolean": lambda labels, k: ["False", "True"][k],
    "index": lambda labels, k: str(k),
    "numbered": lambda labels, k: f"LABEL_{k}",
    "bold": lambda labels, k: f"**{labels[k].title()}**.",
    "cue": lambda labels, k: f"Let me think.\nAnswer: {labels[k]}",
    "json": lambda labels, k: json.dumps({"why": "it fits", "verdict": labels[k]}),
}


@dataclass
class Sheet:
    labels: list[str]
    columns: dict[str, list[str]] = field(default_factory=dict)
    confusions: list[Counter] = field(default_factory=list)  # of each model, on the rows that count
    numbers: dict[str, tuple[str, int]] = field(default_factory=dict)  # role and model, by column
    traits: list[str] = field(default_factory=list)

    def add(self, names, cells, rng):
        """Under one of the names that is still free, which is returned."""
        free = [name for name in names if name not in self.columns]
        if free:
            self.columns[name := rng.choice(free)] = [str(cell) for cell in cells]
        return name if free else None

    def numbered(self):
        """The same figures, with each label's place for its name."""
        codes = {label: str(place) for place, label in enumerate(self.labels)}
        roles = {f"p:{label}": f"p:{code}" for label, code in codes.items()}
        return replace(
            self,
            labels=list(codes.values()),
            confusions=[
                Counter({(codes[t], codes[a]): n for (t, a), n in counts.items()})
                for counts in self.confusions
            ],
            numbers={k: (roles.get(role, role), m) for k, (role, m) in self.numbers.items()},
        )

    def write(self, path):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([self.columns, *zip(*self.columns.values(), strict=True)])


def sheet(seed, *, is_plain, has_decoys):
    """A plain sheet has customary names, and models that answer in the references' own words."""
    rng, draws = random.Random(seed), np.random.default_rng(seed)
    made = Sheet(labels := rng.choice(LABELS))
    n, k = rng.choice([40, 80, 200, 500]), len(labels)
    shares = draws.dirichlet([6] * k)
    truth = draws.permutation([*range(k), *range(k), *draws.choice(k, n - 2 * k, p=shares)])
    is_marked = np.zeros(n, bool) if is_plain or rng.random() > 0.15 else np.arange(n) % 7 == 3
    is_training = np.zeros(n, bool) if is_plain or rng.random() > 0.15 else np.arange(n) % 5 < 2
    _add_truth(made, truth, is_marked, rng, is_plain)
    if is_training.any():
        name, yes, no = rng.choice(
            [
                ("is_train", True, False),
                ("in_training_set", 1, 0),
                ("set", "train", "eval"),
                ("split", "train", "dev"),
                ("is_test", 0, 1),
                ("stage", "Training", "scoring"),
            ]
        )
        made.add([name], [yes if marked else no for marked in is_training], rng)
    n_models = rng.choice([1, 1, 1, 2, 3])
    for model in range(n_models):
        logits = draws.normal(size=(n, k)) + rng.uniform(0.8, 2.8) * np.eye(k)[truth]
        logits[:2] = 2 * np.eye(k)[(truth[:2] + 1) % k]  # so that no model is perfect
        chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        answers = chances.argmax(axis=1)
        counted = ~is_marked & ~is_training
        pairs = zip(truth[counted], answers[counted], strict=True)
        made.confusions.append(Counter((labels[t], labels[a]) for t, a in pairs))
        _add_model(made, chances, rng, model, is_plain=is_plain, is_alone=n_models == 1)
    if has_decoys:
        _add_decoys(made, truth, answers, is_marked, rng, draws)
    order = rng.sample(list(made.columns), len(made.columns))
    made.columns = {name: made.columns[name] for name in order}
    return made


def _add_truth(made, truth, is_marked, rng, is_plain):
    if not is_plain and not is_marked.any() and rng.random() < 0.1:
        pattern = rng.choice(["true_{}", "y_{}", "is_{}", "label_{}"])
        for code, label in enumerate(made.labels):
            made.add([pattern.format(label)], (truth == code).astype(int), rng)
        made.traits.append("one-hot")
        return
    marker = rng.choice(["NA", "-100", "#N/A", "nan"])
    cells = [marker if m else made.labels[t] for t, m in zip(truth, is_marked, strict=True)]
    made.add(PLAIN_TRUTH if is_plain or rng.random() < 0.5 else OTHER_TRUTH, cells, rng)


def _add_model(made, chances, rng, model, *, is_plain, is_alone):
    labels, answers = made.labels, chances.argmax(axis=1)
    forms = ["labels"] * 3 + ["coded", "coded"] + ["matrix", "both", "score"] * is_alone
    form = "labels" if is_plain else rng.choice(forms)
    if form == "score" and len(labels) == 2:
        name = made.add(["y_pred", "y_prob", "score", "prediction"], chances[:, 1].round(6), rng)
        made.numbers[name] = ("score", model)
        made.traits.append(form)
        return
    if form in ("matrix", "both"):
        pattern, is_numbered = rng.choice(MATRICES), rng.random() < 0.3
        for code, label in enumerate(labels):
            name = made.add(
                [pattern.format(code if is_numbered else label)], chances[:, code].round(6), rng
            )
            made.numbers[name] = (f"p:{label}", model)
    made.traits.append(form)
    if form == "matrix":
        return
    cells = [labels[a] for a in answers]
    if form == "coded":
        coding = rng.choice([name for name in CODINGS if name != "boolean" or len(labels) == 2])
        cells = [CODINGS[coding](labels, a) for a in answers]
        made.traits.append(coding)
    names = PLAIN_MODELS if is_plain or rng.random() < 0.5 else OTHER_MODELS
    # A Hugging Face pipeline calls its answer `label`, whatever else the sheet has.
    is_pipeline = not is_plain and is_alone and "label" not in made.columns and rng.random() < 0.2
    name = made.add(["label"] if is_pipeline else names, cells, rng)
    if form != "both" and rng.random() < 0.6:
        is_score = len(labels) == 2 and rng.random() < 0.5
        names = SCORES if is_score else ["confidence", "score", "conf"]
        names = names if is_alone else [f"{name.removesuffix('_pred')}_{n}" for n in names[1:]]
        number = made.add(names, (chances[:, 1] if is_score else chances.max(axis=1)).round(4), rng)
        made.numbers[number] = ("score" if is_score else "confidence", model)


def _add_decoys(made, truth, answers, is_marked, rng, draws):
    n, labels = len(truth), made.labels
    decoys = {
        "id": (["id", "Ticket", "uid", ""], range(n)),
        "text": (["text", "prompt", "review"], [f"Item {i} is a {labels[0]}?" for i in range(n)]),
        "copy": (
            ["topic", "label_name", "y", "original", "kind"],
            np.where(is_marked, "", np.array(labels)[truth]),
        ),
        "code": (CODES, np.where(is_marked, "", truth.astype(str))),
        "right": (
            ["correct", "is_correct", "hit", "good", "acc"],
            rng.choice([truth == answers, (truth == answers) * 1]),
        ),
        "flag": (["is_mobile", "paid", "sex", "x1", "gold_member"], draws.integers(0, 2, n)),
        "count": (["children", "class", "priority", "version"], draws.integers(0, 4, n)),
        "group": (["category", "region", "language"], draws.choice(["de", "en", "fr"], n)),
        "share": (
            ["toxicity", "quality_score", "p_value", "rater_confidence"],
            draws.random(n).round(3),
        ),
        "amount": (
            ["age", "latency_ms", "credit_score"],
            (draws.normal(500, 90, n) + 60 * truth).round(1),
        ),
        "model": (["model", "model_version"], ["m-2024"] * n),
    }
    for kind in rng.sample(list(decoys), rng.randint(1, 5)):
        made.traits.append(f"{kind}:{made.add(*decoys[kind], rng)}")
