"""Writes a draft as an evaluation folder: sources.yaml, a commented rubric, and their schemas."""

import os
import re
import sys
import textwrap
from dataclasses import replace
from importlib import resources
from pathlib import Path

import yaml

from fourcounts.actions.drafting import plan, words
from fourcounts.actions.drafting.choices import Draft, Entry, Flags
from fourcounts.actions.gathering import Gathered, Given
from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.base.text import column_key, listing, printable

SCHEMAS = ".schemas"
POOL = "references/v1.csv"  # where there are no references yet
_WIDTH = 98
_PLAIN = re.compile(r"[\w./][\w./ -]*")


def refuse_to_overwrite(root: Path) -> None:
    project = Project(root)
    if root.exists() and not root.is_dir():
        raise InputError(f"{root} is a file. Name a folder for the evaluation, before the options.")
    for path in (project.rubric, project.sources, project.lock, project.store):
        if os.path.lexists(path):
            raise InputError(f"{path} exists, and `init` overwrites nothing. Name a new folder.")


def write(draft: Draft, flags: Flags, root: Path) -> None:
    plan.rubric_of(draft, flags)  # refuses labels that no rubric may have
    if draft.pool_rows is not None:
        draft.references.table = replace(draft.references.table, path=root / POOL)
    texts = {"sources": _sources(draft, root), "rubric": _rubric(draft, root)}
    (root / SCHEMAS).mkdir(parents=True, exist_ok=True)
    if draft.pool_rows is not None:
        (root / POOL).parent.mkdir(exist_ok=True)
        with (root / POOL).open("xb") as pool:
            draft.pool_rows.write_csv(pool)
    for name, lines in texts.items():
        schema = root / SCHEMAS / f"{name}.schema.json"
        if not os.path.lexists(schema):
            schema.write_bytes(
                (resources.files("fourcounts") / "schemas" / schema.name).read_bytes()
            )
        first = f"# yaml-language-server: $schema={SCHEMAS}/{schema.name}"
        with (root / f"{name}.yaml").open("x", encoding="utf-8") as file:
            file.write("\n".join([first, *lines, ""]))


def _flow(value: object) -> str:
    """A value on one line, which any YAML reader takes for the same text."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(k)}: {_flow(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else str(value)
    is_bare = _PLAIN.fullmatch(value) and not re.match(r"\.?\d|\.\.\.|[yYnN]$", value)
    if is_bare and yaml.safe_load(value) == value:
        return value
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=sys.maxsize).strip()


def _comment(text: str, indent: str = "") -> list[str]:
    start = f"{indent}# "
    text = re.sub("[\ufffe\uffff]", "?", printable(text))
    return textwrap.wrap(
        text, _WIDTH, initial_indent=start, subsequent_indent=start, break_on_hyphens=False
    )


def _key(name: str, value: str | list[str] | None, otherwise: object) -> list[str]:
    """A key that is set, or else an example of it in a comment."""
    if not value:
        return [f"# {name}: {_flow(otherwise)}"]
    line = f"{name}: {_flow(value)}"
    if len(line) > _WIDTH and isinstance(value, list):
        return [f"{name}:", *(f"  - {_flow(item)}" for item in value)]
    return [line]


def _sources(draft: Draft, root: Path) -> list[str]:
    lines = _comment(
        "Where the files lie, and which column is which. Paths start from this folder."
    )
    lines += ["references:", *_entry(draft.references, root, in_sheet=False), "predictions:"]
    for model in draft.models:
        lines += _entry(model, root, in_sheet=model.table is draft.references.table)
        label = model.columns.get("label")
        has_blanks = label and not model.table.tool and draft.sets is None
        if label and has_blanks and (n := model.table.n_rows - label.n_filled):
            text = f"Empty answers ({n:,}) count as abstentions. If they are failed calls:"
            lines += [*_comment(text, "    "), "    # blank: missing"]
        if model.strays:
            text = f"Answers that are no label count as invalid: {strays(model)}."
            lines += _comment(f"{text} Give other spellings their label, or use `extract`:", "    ")
            aliases = model.coding.aliases | {next(iter(model.strays))[:60]: "LABEL"}
            lines.append(f"    # aliases: {_flow(aliases)}")
    return lines


def strays(model: Entry) -> str:
    return listing((f"{text[:30]} ({n:,})" for text, n in model.strays.items()), 4)


def _entry(entry: Entry, root: Path, *, in_sheet: bool) -> list[str]:
    reading = {"path": _path(entry.table.path, root)}
    reading |= plan.reading_of(entry, in_sheet=in_sheet)
    return [f"  {_flow(entry.name)}:", *(f"    {k}: {_flow(v)}" for k, v in reading.items())]


def _path(given: Given, root: Path) -> str:
    if isinstance(given, Gathered) and given.location.is_remote:
        if given.text != str(given):
            raise InputError(
                f"{given}: the secret in it would be written to sources.yaml. Put it in an "
                "environment variable, and write ${NAME} in its place, within single quotes."
            )
        return given.text
    typed = Path(given.text) if isinstance(given, Gathered) else given
    file, root = typed.parent.resolve() / typed.name, root.resolve()
    is_near = file.parts[:2] == root.parts[:2]
    path = Path(os.path.relpath(file, root) if is_near else file).as_posix()
    return f"./{path}" if path.startswith("~") else path


def _rubric(draft: Draft, root: Path) -> list[str]:
    gated = "bucketed_accuracy" if draft.sets is None else "micro_f1"
    sections = [
        [
            *_comment("A draft that runs as it is. Answer its two questions before you trust it."),
            f"name: {_flow(printable(root.resolve().name.strip()) or 'evaluation')}",
            "version: 1",
            *_labels(draft),
        ],
        _costs(draft) if draft.sets is None else _costs_of_sets(draft),
        _unit(draft),
        _silence(draft),
        [
            *_comment("Columns of the references to break every figure down by."),
            *_key("slices", draft.slices, ["COLUMN"]),
        ],
        [
            *_comment("Columns to show with each item in `failures` and the like. Never frozen."),
            *_key("show_columns", _texts(draft), ["COLUMN"]),
        ],
        _weighting(draft),
        [
            *_comment("What a model must meet for `fourcounts gate` to pass it."),
            "# gates:",
            f"#   - {{metric: {gated}, min: 0.9}}",
        ],
    ]
    return [line for section in sections for line in ("", *section)][1:]


def _texts(draft: Draft) -> list[str]:
    """The references' columns of prose, those with a usual name first."""
    table = draft.references.table
    taken = draft.used_columns
    found = [column for column in table.columns.values() if column not in taken and column.is_prose]
    named = [column for column in found if column.key in words.TEXTS]
    return [column.name for column in named[:2] or found[:1]]


def _labels(draft: Draft) -> list[str]:
    lines = _key("labels", draft.scale or draft.labels, None)
    if draft.sets is not None:
        lines += _comment(
            "An item has any number of them. `none` lists the words for the empty set, and with "
            "`blank: none` an empty cell is one."
        )
        lines.append(f"multi_label: {_flow(draft.sets or True)}")
    elif draft.is_ordered or draft.scale:
        question = "They are grades," if draft.is_ordered else "Are they grades, listed"
        lines += _comment(
            f"{question} from the lowest to the highest{'.' if draft.is_ordered else '?'} A near "
            "miss then counts for less, in weighted kappa and in errors by steps."
        )
        lines.append("ordered: true" if draft.is_ordered else "# ordered: true")
    return lines


def _buckets(draft: Draft) -> list[str]:
    if len(draft.labels) < 3 and not draft.buckets:
        return []
    lines = _comment("Do some labels lead to the same decision? Mixing those up is a lesser miss.")
    buckets, offer = draft.buckets or {"same_decision": draft.labels[:2]}, draft.offered_buckets
    if offer and not offer.buckets.keys() & set(draft.labels):
        lines += _comment(f"These follow from {offer.source}:")
        buckets = offer.buckets
    own = ["buckets:", *(f"  {_flow(name)}: {_flow(members)}" for name, members in buckets.items())]
    if draft.bucket_answers:
        own.append("bucket_answers: true  # a reference or an answer may name a bucket")
    return lines + (own if draft.buckets else [f"# {line}" for line in own])


def _costs_of_sets(draft: Draft) -> list[str]:
    return [
        *_comment("QUESTION 1: WHICH MISTAKES COST SOMETHING?"),
        *_comment("Until you say, all count the same. The values in comments are only examples."),
        *_buckets(draft),
        *_comment("What does a mistake cost, in minutes or money? Models are then ranked by cost."),
        "# costs:",
        "#   missed: 1  # each label that an answer lacks",
        "#   false_alarm: 1  # each label that it adds",
        f"#   labels: {_flow({draft.labels[-1]: {'missed': 5}})}",
    ]


def _costs(draft: Draft) -> list[str]:
    lines = _comment("QUESTION 1: WHICH MISTAKES COST SOMETHING?")
    lines += _comment(
        "Until you say, all count the same. The values in comments are only examples."
    )
    lines += _buckets(draft)
    lines += _comment(
        "Is there a label that you are trying to catch? Its hits, misses and false alarms head the "
        "scorecard, and a higher `score` must mean it."
    )
    lines += _key("positive", draft.positive, draft.labels[-1])
    missed = draft.positive or draft.labels[-1]
    other = next(label for label in draft.labels if label != missed)
    pair = {"reference": missed, "predicted": other, "cost": 5}
    return [
        *lines,
        *_comment("What does a mistake cost, in minutes or money? Models are then ranked by cost."),
        "# costs:",
        "#   cross_bucket: 1  # a wrong decision",
        *["#   per_step: 1  # each step between the grades"] * draft.is_ordered,
        "#   abstained: 0.5  # no answer",
        f"#   pairs: {_flow([pair])}",
    ]


def _unit(draft: Draft) -> list[str]:
    lines = _comment("QUESTION 2: WHAT IS ONE INDEPENDENT CASE?")
    lines += _comment(
        "Items from one customer, document or incident tend to be right or wrong together. Without "
        "`unit`, each row counts as independent, and intervals are too narrow if it is not."
    )
    for name, evidence in draft.likely_units.items():
        lines += [*_comment(f"Perhaps {name}: {evidence}."), f"# unit: {_flow(name)}"]
    return lines if draft.likely_units else lines + _key("unit", draft.unit, "COLUMN")


def _silence(draft: Draft) -> list[str]:
    lines = _comment('Predictions that mean "no answer", as an empty cell does.')
    lines += _key("abstain", draft.abstain, ["no_answer"])
    lines += _comment("Reference labels that mean that a person could not tell.")
    if doubtful := [x for x in draft.labels if column_key(x) in words.PERHAPS_UNANSWERABLE]:
        lines += _comment(f"If that is what {listing(doubtful)} means, move it here from `labels`.")
    lines += _key("unanswerable", draft.unanswerable, doubtful or ["cannot_tell"])
    lines += _comment('Reference labels that mean "not labelled". Their rows are left out.')
    return lines + _key("ignore", draft.ignore, ["not_labelled"])


def _weighting(draft: Draft) -> list[str]:
    if draft.weight:
        lines = _comment("The figures estimate production, by these sampling weights.")
        return [*lines, "weightings:", f"  traffic: {_flow({'column': draft.weight})}"]
    columns = draft.references.table.columns.values()
    weight = next((c for c in columns if c.key in words.WEIGHTS and c.is_numeric), None)
    condition = (
        f"`{weight.name}` holds sampling weights" if weight else "they are a random sample of it"
    )
    return [
        *_comment(f"The figures describe these items. They estimate production if {condition}:"),
        "# weightings:",
        f"#   traffic: {_flow({'column': weight.name} if weight else {})}",
    ]
