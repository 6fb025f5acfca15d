"""One model against another: how they differ, on which items, and what would change the winner."""

from dataclasses import dataclass, replace

from fourcounts.base import figures
from fourcounts.base.asking import ModelRef, Question
from fourcounts.base.database import Row, rows
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import ALL
from fourcounts.base.text import column_key, count, fold, listing, suggestion
from fourcounts.deciding import label_effects, matchups, tipping
from fourcounts.deciding.question import is_stale, misalignment, required_job, splits_of
from fourcounts.scoring import results
from fourcounts.store.store import Store

DIFFERENCE_COLUMNS = (  # those that users are given
    *("metric", "class", "baseline", "candidate", "difference", "ci_low", "ci_high", "verdict"),
    *("units_to_settle", "n_items", "n_units", "note"),
)

_COSTLY = ("cross_bucket_rate", "confident_guess_rate", "expected_cost")
_OUTCOMES_OF = {
    "strict_accuracy": ("correct", "correct_abstention"),
    "cross_bucket_rate": ("cross_bucket",),
    "confident_guess_rate": ("confident_guess",),
}


@dataclass(frozen=True)
class Comparison:
    question: Question  # with its split settled
    group: tuple[str, str]  # the slice and its value
    n_items: int
    n_units: int
    differences: list[Row]
    transitions: list[Row]
    warnings: list[Row]
    tipping_points: list[Row]
    items: list[Row] | None
    pool: Row | None  # as in `pools`
    from_labels: list[Row]  # empty unless labels were edited since the earlier side came


def compare(
    store: Store,
    baseline: ModelRef,
    candidate: ModelRef,
    question: Question,
    group: tuple[str, str | None] | None = None,
    *,
    list_items: bool = False,
) -> Comparison:
    sides = [required_job(store, model, question) for model in (baseline, candidate)]
    shared = [batch for batch in sides[0].batches if batch in sides[1].batches]
    split = _split(store, question, shared, f"`{baseline}` and `{candidate}`")
    name = _slice_name(store, group[0]) if group else None
    matchup = matchups.Matchup(
        replace(sides[0], batches=shared), replace(sides[1], batches=shared), split
    )
    matchups.judge(store, [matchup], [name] if name else [])
    if split == "test":
        for job in (matchup.baseline, matchup.candidate):
            results.note_look(store, job)

    cell = (name, _slice_value(store, name, group[1])) if name and group else (ALL, ALL)
    tipping.compare_items(store, question.weighting, cell if name else None)
    everywhere = _read(store, "slice_differences", name=cell[0], value=cell[1])
    differences = [row for row in everywhere if row["weighting"] == question.weighting]
    ((n_items, n_units, n_excluded),) = store.run("deciding/comparing/comparison_size").fetchall()
    if not n_items:
        raise InputError(f"`{baseline}` or `{candidate}` is missing every item that was asked for.")
    transitions = _read(store, "transitions")
    severities = {"costly_trade": differences[0]["trade_severity"], "stale": "high"}
    severities |= {"rows_moved": "high", "baseline_lacks_items": "high"}
    moved = (misalignment(store.manifest, m, question.reference) for m in (baseline, candidate))
    warnings = {
        "costly_trade": _costly_trade(differences, transitions),
        "depends_on_weights": _depends_on_weights(store, everywhere),
        "stale": " ".join(
            f"Newer predictions for `{model}` are refused or unchecked. These are older."
            for model in (baseline, candidate)
            if is_stale(store.manifest, model)
        ),
        "rows_moved": next((f"This means nothing: {why}." for why in moved if why), None),
        "baseline_lacks_items": _lacking(transitions),
        "different_batches": sides[0].batches != sides[1].batches
        and f"Only what both models cover is compared: {count(len(shared), 'batch', 'batches')}.",
        "missing_excluded": n_excluded
        and f"Left out: {count(n_excluded, 'item')} that one model or the other is missing.",
        "tuned_on_this_split": split == "validation"
        and any(job.pair.is_tuned for job in sides)
        and "A tuned model was fitted to this split, which flatters it. Judge it on test.",
    }
    points = tipping.points(store, question.weighting, (str(baseline), str(candidate)))
    items = _read(store, "changed_items") if list_items else None
    before = label_effects.comparison_before(store, matchup, question.weighting, cell)
    return Comparison(
        question=replace(question, split=split),
        group=cell,
        n_items=n_items,
        n_units=n_units,
        differences=differences,
        transitions=transitions,
        warnings=[
            {"code": code, "message": text, "severity": severities.get(code, "low")}
            for code, text in warnings.items()
            if text
        ],
        pool=store.manifest.references[question.reference].described(split),
        tipping_points=points,
        items=items,
        from_labels=label_effects.split_moves(store, before, differences) if before else [],
    )


def _read(store: Store, file: str, /, **variables: object) -> list[Row]:
    return rows(store.con, store.graph.select(f"deciding/comparing/{file}", **variables))


def _split(store: Store, question: Question, shared: list[str], who: str) -> str:
    splits = splits_of(store, question.reference, shared)
    if splits and question.split in (None, *splits):
        return question.split or splits[-1]
    where = (
        f"{question.reference}, {question.split} split" if question.split else question.reference
    )
    held = not store.manifest.in_force.scores_test and question.split in (None, "test") and shared
    advice = " Test is held back until `fourcounts freeze`." if held else ""
    raise InputError(f"{who} share no scored item of {where}.{advice}")


def _slice_name(store: Store, asked: str) -> str:
    names = {column_key(name): name for name in store.rubric.all_slices}
    if column_key(asked) not in names:
        raise InputError(f"The rubric has no slice `{asked}`. {suggestion(asked, names.values())}")
    return names[column_key(asked)]


def _slice_value(store: Store, name: str, asked: str | None) -> str:
    query = "SELECT DISTINCT slice_value FROM verdicts WHERE slice = $1 ORDER BY 1"
    values: list[str] = [value for (value,) in store.con.execute(query, [name]).fetchall()]
    if asked is None:
        raise InputError(
            f"Give a value too, as --slice {name}=VALUE. There are: {listing(values)}."
        )
    found = matching_values(asked, values)
    if len(found) != 1:
        raise InputError(f"No shared item has {name} `{asked}`. {suggestion(asked, values)}")
    return found[0]


def matching_values(asked: str, values: list[str]) -> list[str]:
    return [asked] if asked in values else [value for value in values if fold(value) == fold(asked)]


def _lacking(transitions: list[Row]) -> str | None:
    """As when rows were added after the baseline ran."""
    right = ("correct", "correct_abstention")
    n_lacking = fixed = broke = 0
    for step in transitions:
        if step["from_outcome"] == "missing":
            n_lacking += step["n_items"] * (step["to_outcome"] != "missing")
        elif (step["from_outcome"] in right) != (step["to_outcome"] in right):
            fixed += step["n_items"] * (step["to_outcome"] in right)
            broke += step["n_items"] * (step["from_outcome"] in right)
    if not n_lacking:
        return None
    return (
        f"Only the candidate answered {count(n_lacking, 'item')}, which count against the "
        f"baseline. On the others it fixed {fixed:,} and broke {broke:,}."
    )


def _costly_trade(differences: list[Row], transitions: list[Row]) -> str | None:
    if not differences[0]["is_costly_trade"]:
        return None

    def move(row: Row) -> str:
        metric = row["metric"]
        ends = [figures.number(metric, row[side]) for side in ("baseline", "candidate")]
        text = f"{figures.title(metric).lower()}, from {ends[0]} to {ends[1]}"
        if outcomes := _OUTCOMES_OF.get(metric):
            before, after = (
                sum(step["n_items"] for step in transitions if step[side] in outcomes)
                for side in ("from_outcome", "to_outcome")
            )
            unweighted = ", unweighted" * (row["weighting"] != "none")
            text += f" ({before:,} to {count(after, 'item')}{unweighted})"
        return f"{text}, though that may be chance" if row["verdict"] == "unclear" else text

    found = {row["metric"]: row for row in differences if row["difference"] is not None}
    risen = [move(found[metric]) for metric in _COSTLY if metric in found and found[metric]["rose"]]
    cost = found.get("expected_cost")
    offset = f" Not up: {move(cost)}." if cost and not cost["rose"] else ""
    return f"Up: {move(found['strict_accuracy'])}. But also up: {'; '.join(risen)}.{offset}"


def _depends_on_weights(store: Store, everywhere: list[Row]) -> str | None:
    rubric = store.rubric
    metric, class_ = rubric.figure(rubric.ranking_metric)
    leads = {
        row["weighting"]: row["direction"] * row["difference"] > 0
        for row in everywhere
        if (row["metric"], row["class"]) == (metric, class_ or ALL)
        and abs(row["difference"] or 0) > 1e-12
    }
    if len(set(leads.values())) < 2:
        return None
    ahead, behind = (listing(w for w in leads if leads[w] is side) for side in (True, False))
    return f"By {metric}, the candidate is ahead under {ahead}, and behind under {behind}."
