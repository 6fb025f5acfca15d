"""From files and flags to a draft, and from a draft to settings."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NoReturn

from fourcounts.actions.drafting import (
    codings,
    families,
    groups,
    labels,
    models,
    pool,
    probabilities,
    recoding,
    references,
    reserved,
    scores,
    set_models,
    sets,
    structure,
    words,
)
from fourcounts.actions.drafting.choices import Doubt, Draft, Entry, Flags
from fourcounts.actions.drafting.survey import Table, survey
from fourcounts.actions.gathering import Given, named_path, sources_in
from fourcounts.base import settings_file
from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.base.graph import Graph
from fourcounts.base.text import fold, listing
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.readers.options import ReaderOptions
from fourcounts.ingest.readers.tools import inspect_ai, label_studio, lm_eval, promptfoo
from fourcounts.ingest.settings import SourceSettings
from fourcounts.rubric.model import Rubric

_HOLD_BOTH = (inspect_ai.NAME, lm_eval.NAME, promptfoo.NAME, label_studio.NAME)


def read(
    con: Connection, answers: Given | None, predictions: Sequence[Given], flags: Flags
) -> tuple[Table | None, list[Table]]:
    """The references, and each file that is to hold predictions, which may be the same one."""
    graph, options = Graph(con), _reader_options(flags)
    first, paths = None, predictions
    tables: dict[Given, Table] = {}
    if answers:
        first = survey(graph, "file_0", answers, "references", flags.columns, options)
        # A log's targets and its replies are different rows of one file.
        tables = {} if first.tool in _HOLD_BOTH else {answers.resolve(): first}
        paths = predictions or [answers]
    for path in paths:
        if path.resolve() not in tables:
            tables[path.resolve()] = survey(
                graph,
                f"file_{len(tables) + 1}",
                path,
                "predictions",
                flags.columns,
                options,
                are_sets=flags.asks_for_sets,
            )
    used = {key for table in (first, *tables.values()) if table for key in table.options}
    for key in options.model_dump(exclude_defaults=True).keys() - used:
        if key == "sheet":
            raise InputError("--sheet: none of the files is a workbook. Leave it out.")
        raise InputError(f"--set: `{key}` bears on none of the files. Leave it out.")
    found = list(dict.fromkeys(tables[path.resolve()] for path in paths))
    every = {table for table in (first, *found) if table}
    values = [text for table in every for text in families.values_in(table)]
    whole = {table: families.with_one_hot(table, values) for table in every}
    return first and whole[first], [whole[table] for table in found]


def _reader_options(flags: Flags) -> ReaderOptions:
    given = {"sheet": flags.sheet} if flags.sheet else {}
    for text in flags.set:
        key, _, value = text.partition("=")
        if not value:
            raise InputError(f"--set {text}: write it as KEY=VALUE, such as scorer=answer.")
        given[key.strip()] = value
    return settings_file.from_mapping(ReaderOptions, given, "--set")


def decide_for_folder(answers: Table | None, predictions: list[Table], flags: Flags) -> Draft:
    """As `decide`, but a folder may start with no labels."""
    if answers and not pool.empty_label(answers, flags):
        return decide(answers, predictions, flags)
    _refuse_unknown_columns(predictions, flags)
    stand_in, settled = pool.with_stand_in(answers, predictions, flags)
    draft = decide(stand_in, [stand_in if t is answers else t for t in predictions], settled)
    pool.finish(draft, has_file=answers is not None)
    return draft


def decide(
    answers: Table, predictions: list[Table], flags: Flags, declared: Rubric | None = None
) -> Draft:
    """Raises a `Doubt` at the first choice that neither the flags nor the files settle."""
    others = [table for table in predictions if table is not answers]
    _refuse_unknown_columns(predictions, flags)
    draft = references.start(answers, others, flags, declared)
    # A shell's *.csv takes in the references too.
    required = {table: table in others or not others for table in predictions}
    if draft.sets is None:
        _add_models(draft, required, flags)
    else:
        for table, is_required in required.items():
            own = draft.references.table if table is answers else table
            set_models.add(draft, own, flags, required=is_required)
        sets.settle_blanks(draft, flags)
    _name_apart(draft.models)
    groups.add(draft, flags)
    structure.settle(draft, flags)
    return draft


def _add_models(draft: Draft, required: dict[Table, bool], flags: Flags) -> None:
    """Those that give one label an item. `required` says of each file whether it must have one."""
    files = [models.find(draft, table, flags, required=must) for table, must in required.items()]
    for found in files:
        probabilities.add(draft, found, flags)
    draft.models = [entry for found in files for entry in found.entries]
    if len(draft.labels) == 1 and not draft.models and (files[0].unread or files[0].doubtful):
        _refuse_to_guess(draft, files[0], flags)
    labels.settle(draft, flags)
    for found in files:
        scores.attach(draft, found, flags)
        scores.add_models(draft, found, flags, required=required[found.blank.table])
        if not found.entries and required[found.blank.table]:
            _refuse_to_guess(draft, found, flags)
    draft.models = [entry for found in files for entry in found.entries]
    scores.apply_threshold(draft, flags)
    for found in files:
        scores.warn_of_unused(draft, found, flags)
        for entry in found.entries:
            reserved.settle(draft, entry, found.free)
            recoding.check_each_model(draft, entry)
    references.warn_of_swap(draft, flags)
    _sort_other_answers(draft, flags)


def _refuse_unknown_columns(predictions: list[Table], flags: Flags) -> None:
    for flag, names in {
        "--predicted": flags.predicted,
        "--ranked": flags.ranked,
        "--prediction-id": flags.prediction_id,
        "--confidence": [flags.confidence],
        "--score": [flags.score],
    }.items():
        for name in filter(None, names):
            if not any(table.get(name) for table in predictions) and "*" not in name:
                predictions[0].named(name, flag)


def _refuse_to_guess(draft: Draft, found: models.Found, flags: Flags) -> NoReturn:
    """No column of a file is surely a model's."""
    table = found.blank.table
    unread = [c for c in found.unread if c.is_categorical] or found.unread
    if len(unread) == 1 and not found.doubtful:
        entry = Entry(table.name, table, found.blank.columns | {"label": unread[0]})
        recoding.check(draft, entry, flags, is_named=False)
    is_binary = len(draft.labels) == 2
    numbers = [c for c in found.free if is_binary and c.is_numeric and not c.is_categorical]
    numbers.sort(key=lambda column: not words.names_score(column.key))
    coded = [c for c in found.free if 1 < c.n_distinct <= len(draft.labels)]
    likely = [*found.unread, *found.doubtful, *numbers, *coded]
    if not found.free:
        raise InputError(f"{table.path}: it has no model's answers. Give --predictions FILE.")
    question = f"which column holds a model's answers ({listing(draft.labels, 4)})?"
    if found.doubtful:
        names = listing(column.name for column in found.doubtful)
        question += f" {names} may be right answers or flags instead."
    if not is_binary and any(c.has_fractions for c in found.free):
        question += " Probabilities need a column for every label, such as p_<label>."
    if not flags.reference:
        truth = draft.references.columns["label"].name
        question += f" If `{truth}` is not the right answers, name those with --reference."
    raise Doubt(table, question, "predicted", dict.fromkeys(likely or found.free))


def _name_apart(entries: list[Entry]) -> None:
    repeats = Counter(entry.name for entry in entries)
    used = set()
    for entry in entries:
        folder = named_path(entry.table.path).parent.name
        name = f"{folder}-{entry.name}" if repeats[entry.name] > 1 else entry.name
        entry.name = name = name.replace("*", "_").strip() or "model"  # a key with * is a glob
        n = 1
        while entry.name in used:
            n += 1
            entry.name = f"{name}-{n}"
        used.add(entry.name)


def _sort_other_answers(draft: Draft, flags: Flags) -> None:
    """An answer that is no label is a way to abstain, or else invalid."""
    keys = draft.label_keys
    # A model may come to use the references' own word for "cannot tell".
    abstain = {fold(text): text for text in draft.unanswerable}
    for entry in draft.models:
        column, read = entry.columns.get("label"), codings.reader(entry.coding)
        for text, n in column.commonest if column else ():
            if (key := read(text)) in keys or not key:
                continue
            if words.is_silent(key):
                abstain.setdefault(key, text if key == fold(text) else key)
            elif not entry.coding.extract:
                entry.strays[text] = n
    draft.abstain = sorted(abstain.values())
    for answer, label in codings.given(flags).aliases.items():
        is_abstention = words.is_silent(label) or (
            draft.declared and label in draft.declared.abstain
        )
        if fold(answer) != fold(label) and not is_abstention:
            labels.named(draft, label, "--alias")


def rubric_of(draft: Draft, flags: Flags) -> Rubric:
    """The drafted rubric, or the user's own with what the options set."""
    weightings = {"traffic": {"column": draft.weight}} if draft.weight else {}
    if rubric := draft.declared:
        changes: dict[str, Any] = {
            "unit": draft.unit,
            "slices": flags.slice and draft.slices,
            "positive": flags.positive,
            "ignore": draft.ignore,
            "multi_label": draft.sets,
            "labels": [*rubric.labels, *(x for x in flags.label if not rubric.label(x))],
        }
        own = rubric.model_dump(exclude_unset=True)
        changes["weightings"] = weightings and own.get("weightings", {}) | weightings
        own |= {key: value for key, value in changes.items() if value}
        return settings_file.from_mapping(Rubric, own, "the rubric, as the options amend it")
    keys = ("labels", "positive", "abstain", "unanswerable", "ignore", "unit", "slices")
    given = {"version": "1", "weightings": weightings, **{key: getattr(draft, key) for key in keys}}
    given |= _shape_of(draft)
    shown = f"the rubric drawn from {draft.references.table.path}"
    return settings_file.from_mapping(Rubric, given, shown)


def _shape_of(draft: Draft) -> dict[str, Any]:
    """The rubric's keys for several, nested and ordered labels, where they are set."""
    keys = {
        "multi_label": draft.sets is not None and (draft.sets or True),
        "ordered": draft.is_ordered,
        "buckets": draft.buckets,
        "bucket_answers": draft.bucket_answers,
    }
    return {key: value for key, value in keys.items() if value}


def reading_of(entry: Entry, *, in_sheet: bool) -> dict[str, Any]:
    """An entry of sources.yaml, but for its path. `in_sheet`: a model beside the answers."""
    columns = {role: c.name for role, c in entry.columns.items() if in_sheet or role != c.key}
    one_hot = dict(entry.columns["label"].parts) if "label" in entry.columns else {}
    reading = {
        "columns": {role: name for role, name in columns.items() if role != "label" or not one_hot},
        "one_hot": one_hot,
        "splits": entry.splits,
        "extract": entry.coding.extract,
        "aliases": entry.coding.aliases,
        "threshold": entry.threshold is not None and {"fixed": entry.threshold},
    }
    return entry.table.options | {key: value for key, value in reading.items() if value}


def sources_of(draft: Draft) -> list[Source]:
    """For scoring in memory."""
    truth, path = draft.references, draft.references.table.path
    given = {
        "references": {truth.name: reading_of(truth, in_sheet=False)},
        "predictions": {
            m.name: {"path": str(m.table.path), **reading_of(m, in_sheet=m.table is truth.table)}
            for m in draft.models
        },
    }
    settings = settings_file.from_mapping(SourceSettings, given, str(path))
    sides = {model.name: model.table.path for model in draft.models}
    return sources_in((truth.name, path), sides, settings)
