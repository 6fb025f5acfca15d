"""Which test a promptfoo result belongs to, where `testIdx` is absent or was counted afresh."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from pydantic import BaseModel

from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools.records import Fields, Record, has


class Named(BaseModel):
    """A provider or a prompt."""

    id: str | None = None
    label: str | None = None
    display: str | None = None  # a prompt's label in early versions

    @property
    def name(self) -> str | None:
        return self.label or self.display or self.id


class _EarlyResult(BaseModel):
    provider: Named
    prompt: Named
    vars: Fields = {}


class _Test(BaseModel):
    vars: Fields = {}


class _Row(BaseModel):
    test: _Test


class _Table(BaseModel):
    body: list[_Row]


class _EarlySummary(BaseModel):
    table: _Table


def numbered(summary: Record, results: list[Record], hints: Hints) -> list[Record]:
    """Early results are in the order that they finished. The table beside them is in the tests'."""
    body = summary.shaped(_EarlySummary, hints).table.body
    rows = defaultdict(list)
    for position, row in enumerate(body):
        rows[_key(row.test.vars)].append(position)
    shaped = [record.shaped(_EarlyResult, hints) for record in results]
    names = [(r.provider.name or "", r.prompt.name or "") for r in shaped]
    columns = {name: position for position, name in enumerate(sorted(set(names)))}
    seen: Counter[tuple[int, str]] = Counter()
    found = []
    for record, result, name in zip(results, shaped, names, strict=True):
        column, key = columns[name], _key(result.vars)
        if seen[column, key] >= len(rows[key]):
            raise hints.refusal(
                f"at {record.where}, the result has no row of its own in the file's table. Give "
                "each provider an `id` of its own if two share one, and run promptfoo again."
            )
        numbers = {"testIdx": rows[key][seen[column, key]], "promptIdx": column}
        found.append(record._replace(value=record.value | numbers))
        seen[column, key] += 1
    return found


def positions(run: Mapping[int, Fields], config: Any, hints: Hints) -> dict[int, int]:
    """For each `testIdx`, the number that its test has in a run of the whole configuration."""
    tests = config.get("tests") if has(config, "tests") and not config.get("scenarios") else None
    if not isinstance(tests, list) or not all(isinstance(test, dict) for test in tests):
        return {index: index for index in run}
    planned: list[Fields] = [
        test["vars"] if isinstance(test.get("vars"), dict) else {} for test in tests
    ]
    # A variable that lists several values makes a test of each.
    whole = {name for each in run.values() for name, v in each.items() if isinstance(v, list)}
    n_planned = sum(
        math.prod(len(v) or 1 for n, v in each.items() if isinstance(v, list) and n not in whole)
        for each in planned
    )
    if n_planned == len(planned) and (found := _matched(run, planned)):
        return found
    if len(run) < n_planned:
        raise hints.refusal(
            f"this run has {len(run):,} of the configuration's {n_planned:,} tests, and promptfoo "
            "numbered them from 0 again. Give each test an `id` variable, or set `id_field` in "
            "sources.yaml to the variable that identifies an item."
        )
    return {index: index for index in run}


def _matched(run: Mapping[int, Fields], planned: list[Fields]) -> dict[int, int] | None:
    """A result has its test's variables, and perhaps the default test's as well."""
    by_key = defaultdict(list)
    for position, variables in enumerate(planned):
        by_key[_key(variables)].append(position)
    shapes = {frozenset(variables) for variables in planned}
    found = {}
    for index, variables in run.items():
        keys = (_key(variables, names) for names in shapes if names <= variables.keys())
        matches = [position for key in keys for position in by_key.get(key, [])]
        if len(matches) != 1:
            return None
        found[index] = matches[0]
    return found if len(set(found.values())) == len(found) else None


def _key(variables: Fields, names: Collection[str] | None = None) -> str:
    kept = variables if names is None else {name: variables[name] for name in names}
    return json.dumps(kept, sort_keys=True)
