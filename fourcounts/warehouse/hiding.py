"""Which of users' own columns the views leave empty for an item that is held back.

Any of them may give the label away: a copy of it, a flag `correct`, an annotator's reasons.
"""

from collections.abc import Sequence

from fourcounts.base.text import column_key
from fourcounts.staging.views import TEST_COLUMNS
from fourcounts.store import held_back
from fourcounts.store.store import Store

_EXPECTED = ("expected_direction", "watched_label")  # what a behavioural test takes to be right


def of_references(store: Store, extras: Sequence[str]) -> list[str]:
    """All but those that describe the exam: slices, units, weights and the like."""
    rubric = store.rubric
    if store.manifest.in_force.scores_test:
        return []
    shown = {*rubric.scoring_columns, *rubric.all_slices, *TEST_COLUMNS} - {*_EXPECTED}
    return [name for name in extras if name.removeprefix("ref_") not in map(column_key, shown)]


def of_predictions(store: Store, extras: Sequence[str]) -> list[str]:
    """Also makes the table `internal.held_back`, if there is anything to hide."""
    manifest, rubric = store.manifest, store.rubric
    own = {f"p_{column_key(word)}" for word in (*rubric.labels, *rubric.abstain)}
    parts = (p for m in manifest.models.values() for r in m.revisions for p in r.shards.values())
    # Such as `p_true`, the probability that the model gave to the right answer.
    has_others = any(key.startswith("p_") and key not in own for p in parts for key in p.columns)
    hidden = [*extras, *["probabilities"] * has_others]
    if manifest.in_force.scores_test or not hidden:
        return []
    if not (tested := held_back.ids_in_test(store.objects, manifest, or_unknown=True)):
        return []
    store.run("statements/create_held_back", tested=tested)
    return hidden
