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


def tables() -> dict[str, list[dict[str, str]]]:
    """The rows of each file, by its path in the evaluation folder."""
    requests = [(difficulty, right) for difficulty, right, n in _COUNTS for _ in range(n)]
    references = []
    answers: dict[str, list[dict[str, str]]] = {"A": [], "B": []}
    for number, (difficulty, right) in enumerate(requests, start=1):
        item_id = f"R-{number:03}"
        label, other = _LABELS[number % 3], _LABELS[(number + 1 + number % 2) % 3]
        references.append(
            {"item_id": item_id, "label": label, "split": "test", "difficulty": difficulty}
        )
        for model, rows in answers.items():
            rows.append({"item_id": item_id, "label": label if model in right else other})
    return {"references/v1.csv": references} | {
        f"predictions/{model}.csv": rows for model, rows in answers.items()
    }
