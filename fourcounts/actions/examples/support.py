"""Support requests: the winner depends on how much the challenge cases count."""

_LABELS = ("billing", "delivery", "account")

# (difficulty, the models that are right, how many requests)
_COUNTS = (
    ("routine", ("A", "B"), 87),
    ("routine", ("A",), 11),
    ("routine", ("B",), 1),
    ("routine", (), 1),
    ("challenge", ("A", "B"), 3),
    ("challenge", ("A",), 1),
    ("challenge", ("B",), 9),
    ("challenge", (), 7),
)

# The rubric derives `difficulty` from the features. The file repeats it, for those who read it.
_FEATURES = ("difficulty", "decisions", "needs_context", "evidence_complete")
_ROUTINE = ("1", "no", "yes")
_CHALLENGES = (("3", "no", "yes"), ("1", "yes", "yes"), ("2", "yes", "no"))
_TEST_COLUMNS = ("capability", "test_type", "case_id", "expected_direction", "watched_label")

# Each of the first requests has two variants. The INV one adds "this is not about <another topic>",
# and the DIR one takes back the request's own topic. A model trips on every nth of them.
_N_ORIGINALS = 40
_TRIPS_ON_EVERY = {"A": 2, "B": 20}


def tables() -> dict[str, list[dict[str, str]]]:
    """The rows of each file, by its path in the evaluation folder."""
    requests = [(difficulty, right) for difficulty, right, n in _COUNTS for _ in range(n)]
    references = []
    answers: dict[str, list[dict[str, str]]] = {"A": [], "B": []}
    for number, (difficulty, right) in enumerate(requests, start=1):
        item_id = f"R-{number:03}"
        label, other = _LABELS[number % 3], _LABELS[(number + 1 + number % 2) % 3]
        features = _ROUTINE if difficulty == "routine" else _CHALLENGES[number // 2 % 3]
        is_negated = difficulty == "challenge" and number % 2 == 0
        test = ("negation", "MFT", "", "", "") if is_negated else ("",) * 5
        references.append(_reference(item_id, label, (difficulty, *features), test))
        for model, rows in answers.items():
            rows.append(_answer(item_id, label if model in right else other, 0.7))
        if number > _N_ORIGINALS:
            continue
        for kind, watch in (("INV", ("", "")), ("DIR", ("down", label))):
            test = ("negation", kind, item_id, *watch)
            references.append(_reference(f"{item_id}-{kind}", "", ("",) * 4, test))
        for model, rows in answers.items():
            trips = number % _TRIPS_ON_EVERY[model] == 0
            rows.append(_answer(f"{item_id}-INV", other if trips else label, 0.7))
            rows.append(_answer(f"{item_id}-DIR", label, 0.9 if trips else 0.4))
    return {"references/v1.csv": references} | {
        f"predictions/{model}.csv": rows for model, rows in answers.items()
    }


def _reference(
    item_id: str, label: str, features: tuple[str, ...], test: tuple[str, ...]
) -> dict[str, str]:
    cells = zip((*_FEATURES, *_TEST_COLUMNS), (*features, *test), strict=True)
    return {"item_id": item_id, "label": label, "split": "test", **dict(cells)}


def _answer(item_id: str, label: str, probability: float) -> dict[str, str]:
    shares = {name: probability if name == label else (1 - probability) / 2 for name in _LABELS}
    return {"item_id": item_id, "label": label} | {f"p_{n}": f"{p:.2f}" for n, p in shares.items()}
