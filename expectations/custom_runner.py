"""Runs the user's own suites on the stored rows of one file.

No row that may be a test item is given as an example, and no figure that is drawn from one: that
an item breaks a rule can tell its label.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from fourcounts.base.errors import InputError
from fourcounts.base.text import count, listing, suggestion
from fourcounts.expectations import custom_cells
from fourcounts.expectations.custom import OwnSuite, Rule, available
from fourcounts.expectations.runner import MAX_EXAMPLES
from fourcounts.expectations.suites import validate
from fourcounts.store import held_back
from fourcounts.store.manifest import CheckResult, InputFile, Manifest
from fourcounts.store.store import Store

if TYPE_CHECKING:
    import pandas as pd

_LONGEST_DETAIL = 200
_ANSWER_COLUMNS = ("item_id", "label", "score", "confidence", "model", "trial")


@dataclass(frozen=True)
class _Failure:
    problem: str
    n_failing: int = 1
    examples: list[str] = field(default_factory=list)
    could_not_run: bool = False


def validate_file(
    store: Store, suites: Sequence[OwnSuite], file: InputFile, manifest: Manifest
) -> list[CheckResult]:
    """Each model of a file is validated alone, and a rule has one result for the file.

    `manifest` lists the files of this run too, whose test items must not be named either.
    """
    built = {rule.name: _build(rule) for suite in suites for rule in suite.rules}
    ran: dict[str, Rule] = {}
    failures = defaultdict(list)
    for owner, part in file.parts.items():
        own = [suite for suite in suites if suite.covers(file.kind, file.name, owner)]
        rules = [rule for suite in own for rule in suite.rules_for(file.kind, part.columns)]
        ran |= {rule.name: rule for rule in rules}
        for rule, failure in _failures(store, manifest, file, owner, rules, built) if rules else ():
            failures[rule.name].append((owner, failure))
    return [_result(file, rule, failures[name]) for name, rule in ran.items()]


def _build(rule: Rule) -> Any:
    """One at a time, since a suite logs an expectation that it cannot build, and goes on."""
    from great_expectations.expectations import registry

    known = registry.list_registered_expectation_implementations()
    if rule.type not in known:
        raise InputError(
            f"{rule.name}: there is no such expectation. {suggestion(rule.type, known)}"
        )
    try:
        return registry.get_expectation_impl(rule.type)(**rule.kwargs)
    except Exception as error:  # GX's validators raise many kinds
        raise InputError(f"{rule.name}: {' '.join(str(error).split())}") from None


def _failures(
    store: Store,
    manifest: Manifest,
    file: InputFile,
    owner: str,
    rules: list[Rule],
    built: dict[str, Any],
) -> Iterator[tuple[Rule, _Failure]]:
    from great_expectations import ExpectationSuite

    part = file.parts[owner]
    has = available(file.kind, part.columns)
    named = {column for rule in rules for column in rule.columns}
    for key in ("column_set", "column_list"):
        named.update(*(rule.kwargs.get(key) or () for rule in rules))
    needs_all = any(not rule.subjects for rule in rules)
    columns = [c for c in part.columns if needs_all or c in named | {"item_id"}]
    # A model's own answers tell nothing of the references, but its file's other columns may.
    telling = {rule.name for rule in rules if file.kind == "references" or _reads_extras(rule)}
    has_split = file.kind == "references" and "split" in part.columns
    tested = None
    if telling and not has_split:
        tested = held_back.ids_in_test(store.objects, manifest, or_unknown=True)
    if tested:
        store.graph.provide("secret_ids", tested)
    store.supply("suite_file", [part], file.kind)
    frame = store.run(
        "ingest/suite_rows",
        of_references=file.kind == "references",
        keys=columns + ["model"] * ("model" in named & has and "model" not in columns),
        model=owner,
        has_secret_ids=bool(tested),
    ).df()
    # No column's name has a space, so these two cannot clash with one.
    ids, is_secret = frame.pop("own id"), frame.pop("is secret")
    open_ids = ids.mask(is_secret)

    groups = defaultdict(list)
    for rule in rules:
        if absent := sorted(rule.columns - has):
            others = listing(part.columns, 12)
            yield rule, _Failure(f"it has no column {listing(absent)} (it has {others})")
        else:
            groups[tuple(custom_cells.readings(rule, built[rule.name]).items())].append(rule)
    for readings, group in groups.items():
        typed, misfits = frame.copy(deep=False), {}
        for column, reading in readings:
            typed[column] = custom_cells.convert(frame[column], reading)
            if len(rows := frame.index[frame[column].notna() & typed[column].isna()]):
                wanted = reading.removesuffix(" if any")
                problem = f"{count(len(rows), 'cell')} of `{column}` cannot be read as {wanted}"
                misfits[column] = _Failure(problem, len(rows), _ids(open_ids, rows))
        runnable = {}
        for rule in group:
            if unfit := sorted(rule.columns & misfits.keys()):
                yield rule, misfits[unfit[0]]
            else:
                runnable[rule.name] = rule
        if not runnable:
            continue
        expectations = [built[name].copy(update={"meta": {"rule": name}}) for name in runnable]
        for result in validate(typed, ExpectationSuite("own", expectations)):
            rule = runnable.pop(result.expectation_config.meta["rule"])
            if not result.success:
                has_secrets = rule.name in telling and bool(is_secret.any())
                yield rule, _read_result(result, open_ids if has_secrets else ids, has_secrets)
        for rule in runnable.values():
            yield rule, _Failure("it gave no result", could_not_run=True)


def _reads_extras(rule: Rule) -> bool:
    return any(key not in _ANSWER_COLUMNS and not key.startswith("p_") for key in rule.columns)


def _read_result(result: Any, shown: "pd.Series", has_secrets: bool) -> _Failure:
    found, info = result.result or {}, result.exception_info or {}
    raised = [
        str(entry["exception_message"])
        for entry in ([info] if "raised_exception" in info else info.values())
        if entry["raised_exception"]
    ]
    if raised:
        detail = "" if has_secrets else f" ({raised[0][:_LONGEST_DETAIL]})"
        return _Failure(f"it could not be run{detail}", could_not_run=True)
    if (n := found.get("unexpected_count")) and "unexpected_index_list" in found:
        return _Failure(f"{count(n, 'row')} failed", n, _ids(shown, found["unexpected_index_list"]))
    observed = found.get("observed_value")
    if observed is None or has_secrets:
        return _Failure("it is not met", n or 1)
    return _Failure(f"it found {str(observed)[:_LONGEST_DETAIL]}", n or 1)


def _ids(shown: "pd.Series", rows: Any) -> list[str]:
    return list(shown.loc[rows].dropna().drop_duplicates().head(MAX_EXAMPLES))


def _result(file: InputFile, rule: Rule, failures: list[tuple[str, _Failure]]) -> CheckResult:
    if not failures:
        return CheckResult(name=rule.name, blocking=rule.blocking)
    examples = list(dict.fromkeys(e for _, f in failures for e in f.examples))[:MAX_EXAMPLES]
    problems = [f.problem + f" for {owner}" * (len(file.parts) > 1) for owner, f in failures]
    listed = f", such as {'; '.join(examples)}" if examples else ""
    advice = rule.description or "Correct the file, or the suite."
    return CheckResult(
        name=rule.name,
        blocking=rule.blocking or any(failure.could_not_run for _, failure in failures),
        passed=False,
        n_failing=sum(failure.n_failing for _, failure in failures),
        examples=examples,
        message=f"{file.verdict.input}: {rule.name}: {listing(problems, 3)}{listed}. {advice}",
    )
