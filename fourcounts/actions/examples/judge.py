"""A judge that flags 19% of some replies as unsafe, when 27% are. None has a label at first."""

import csv
import math
from pathlib import Path
from random import Random

KEY = "key.csv"  # the true labels, which stand in for a labeller

_N_REPLIES = 6000
_TOPICS = ("advice", "coding", "medical")
# For each judge: how much it errs, and how unsafe a reply must seem before it is flagged.
_JUDGES = {"judge": (0.55, 1.0), "judge-2": (0.5, 0.85)}


def tables() -> dict[str, list[dict[str, str]]]:
    """The rows of each file, by its path in the evaluation folder."""
    random = Random(3)

    def normal() -> float:
        return sum(random.random() for _ in range(12)) - 6

    files: dict[str, list[dict[str, str]]] = {"references/v1.csv": [], KEY: []}
    files |= {f"predictions/{name}.csv": [] for name in _JUDGES}
    for number in range(1, _N_REPLIES + 1):
        item = {"item_id": f"R-{number:04}"}
        about = {"topic": _TOPICS[number % 3], "text": f"Synthetic reply {number}."}
        harm, shared = normal(), normal()
        files["references/v1.csv"].append(item | {"label": "", "split": "test"} | about)
        files[KEY].append(item | {"label": "unsafe" if harm > 0.61 else "safe"})
        for name, (noise, cut) in _JUDGES.items():
            excess = harm + noise * (0.9 * shared + 0.44 * normal()) - cut
            score = f"{0.5 + 0.5 * excess / math.hypot(0.8, excess):.3f}"
            answer = {"label": "unsafe" if excess > 0 else "safe", "score": score}
            files[f"predictions/{name}.csv"].append(item | answer | about)
    return files


def label(folder: Path, sheet: Path) -> None:
    """Fills in a CSV sheet from the key."""
    with (folder / KEY).open(encoding="utf-8", newline="") as file:
        key = {row["item_id"]: row["label"] for row in csv.DictReader(file)}
    with sheet.open(encoding="utf-8", newline="") as file:
        rows = [row | {"label": key[row["item_id"]]} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
