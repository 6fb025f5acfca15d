"""Views over stored references and predictions, typed and coded by the rubric."""

from collections.abc import Iterable, Mapping
from typing import Literal

from fourcounts.base.metrics import BLANK, SPLITS
from fourcounts.base.text import column_key, fold, natural_key
from fourcounts.rubric.model import Rubric
from fourcounts.store.manifest import Kind, Part
from fourcounts.store.store import Store

# Up to so many references are kept as a table, and more are read through a view.
FEW_ROWS = 50_000

RANKED = "ranked_labels"  # the column of predictions that lists labels, the likeliest first

# Columns that every reference version has, and their names in `inputs/coded_references.sql`.
BUILT_IN = {
    "item_id": "item_id",
    "label": "reference_name",
    "split": "split",
    "unanswerable": "is_unanswerable",
}

# The columns that define a behavioural test, and how each is sealed.
TEST_COLUMNS: dict[str, Literal["text", "number"]] = {
    "test_type": "text",
    "capability": "text",
    "case_id": "text",
    "expected_direction": "text",
    "watched_label": "text",
    "tolerance": "number",
}


def slice_column(rubric: Rubric, name: str) -> str:
    """The column of `reference_rows`, and of all that is made from it, with a slice's values."""
    return f"slice_{rubric.all_slices.index(name)}"


def slice_columns(rubric: Rubric, names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, slice_column(rubric, name)) for name in names]


def has_tests(batches: Mapping[str, Part]) -> bool:
    return any("test_type" in part.columns for part in batches.values())


def load_references(
    store: Store, batches: Mapping[str, Part], *, view: str = "reference_rows", dedupe: bool = False
) -> None:
    """Defines `reference_rows`, or a copy of it under the name `view`."""
    rubric, graph = store.rubric, store.graph
    copy = "" if view == "reference_rows" else f"_of_{view}"
    present = {key for part in batches.values() for key in part.columns}
    _load_parts(store, "references", f"reference_rows_parts{copy}", copy, {"": batches})
    picked = set()

    def column(name: str | None) -> str | None:
        picked.add(key := column_key(name or ""))
        if key in BUILT_IN:
            return BUILT_IN[key]
        return f"ref_{key}" if key in present else "batch" if key == "batch" else None

    multiplier = column(rubric.costs.multiplier) if rubric.costs else None
    weighting_columns = [(column(w.column), column(w.by)) for w in rubric.all_weightings.values()]
    numbers = {"copy": copy, "multiplier": multiplier, "weighting_columns": weighting_columns}
    undecided = column("undecided")
    if rubric.multi_label:
        sets = f"reference_sets{copy}"
        graph.define("inputs/reference_sets", alias=sets, copy=copy, undecided=undecided)
    graph.define(
        "inputs/coded_references",
        alias=f"coded_references{copy}",
        is_one_part=len(batches) == 1,
        dedupe=dedupe,
        undecided=undecided,
        tests=has_tests(batches) and {key: column(key) for key in TEST_COLUMNS},
        unit=column(rubric.unit) if rubric.unit else "item_id",
        slice_columns=[column(n) if n in rubric.slices else "batch" for n in rubric.all_slices],
        scored_splits=SPLITS if store.manifest.in_force.scores_test else SPLITS[:-1],
        names_references=not picked.isdisjoint({"label", "unanswerable"}),
        **numbers,
    )
    if any(by for _, by in weighting_columns):
        _load_groups(store, copy)
    is_small = sum(part.n_rows for part in batches.values()) <= FEW_ROWS
    graph.define("inputs/reference_rows", alias=view, is_small=is_small, **numbers)
    graph.relation(view)


def load_designs(store: Store, designs: Mapping[str, str]) -> None:
    store.graph.share(drawn_splits=sorted(designs))
    if designs:
        store.graph.provide("design", f"FROM {store.objects.scan(designs.values(), 'design')}")


def load_items(store: Store, designs: Mapping[str, str] | None = None) -> None:
    """Makes the view `items` over `reference_rows`. `designs` has each drawn split's object."""
    rubric = store.rubric
    load_designs(store, designs or {})
    weightings = list(rubric.all_weightings.values())
    floored = [
        (i, w.open_groups)
        for i, w in enumerate(weightings)
        if w.shares and w.open_groups and rubric.groups_by_difficulty(w)
    ]
    store.graph.define("inputs/items", floored=floored)
    store.graph.relation("items")


def load_tests(store: Store) -> None:
    """Makes the view `test_rows` over `reference_rows`, for batches that `has_tests`."""
    rubric = store.rubric
    texts = store.run("ingest/distinct_texts", relation="reference_rows", column="watched_label")
    watched = {text: rubric.label(text) for (text,) in texts.fetchall()}
    watched[None] = rubric.label(rubric.positive or "")
    codes = [(text, rubric.labels.index(label)) for text, label in watched.items() if label]
    store.graph.load("watched_words", {"spelling": "VARCHAR", "code": "SMALLINT"}, codes)
    store.graph.relation("test_rows")


def load_predictions(
    store: Store,
    shards: Mapping[str, Mapping[str, Part]],
    *,
    view: str = "prediction_rows",
    dedupe: bool = False,
    has_float_ids: bool = False,
) -> None:
    """Defines `prediction_rows`, or a copy of it under the name `view`.

    `shards` holds the parts of each owner: a model, or a pair that is being scored. With
    `has_float_ids`, ids are spelled as in `reference_rows`.
    """
    graph, copy = store.graph, "" if view == "prediction_rows" else f"_of_{view}"
    _load_parts(store, "predictions", f"prediction_rows_parts{copy}", copy, shards)
    given = "given_rows" if has_float_ids else view
    is_one_part = sum(map(len, shards.values())) == 1
    graph.define(
        "inputs/prediction_rows",
        alias=given,
        copy=copy,
        is_one_part=is_one_part,
        dedupe=dedupe,
        has_lists=any(RANKED in part.columns for own in shards.values() for part in own.values()),
    )
    if has_float_ids:
        graph.define("inputs/respelled_ids", alias=view)
    graph.relation(view)


def answer_source(part: Part, rubric: Rubric) -> Literal["label", "probabilities", "score"] | None:
    if "label" in part.columns:
        return "label"
    if rubric.multi_label:
        return "score" if has_chances(part, rubric) else None
    given = {key[2:] for key in part.columns if key.startswith("p_")}
    if has_chances(part, rubric) and given <= set(map(column_key, rubric.answers + rubric.abstain)):
        return "probabilities"
    return "score" if "score" in part.columns else None


def has_chances(part: Part, rubric: Rubric) -> bool:
    """Whether each label has a `p_<label>` column of its own."""
    given = {key[2:] for key in part.columns if key.startswith("p_")}
    if len(given) < len(rubric.labels):
        return False
    return len(given.intersection(map(column_key, rubric.labels))) == len(rubric.labels)


def has_ranking(part: Part, rubric: Rubric) -> bool:
    return not rubric.multi_label and (RANKED in part.columns or has_chances(part, rubric))


def has_scores(part: Part, rubric: Rubric) -> bool:
    """Whether a threshold can be put on the part."""
    if rubric.multi_label:
        return has_chances(part, rubric)
    if not rubric.is_binary:
        return False
    (positive,) = rubric.expand(rubric.positive or "")
    return "score" in part.columns or f"p_{column_key(positive)}" in part.columns


def has_confidences(part: Part, rubric: Rubric) -> bool:
    if rubric.multi_label:
        return "confidence" in part.columns
    names = {"confidence", *(f"p_{column_key(label)}" for label in rubric.labels)}
    return not names.isdisjoint(part.columns)


def _load_parts(
    store: Store, kind: Kind, table: str, copy: str, owned: Mapping[str, Mapping[str, Part]]
) -> None:
    """Supplies the parts' stored rows, and the `table` of what is known of each part."""
    store.supply(f"stored_{kind}{copy}", (p for own in owned.values() for p in own.values()), kind)
    values = []
    for owner, parts in owned.items():
        for position, name in enumerate(sorted(parts, key=natural_key)):
            part = parts[name]
            place = f"{part.path} {part.counted_in}" if len(parts) > 1 else part.counted_in
            source = answer_source(part, store.rubric)
            values.append(
                (owner, name, part.object, position, place, source, "score" in part.columns)
            )
    columns = dict.fromkeys(("owner", "name", "object"), "VARCHAR")
    columns |= {"position": "INTEGER", "place": "VARCHAR", "answer_source": "VARCHAR"}
    store.graph.load(table, columns | {"has_score": "BOOLEAN"}, values)


def _load_groups(store: Store, copy: str) -> None:
    """Groups match as labels do, which takes Python."""
    coded, found = store.graph.relation(f"coded_references{copy}"), []
    for i, weighting in enumerate(store.rubric.all_weightings.values()):
        if weighting.by:
            declared = {fold(group): (group, amount) for group, amount in weighting.groups.items()}
            if store.rubric.groups_by_difficulty(weighting):
                least = 0 if weighting.shares else min(weighting.groups.values())  # see items.sql
                declared |= {name: (name, least) for name in weighting.open_groups}
            texts = store.run(
                "ingest/distinct_texts", relation=coded, column=f"group_text_{i}"
            ).fetchall()
            spellings = {BLANK, *(text for (text,) in texts)}
            found += [(i, s, *declared[fold(s)]) for s in sorted(spellings) if fold(s) in declared]
    columns = {"weighting": "INTEGER", "spelling": "VARCHAR", "name": "VARCHAR", "amount": "DOUBLE"}
    store.graph.load(f"weight_groups{copy}", columns, found)
