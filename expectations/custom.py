"""Reads the user's own suites, and says which files each applies to, without importing GX."""

import fnmatch
import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, listing, printable
from fourcounts.store.manifest import InputFile

PREFIX = "expectations/"  # of the name of every check that comes from such a suite

_KINDS = ("references", "predictions")
_COLUMN_KEYS = ("column", "column_A", "column_B")
_COLUMN_LISTS = ("column_list", "column_set")


class _SavedExpectation(BaseModel):
    type: str
    kwargs: dict[str, Any] = {}
    severity: Literal["critical", "warning", "info"] | None = None
    description: str | None = None


class _SavedSuite(BaseModel):
    expectations: list[_SavedExpectation] = Field(min_length=1)
    meta: dict[str, Any] | None = None
    suite_parameters: dict[str, Any] | None = None


@dataclass(frozen=True)
class Rule:
    """One expectation, with its columns named as the store names them."""

    name: str
    type: str
    kwargs: dict[str, Any]
    blocking: bool
    description: str | None
    subjects: list[str]  # the columns that it tests
    conditions: list[tuple[str, Any]]  # those that choose its rows, and what each is compared with

    @property
    def columns(self) -> set[str]:
        return {*self.subjects, *(column for column, _ in self.conditions)}


@dataclass(frozen=True)
class OwnSuite:
    shown: str
    targets: list[str]  # such as `predictions/gpt-*`; none means wherever the columns are
    rules: list[Rule]

    def covers(self, kind: str, *names: str) -> bool:
        return kind in _KINDS and (
            not self.targets or any(_hits(t, kind, names) for t in self.targets)
        )

    def rules_for(self, kind: str, columns: Collection[str]) -> list[Rule]:
        has = available(kind, columns)
        return [rule for rule in self.rules if self.targets or rule.columns <= has]


def available(kind: str, columns: Collection[str]) -> set[str]:
    return {*columns, *["model"] * (kind == "predictions")}


def read_suites(folder: Path) -> tuple[OwnSuite, ...]:
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return tuple(
        _read(path) for path in paths if path.suffix.lower() == ".json" and path.name[0] != "."
    )


def refuse_idle(suites: Sequence[OwnSuite], files: Collection[InputFile]) -> None:
    """What applies to nothing would pass for ever. Files that are yet to come excuse it."""
    present = {file.kind for file in files}
    unknown = {file.kind for file in files if not file.parts} | (set(_KINDS) - present)
    for suite in suites:
        for target in suite.targets:
            if target.partition("/")[0] not in unknown and not any(
                _hits(target, file.kind, [file.name, *file.parts]) for file in files
            ):
                raise InputError(
                    f"{suite.shown}: `{target}` in meta.applies_to matches no file. Correct it, "
                    "or remove it."
                )
        if suite.targets or unknown:
            continue
        layouts = [available(f.kind, part.columns) for f in files for part in f.parts.values()]
        for rule in suite.rules:
            if not any(rule.columns <= layout for layout in layouts):
                raise InputError(
                    f"{rule.name} applies to nothing: no file has {listing(sorted(rule.columns))}. "
                    f"The columns are {listing(sorted(set().union(*layouts)), 20)}."
                )


def _hits(target: str, kind: str, names: Sequence[str]) -> bool:
    wanted, _, pattern = target.partition("/")
    pattern = pattern.replace("[", "[[]") or "*"
    return wanted == kind and any(fnmatch.fnmatchcase(name, pattern) for name in names)


def _read(path: Path) -> OwnSuite:
    shown = PREFIX + printable(path.name)
    try:
        saved = _SavedSuite.model_validate(json.loads(path.read_bytes()))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{shown} is no suite as Great Expectations 1.x saves them: "
            f"{'.'.join(map(str, first['loc'])) or 'the file'}: {first['msg']}."
        ) from None
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{shown} cannot be read as JSON: {error}. Mend or remove it.") from None
    seen: Counter[str] = Counter()
    rules = []
    for number, entry in enumerate(saved.expectations, start=1):
        try:
            rules.append(_rule(shown, entry, saved.suite_parameters or {}, seen))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            why = error if isinstance(error, ValueError) else "its arguments are malformed"
            raise InputError(f"{shown}: expectation {number}, {entry.type}: {why}.") from None
    return OwnSuite(shown, _targets(shown, path.stem, saved.meta or {}), rules)


def _targets(shown: str, stem: str, meta: dict[str, Any]) -> list[str]:
    if "applies_to" not in meta:
        return [kind for kind in _KINDS if stem.lower().startswith(kind.removesuffix("s"))]
    given = meta["applies_to"]
    targets = given if given and isinstance(given, list) else [given]
    if not all(isinstance(t, str) and t.partition("/")[0] in _KINDS for t in targets):
        raise InputError(
            f"{shown}: meta.applies_to must be `references`, `predictions`, a pattern such as "
            "`predictions/gpt-*`, or a list of those."
        )
    return targets


def _rule(
    shown: str, entry: _SavedExpectation, parameters: dict[str, Any], seen: Counter[str]
) -> Rule:
    kwargs = {
        key: _filled(value, parameters)
        for key, value in entry.kwargs.items()
        if key not in ("batch_id", "result_format", "catch_exceptions")
    }
    subjects = []
    for key in (key for key in _COLUMN_KEYS if key in kwargs):
        kwargs[key] = column_key(kwargs[key])
        subjects.append(kwargs[key])
    for key in (key for key in _COLUMN_LISTS if kwargs.get(key)):
        kwargs[key] = [column_key(name) for name in kwargs[key]]
        subjects += [] if entry.type.startswith("expect_table_") else kwargs[key]
    conditions = list(_conditions(kwargs["row_condition"])) if kwargs.get("row_condition") else []
    name = f"{shown}: {entry.type}({', '.join(subjects)})"
    seen[name] += 1
    return Rule(
        name=name if seen[name] == 1 else f"{name} #{seen[name]}",
        type=entry.type,
        kwargs=kwargs,
        blocking=(kwargs.pop("severity", None) or entry.severity) not in ("warning", "info"),
        description=entry.description,
        subjects=subjects,
        conditions=conditions,
    )


def _filled(value: Any, parameters: dict[str, Any]) -> Any:
    if not isinstance(value, dict) or "$PARAMETER" not in value:
        return value
    if value["$PARAMETER"] not in parameters:
        raise ValueError(f"`{value['$PARAMETER']}` has no value in suite_parameters")
    return parameters[value["$PARAMETER"]]


def _conditions(condition: Any) -> Iterator[tuple[str, Any]]:
    """Renames the condition's columns in place."""
    if not isinstance(condition, dict) or condition.get("type") == "pass_through":
        raise ValueError('write its row_condition with Column("name"), not as a string')
    for inner in condition.get("conditions", []):
        yield from _conditions(inner)
    for key in ("column", "other_column"):
        if key in condition:
            condition[key]["name"] = column_key(condition[key]["name"])
            compared_with = condition.get("parameter", condition.get("other_column"))
            yield condition[key]["name"], compared_with
