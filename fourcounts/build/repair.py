"""Takes what is damaged off the record, which leaves it due like any other work."""

import contextlib
from collections.abc import Iterator

import duckdb

from fourcounts import sql
from fourcounts.base.text import count, listing
from fourcounts.build.declared.outputs import needed_objects
from fourcounts.build.declared.results import SCORES
from fourcounts.build.stage import Build, Key
from fourcounts.store.manifest import Kind, Manifest, Part
from fourcounts.store.objects import file_name
from fourcounts.store.store import Store
from fourcounts.studies.registry import STUDIES
from fourcounts.validation import label_edits
from fourcounts.warehouse import publish


class Repair:
    """An object that stays damaged stops only what reads it."""

    def __init__(self, store: Store, build: Build) -> None:
        self._store, self._build = store, build
        self._damaged = store.objects.damaged(needed_objects(build))
        self.discarded: set[tuple[str, Key]] = set()
        self._lost_edits = list(self._drop_edits())
        if not self._damaged:
            return
        store.progress(f"Repairing {count(len(self._damaged), 'file')} of the store")
        # A result is scored again even where its scorecard, which is in `history` too, was copied.
        damaged = self._damaged - {n for n in self._copy_from_warehouse() if "scorecard" not in n}
        inputs = {file_name(part.object, kind) for kind, _, part in _parts(store.manifest)}
        for stage in build.stages:
            for key, record in stage.records(build).items():
                # A result's own objects are sound though the rows that it joins must be read again.
                own = record.files - inputs if stage is SCORES else record.files
                if stage.discard and own & damaged:
                    stage.discard(store.manifest, key)
                    self.discarded.add((stage.name, key))
        store.commit()

    def account(self) -> list[str]:
        """What to tell the user, once the stages have run."""
        repaired = sorted(self._damaged - self._store.objects.damaged(self._damaged))
        made = f"Made damaged or missing files of the store again: {listing(repaired, 3)}."
        scored = SCORES.records(self._build)
        withdrawn = [
            f"The stale result of {key.detail} on {key.reference} was damaged. It is left out "
            "until its inputs pass their checks. `history` has its figures."
            for name, key in sorted(self.discarded, key=str)
            if name == SCORES.name and key not in scored
        ]
        return [made] * bool(repaired) + self.losses() + self._lost_edits + withdrawn

    def losses(self) -> list[str]:
        manifest, folder = self._store.manifest, self._build.folder.store / "objects"
        lost, messages = self._store.objects.damaged(self._damaged), {}
        for entry in reversed(manifest.history):
            result = entry.result
            messages[file_name(result.object or "", "scorecard")] = (
                f"It held an earlier scorecard of `{result.model}@{result.revision}` on "
                f"{result.reference}. Restore it from a backup, or remove that revision with "
                "`fourcounts forget`."
            )
        for kind, owner, part in reversed(list(_parts(manifest))):
            messages[file_name(part.object, kind)] = (
                f"It held {part.path} as read for `{owner}`, and that file has since changed or "
                f"gone. Restore either from a backup, or remove `{owner}` with `fourcounts forget`."
            )
        return [
            f"{folder / name} is damaged or missing. {messages[name]}"
            for name in sorted(lost & messages.keys())
        ]

    def _drop_edits(self) -> Iterator[str]:
        """No file has the old labels any more, and no figure of today needs them."""
        for name, version in self._store.manifest.references.items():
            for edits in version.edits:
                if (file := file_name(edits.object or "", label_edits.TABLE)) in self._damaged:
                    edits.object = None
                    self._damaged.remove(file)
                    yield (
                        f"The store's record of {count(edits.n_items, 'label edit')} in {name}, "
                        f"from {edits.read_at[:10]}, was damaged or missing. `label_edits` and "
                        "`history` go on without it. Today's figures are not affected."
                    )

    def _copy_from_warehouse(self) -> set[str]:
        """Some tables depend on when they were made: an earlier scorecard, or a fitted scale."""
        store, project = self._store, self._build.folder
        copied: set[str] = set()
        with contextlib.suppress(duckdb.Error):  # they are then made anew, or reported as lost
            path = sql.literal(str(project.warehouse))
            store.con.execute(f"ATTACH {path} AS last (TYPE duckdb, READ_ONLY)")
            for name, table, query in self._published():
                if file_name(name, table) in self._damaged - copied and query:
                    store.objects.write(name, table, query)
                    copied.add(file_name(name, table))
        store.con.execute("DETACH DATABASE IF EXISTS last")
        return copied

    def _published(self) -> Iterator[tuple[str, str, str | None]]:
        """The name and table of each such object, and a query of its rows in the warehouse."""
        store, project = self._store, self._build.folder
        manifest = store.manifest
        for entry in manifest.history:
            name = entry.result.object
            if name and file_name(name, "scorecard") in self._damaged:
                query = sql.render("warehouse/recovered_scorecard", entry=entry)
                yield name, "scorecard", query if store.con.execute(query).fetchall() else None
        if publish.is_intact(manifest, project) and not publish.is_behind(manifest, project):
            for study in STUDIES:
                for version, name in manifest.studies.get(study.name, {}).items():
                    rows = f"reference_version = {sql.literal(version)}"
                    for table in study.tables:
                        yield (
                            name,
                            table,
                            f"SELECT * EXCLUDE (status) FROM last.{table} WHERE {rows}",
                        )


def _parts(manifest: Manifest) -> Iterator[tuple[Kind, str, Part]]:
    """Each stored input, with the version or revision that it belongs to."""
    for name, version in manifest.references.items():
        for part in (*version.as_read.values(), *version.batches.values()):
            yield "references", name, part
    for name, judged in manifest.annotations.items():
        yield from (("annotations", name, part) for part in judged.values())
    for name, model in manifest.models.items():
        for revision in model.revisions:
            owner = f"{name}@{revision.number}"
            yield from (("predictions", owner, part) for part in revision.shards.values())
    for file in manifest.files.values():
        yield from ((file.kind, name, part) for name, part in file.parts.items())
