import numpy as np
import pytest

import fourcounts
from harness.writers import WRITERS


def test_many_probabilities_with_decimal_commas_give_numpys_figures(tmp_path):
    rng = np.random.default_rng(0)
    chances, truth = rng.dirichlet(np.ones(300), 40), rng.integers(300, size=40)
    truth[:25] = chances.argmax(axis=1)[:25]
    labels = [f"L{i}" for i in range(300)]
    lines = [["item_id", *(f"p_{label}" for label in labels)]]
    lines += [
        [str(i), *(f"{p:.12f}".replace(".", ",") for p in row)] for i, row in enumerate(chances)
    ]
    (tmp_path / "m.csv").write_text("\n".join(map(";".join, lines)))
    WRITERS[".csv"](tmp_path / "v1.csv", [["item_id", "label"], *enumerate(f"L{i}" for i in truth)])
    scores = fourcounts.score(
        tmp_path / "v1.csv", tmp_path / "m.csv", {"version": 1, "labels": labels}
    )
    assert scores.scorecard["n_correct"].to_list() == [(chances.argmax(axis=1) == truth).sum()]
    assert sorted(scores.outcomes["confidence"]) == pytest.approx(sorted(chances.max(axis=1)))
