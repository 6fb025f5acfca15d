"""From files and flags to a draft, and from a draft to settings."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fourcounts.actions.drafting import groups, models, references, words
from fourcounts.actions.drafting.choices import Draft, Entry, Flags
from fourcounts.actions.drafting.survey import Table, survey
from fourcounts.base import settings_file
from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, fold, listing
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.readers.options import ReaderOptions
from fourcounts.ingest.readers.tools import inspect_ai, label_studio, lm_eval, promptfoo
from fourcounts.ingest.settings import SourceSettings
from fourcounts.rubric.model import Rubric

_HOLD_BOTH = (inspect_ai.NAME, lm_eval.NAME, promptfoo.NAME, label_studio.NAME)


def read(
    con: Connection, answers: Path, predictions: Sequence[Path], flags: Flags
) -> tuple[Table, list[Table]]:
    """The references, and each file that is to hold predictions, which may be the same one."""
    options = _reader_options(flags)
    first = survey(con, "file_0", answers, "references", flags.columns, options)
    # A log's targets and its replies are different rows of one file.
    tables = {} if first.tool in _HOLD_BOTH else {answers.resolve(): first}
    paths = predictions or [answers]
    for path in paths:
        if path.resolve() not in tables:
            tables[path.resolve()] = survey(
                con, f"file_{len(tables) + 1}", path, "predictions", flags.columns, options
            )
    used = {key for table in (first, *tables.values()) for key in table.options}
    for key in options.model_dump(exclude_defaults=True).keys() - used:
        if key == "sheet":
            raise InputError("--sheet: none of the files is a workbook. Leave it out.")
        raise InputError(f"--set: `{key}` bears on none of the files. Leave it out.")
    return first, list(dict.fromkeys(tables[path.resolve()] for path in paths))


def _reader_options(flags: Flags) -> ReaderOptions:
    given = {"sheet": flags.sheet} if flags.sheet else {}
    for text in flags.set:
        key, _, value = text.partition("=")
        if not value:
            raise InputError(f"--set {text}: write it as KEY=VALUE, such as scorer=answer.")
        given[key.strip()] = value
    return settings_file.from_mapping(ReaderOptions, given, "--set")


def decide(answers: Table, predictions: list[Table], flags: Flags) -> Draft:
    """Raises a `Doubt` at the first choice that neither the flags nor the files settle."""
    others = [table for table in predictions if table is not answers]
    for flag, names in {
        "--predicted": flags.predicted,
        "--prediction-id": flags.prediction_id,
        "--confidence": [flags.confidence],
        "--score": [flags.score],
    }.items():
        for name in filter(None, names):
            if not any(table.get(name) for table in predictions):
                predictions[0].named(name, flag)
    draft = references.start(answers, others, flags)
    if flags.positive:
        draft.positive = references.positive(draft, flags.positive)
    for table in predictions:
        # A shell's *.csv takes in the references too.
        draft.models += models.find(draft, table, flags, required=table in others or not others)
    _name_apart(draft.models)
    _sort_other_answers(draft)
    groups.add(draft, flags)
    return draft


def _name_apart(entries: list[Entry]) -> None:
    repeats = Counter(entry.name for entry in entries)
    used = set()
    for entry in entries:
        folder = entry.table.path.resolve().parent.name
        name = f"{folder}-{entry.name}" if repeats[entry.name] > 1 else entry.name
        entry.name = name = name.replace("*", "_").strip() or "model"  # a key with * is a glob
        n = 1
        while entry.name in used:
            n += 1
            entry.name = f"{name}-{n}"
        used.add(entry.name)


def _sort_other_answers(draft: Draft) -> None:
    """An answer that is no label is a way to abstain, or else invalid."""
    keys = set(map(words.plain, draft.labels))
    abstain: dict[str, str] = {}
    for entry in draft.models:
        if (column := entry.columns.get("label")) and not entry.json_field:
            for text, n in column.commonest:
                if words.plain(text) in keys:
                    continue
                if column_key(text) in words.ABSTAIN:
                    abstain.setdefault(fold(text), text)
                else:
                    entry.strays[text] = n
    draft.abstain = sorted(abstain.values())


def rubric_of(draft: Draft) -> Rubric:
    if len(draft.labels) < 2:
        truth = draft.references
        raise InputError(
            f"{truth.table.path}: `{truth.columns['label'].name}` has only the label "
            f"{listing(draft.labels)}, and a rubric needs two. Name another column with "
            "--reference, or write a rubric that lists every label."
        )
    keys = ("labels", "positive", "abstain", "unanswerable", "unit", "slices")
    given = {"version": "1", **{key: getattr(draft, key) for key in keys}}
    shown = f"the rubric drawn from {draft.references.table.path}"
    return settings_file.from_mapping(Rubric, given, shown)


def reading_of(entry: Entry, *, in_sheet: bool) -> dict[str, Any]:
    """An entry of sources.yaml, but for its path. `in_sheet`: a model beside the answers."""
    columns = {role: c.name for role, c in entry.columns.items() if in_sheet or role != c.key}
    reading = {
        "columns": columns,
        "extract": entry.json_field and {"json": entry.json_field},
        "threshold": entry.threshold is not None and {"fixed": entry.threshold},
    }
    return entry.table.options | {key: value for key, value in reading.items() if value}


def sources_of(draft: Draft) -> list[Source]:
    """For scoring a single sheet in memory."""
    truth, path = draft.references, draft.references.table.path
    given = {
        "references": {truth.name: reading_of(truth, in_sheet=False)},
        "predictions": {
            model.name: {"path": str(path), **reading_of(model, in_sheet=True)}
            for model in draft.models
        },
    }
    settings = settings_file.from_mapping(SourceSettings, given, str(path))
    return [
        Source("references", truth.name, truth.name, path, str(path), settings),
        *(
            Source("predictions", m.name, m.name, path, str(path), settings, holds_references=True)
            for m in draft.models
        ),
    ]
