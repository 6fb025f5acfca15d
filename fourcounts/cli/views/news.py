"""The lines that end a run: files that went, edited labels, and what each revision changed."""

from fourcounts.base.metrics import SPLITS
from fourcounts.base.text import count, listing
from fourcounts.build.outcome import Outcome
from fourcounts.cli.views.history import short_name
from fourcounts.cli.views.terminal import say
from fourcounts.rubric.model import Rubric
from fourcounts.store.manifest import Series

MOST_MODELS = 10


def say_news(outcome: Outcome) -> None:
    if outcome.kept:
        say(
            f"Gone, but their rows are kept and still count: {listing(outcome.kept, 3)}. "
            "`fourcounts forget` removes a model or a version for good."
        )
    for name, edits in outcome.edits.items():
        if n_items := sum(each.n_items for each in edits if not each.have_moved):
            labels = count(n_items, "label")
            say(f"{labels} changed in place in {name}: see the table `label_edits`.")
    shifted = {name for name, edits in outcome.edits.items() if any(e.have_moved for e in edits)}
    moved = [s for s in outcome.revised if s.revisions[-1].moves and s.reference not in shifted]
    for series in moved[:MOST_MODELS]:
        say(_against(series, outcome.manifest.in_force.rubric))
    if more := len(moved[MOST_MODELS:]):
        say(f"{count(more, 'more model')} with a new revision: see `fourcounts history MODEL`.")


def _against(series: Series, rubric: Rubric) -> str:
    """On the most held-out split that both revisions have, as `compare` would be."""
    newest = series.revisions[-1]
    split = max(newest.moves, key=SPLITS.index)
    move = newest.moves[split]
    where = f" on {split}" if newest.splits != ["dev"] else ""
    start = f"{series.model}{where}, against revision {move.previous_revision}:"
    if not move.verdict:
        return f"{start} no item that both answered"
    metric = short_name(rubric.ranking_metric, has_buckets=bool(rubric.buckets))
    parts = [f"fixed {move.fixed:,}, broke {move.broke:,}", f"{metric} {move.verdict}"]
    parts += ["a costly trade"] * move.is_costly_trade
    if move.n_newly_answered:
        parts.append(f"{count(move.n_newly_answered, 'new answer')} left out")
    return f"{start} {'; '.join(parts)}"
