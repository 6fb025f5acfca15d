"""Rare defects: the model that finds none of them has the higher accuracy."""

# (reference, the detector's answer, how many tasks)
_COUNTS = (
    ("defect", "defect", 80),
    ("defect", "healthy", 20),
    ("healthy", "defect", 198),
    ("healthy", "healthy", 9702),
)


def tables() -> dict[str, list[dict[str, str]]]:
    """The rows of each file, by its path in the evaluation folder."""
    pairs = [(reference, answer) for reference, answer, n in _COUNTS for _ in range(n)]
    tasks = {f"T-{number:05}": pair for number, pair in enumerate(pairs, start=1)}
    return {
        "references/v1.csv": [
            {"item_id": task, "label": reference, "split": "test"}
            for task, (reference, _) in tasks.items()
        ],
        "predictions/detector.csv": [
            {"item_id": task, "label": answer} for task, (_, answer) in tasks.items()
        ],
        "predictions/always-healthy.csv": [{"item_id": task, "label": "healthy"} for task in tasks],
    }
