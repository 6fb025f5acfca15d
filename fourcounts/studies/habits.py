"""Notices ways of working that flatter a model: edits to suit it, overfitting, and moved rows."""

import itertools
from collections.abc import Iterable, Iterator

from fourcounts.base.text import count
from fourcounts.expectations import checks
from fourcounts.expectations.runner import Summary, run_checks
from fourcounts.scoring import earlier_labels, engine, jobs, plan
from fourcounts.scoring.plan import Job
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Manifest, Series, Verdict
from fourcounts.store.store import Store
from fourcounts.validation import references

_SAME_ROWS = 0.8  # the share of today's dev items that a revision answered, if it was tuned on them


def inputs(manifest: Manifest) -> dict[str, str | None]:
    """For each version that has had edits, or a model with many revisions."""
    found: dict[str, str | None] = {}
    for name in references.accepted(manifest):
        edits, long = manifest.references[name].edits, _long_series(manifest, name)
        if not edits and not long:
            continue
        found[name] = None
        if references.is_usable(manifest, name):
            results = [r.verdict.fingerprint for r in plan.current_results(manifest, name)]
            objects = [each.object for each in edits]
            found[name] = fingerprint(
                objects, results, [s.fingerprint for s in long], _spoiled(manifest, name), code()
            )
    return found


def check(store: Store, versions: Iterable[str]) -> None:
    manifest = store.manifest
    for name in versions:
        # A tuned form has its model's habits.
        models = list({j.pair.source: j for j in _tuned_first(manifest, name)}.values())
        summary = Summary(f"references {name}")
        summary.note("ids_keep_their_rows", _spoiled(manifest, name))
        summary.note("edits_favour_no_model", _favoured(store, name, models))
        summary.note("dev_items_are_not_overused", list(_overused(store, name, models)))
        manifest.habits[name] = Verdict(
            input=summary.input,
            fingerprint=str(inputs(manifest)[name]),
            checks=run_checks("habits", {"": summary})[""],
        )
    store.commit()


def _spoiled(manifest: Manifest, version: str) -> list[str]:
    return [
        f"`{name}@{revision.number}`"
        for name, model in manifest.models.items()
        for revision in model.revisions[:-1]
        if manifest.references[version].has_moved_since(revision)
    ]


def _tuned_first(manifest: Manifest, version: str) -> list[Job]:
    return sorted(plan.current_jobs(manifest, version).values(), key=lambda j: not j.pair.is_tuned)


def _long_series(manifest: Manifest, version: str) -> list[Series]:
    own = (series for series in manifest.series if series.reference == version)
    return [series for series in own if len(series.revisions) >= checks.MANY_REVISIONS]


def _favoured(store: Store, version: str, models: list[Job]) -> list[str]:
    """By all the edits or else the last ones, which many fair ones before would hide."""
    every = store.manifest.references[version].edits
    edits = list(itertools.takewhile(lambda each: not each.have_moved, reversed(every)))[::-1]
    found: dict[str, tuple[float, str]] = {}
    for own in (edits, edits[-1:])[: len(edits)]:
        last_edit = own[0].number - 1
        is_enough = sum(each.n_items for each in own) >= checks.FEWEST_EDITS
        if not (is_enough and earlier_labels.can_undo(store.manifest, version, last_edit)):
            continue
        which = "the" if own is edits else "the last"
        unnamed = [job for job in models if job.pair.model not in found]
        for chunk in jobs.chunks(store.manifest, unnamed):
            for i, n_edited, n_towards in _leanings(store, chunk, last_edit):
                if n_towards >= max(checks.FEWEST_EDITS, checks.MOSTLY * n_edited):
                    model = chunk[i].pair.model
                    text = f"`{model}`, in {n_towards:,} of {which} {n_edited:,} edited labels"
                    found[model] = -n_towards / n_edited, text
    return [text for _, text in sorted(found.values())]


def _leanings(store: Store, chunk: list[Job], last_edit: int) -> list[tuple[int, int, int]]:
    def measure(table: str) -> None:
        engine.judge_items(store, chunk, is_read_once=True)
        query = store.graph.select("revisions/edited_distances", most=len(store.rubric.labels))
        store.graph.gather(table, query, is_first=True)

    with earlier_labels.restored(store, chunk[0].pair.reference, last_edit):
        measure("earlier_distances")
    measure("later_distances")
    return store.run("revisions/edit_leanings").fetchall()


def _overused(store: Store, version: str, models: list[Job]) -> Iterator[str]:
    manifest, names = store.manifest, {job.pair.model: job.pair.source for job in models}
    for series in _long_series(manifest, version):
        if series.model not in names:
            continue
        tries = {r.number for r in manifest.models[names[series.model]].revisions if not r.extends}
        cards = store.objects.scan((each.object for each in series.revisions), "scorecard")
        query = f"SELECT object::VARCHAR, n_items - n_missing FROM {cards} WHERE split = 'dev'"
        sizes = dict(store.con.execute(query).fetchall())
        n_items = sizes.get(series.revisions[-1].object, 0)
        n_tries = sum(
            each.revision in tries and sizes.get(each.object, 0) >= _SAME_ROWS * n_items
            for each in series.revisions
        )
        if 0 < n_items <= checks.FEW_DEV_ITEMS and n_tries >= checks.MANY_REVISIONS:
            yield f"`{series.model}`, {n_tries:,} revisions on {count(n_items, 'item')}"
