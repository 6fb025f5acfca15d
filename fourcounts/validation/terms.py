"""Puts a rubric in force, once it is checked against the lock."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

from fourcounts.base import settings_file
from fourcounts.base.project import Project
from fourcounts.expectations.runner import Observation, Summary, run_checks
from fourcounts.rubric.draws import Draw, read_draws
from fourcounts.rubric.lock import Freeze, Lock, read_lock
from fourcounts.rubric.meaning import Meaning, differences, meaning_of, sha256_of
from fourcounts.rubric.model import Rubric
from fourcounts.store.fingerprints import fingerprint
from fourcounts.store.manifest import Manifest, Terms, Verdict
from fourcounts.store.store import Store


def read_terms(project: Project) -> tuple[Rubric, Lock]:
    rubric = settings_file.load(Rubric, project.rubric)
    return rubric, replace(read_lock(project.lock), draws=read_draws(project.draws))


def is_pending(manifest: Manifest, rubric: Rubric, lock: Lock) -> bool:
    return manifest.rubric_verdict.fingerprint != inputs_of(rubric, lock)


def adopt(store: Store, rubric: Rubric, lock: Lock, *, hold_back: bool = True) -> Verdict:
    """A refused rubric leaves the one before in force, and blocks all scoring."""
    manifest = store.manifest
    # The store remembers the lock, so that deleting the file erases no look at the test split.
    manifest.freezes += [freeze for freeze in lock.freezes if freeze not in manifest.freezes]
    manifest.seals += [seal for seal in lock.seals if seal not in manifest.seals]
    first_freezes = {freeze.version: freeze for freeze in reversed(manifest.freezes)}

    meaning = meaning_of(rubric)
    summary = Summary("rubric.yaml")
    if freeze := first_freezes.get(rubric.version):
        summary.expect("frozen_keys", _keys(freeze.meaning, meaning))
    lost = _lost_draws(manifest, lock)
    keys = {draw.key for draw in lost}
    manifest.draws = [*(draw for draw in lock.draws if draw.key not in keys), *lost]
    summary.note("draws_are_recorded", [f"{draw.reference} {draw.split}" for draw in lost])
    manifest.rubric_verdict = Verdict(
        input=summary.input,
        fingerprint=inputs_of(rubric, lock),
        checks=run_checks("rubric", {"rubric": summary})["rubric"],
    )
    if not manifest.rubric_verdict.refused or manifest.terms is None:
        frozen = any(entry.version == rubric.version for entry in lock.freezes)
        # A merge can put freezes into the lock ahead of one that the store already holds.
        earlier = _before(rubric, manifest.freezes) | _before(
            rubric, lock.freezes if frozen else []
        )
        manifest.terms = Terms(
            rubric=rubric,
            sha256=sha256_of(meaning),
            frozen=frozen and not manifest.rubric_verdict.refused,
            scores_test=not manifest.rubric_verdict.refused and (frozen or not hold_back),
            earlier_freezes=len(earlier),
            seals=lock.seals,
        )
    store.commit()
    return manifest.rubric_verdict


def take_up_gates(project: Project, manifest: Manifest) -> bool:
    """Puts the rules of rubric.yaml in force, if all that they judge is as it was scored."""
    rubric, lock = read_terms(project)
    old = manifest.in_force
    is_same = (
        (sha256_of(meaning_of(rubric)), rubric.version) == (old.sha256, old.rubric.version)
        and rubric.slices == old.rubric.slices
        and all(any(held.continues(draw) for held in manifest.draws) for draw in lock.draws)
        and any(freeze.version == rubric.version for freeze in lock.freezes) == old.frozen
    )
    if is_same and rubric.gates != old.rubric.gates:
        old.rubric = old.rubric.model_copy(update={"gates": rubric.gates})
        manifest.rubric_verdict.fingerprint = ""  # the next run takes up the rest of the file
    return is_same


def _lost_draws(manifest: Manifest, lock: Lock) -> list[Draw]:
    """Without their draw, targeted labels would be scored as if they were a plain sample.

    Nor may a round that has been seen be taken back.
    """
    recorded = {draw.key: draw for draw in lock.draws}

    def is_lost(draw: Draw) -> bool:
        pool = manifest.pool_of(draw)
        if not (pool and pool.design and pool.n_unlabelled):
            return False
        own = recorded.get(draw.key)
        return own is None or (draw.continues(own) and len(own.rounds) < pool.n_rounds)

    return list(filter(is_lost, manifest.draws))


def _keys(frozen: Meaning, current: Meaning) -> list[Observation]:
    table: list[Observation] = []
    for key, old, new in _side_by_side(frozen, current):
        changes = list(enumerate(differences(old, new, key), start=sum(seen.n for seen in table)))
        row = {"key": key, "frozen": _as_text(old), "current": _as_text(new)}
        table.append(Observation(row, len(changes), changes))
    return table


def _side_by_side(old: Any, new: Any, at: str = "") -> Iterator[tuple[str, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old.keys() | new.keys()):
            yield from _side_by_side(old.get(key), new.get(key), f"{at}.{key}" if at else key)
    else:
        yield at, old, new


def _as_text(value: Any) -> str:
    """The same for equal values: 1 and 1.0, or a list in any order."""
    if isinstance(value, list):
        return f"[{', '.join(sorted({json.dumps(entry) for entry in value}))}]"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return repr(value + 0.0)
    return "not set" if value is None else json.dumps(value)


def _before(rubric: Rubric, freezes: list[Freeze]) -> set[tuple[str, str]]:
    earlier = takewhile(lambda freeze: freeze.version != rubric.version, freezes)
    return {(freeze.version, freeze.sha256) for freeze in earlier}


def inputs_of(rubric: Rubric, lock: Lock) -> str:
    return fingerprint(rubric.model_dump_json(), lock)
