"""The quick form of benchmarks/decoys.py."""

from collections import Counter

import pytest

from fourcounts.actions.drafting import plan
from fourcounts.actions.drafting.choices import Flags
from fourcounts.actions.score import score_sources
from harness.decoy_trials import confusion, trial


@pytest.mark.parametrize("kind", ["plain", "plain, with decoys"])
def test_plain_sheets_need_no_option(tmp_path, kind):
    assert {trial(tmp_path / "s.csv", seed, kind)[1] for seed in range(15)} == {"right"}


def test_an_odd_sheet_gives_the_right_figures_or_a_question(tmp_path):
    found = Counter(trial(tmp_path / "s.csv", seed, "odd, with decoys")[1] for seed in range(50))
    assert set(found) <= {"right", "partly", "question"}
    assert found["right"] >= 20


def test_the_trials_count_what_the_pipeline_counts(tmp_path):
    waiting = {"one-hot", "matrix", "cue"}
    for seed in range(200):
        made, outcome, draft = trial(tmp_path / "s.csv", seed, "odd, with decoys")
        if outcome == "right" and waiting & set(made.traits):
            waiting -= set(made.traits)
            cards = score_sources(plan.sources_of(draft), plan.rubric_of(draft, Flags())).scorecard
            for model in draft.models:
                counts = confusion(made, draft, model)
                right = sum(n for (label, answer), n in counts.items() if label == answer)
                own = cards.filter(model_version=model.name).select("n_items", "n_correct")
                assert (counts.total(), right) in own.rows()
        if not waiting:
            return
    pytest.fail(f"no sheet had {waiting}")
