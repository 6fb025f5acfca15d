"""What must hold of a folder after any step of `sequences.py`."""

import json
import math
import tempfile
from pathlib import Path

from fourcounts.base.database import rows
from fourcounts.base.project import Project
from fourcounts.build import planner, runner
from fourcounts.build.declared.outputs import holdings_of
from fourcounts.build.freshness import changed_files
from fourcounts.build.stages import STAGES
from fourcounts.store import retention
from fourcounts.store.manifest import KINDS, Promotion
from fourcounts.store.store import in_memory, read_manifest
from fourcounts.warehouse import catalog, publish
from fourcounts.warehouse.build import Warehouse
from fourcounts.warehouse.staleness import LATEST
from harness.folders import Folder

TORN = 'item_id,label\n"n1-0,cat\nn1-1,cat,x,y'

# These count what has happened in a folder, and a fresh one has no past.
_PAST = {"revision", "baseline_revision", "test_looks", "earlier_freezes", "status"}
_PAST |= {"is_promoted"}  # which is said of a revision
_OWNERS = ("model_version", "reference_version", "to_version")
_TABLES = [
    name
    for name, table in catalog.tables().items()
    if "status" in (column.name for column in table.columns)
    and name not in ("history", "revision_scores", "gate_results")
]


class Checks:
    def __init__(self, sequence):
        self._sequence, self._project = sequence, sequence.project
        self._read_as = {}  # by object: its file's text, with the alias as it was then
        self._accepted, self._fresh = {}, (None, None)
        self.n_rows = 0

    def note_retention(self, *, was_forgetting):
        """A deleted shard goes when, and only when, it is replaced or its batch is run again."""
        manifest = read_manifest(self._project)
        hound = "dog" if self._sequence.has_alias else "junk"
        for part in (part for file in manifest.files.values() for part in file.parts.values()):
            text = self._sequence.texts[part.sha256].replace("hound", hound)
            self._read_as.setdefault(part.object, text)
        before = self._accepted
        self._accepted = {
            name: {k: self._read_as[p.object] for k, p in model.revisions[-1].shards.items()}
            for name, model in manifest.models.items()
            if model.revisions
        }
        for name in () if was_forgetting else before:
            old, new = before[name], self._accepted[name]
            if old != new:
                here = retention.present(manifest, "predictions", name).keys()
                slots = {key[:4]: new[key] for key in here}  # such as n1-0, however it was renamed
                rerun = {k[:2] for k in old if slots.get(k[:4], old[k]) != old[k]}
                kept = {k for k in old if k[:4] not in slots and k[:2] not in rerun}
                assert new.keys() == here | kept, (name, old, new)

    def compare(self, *, is_whole):
        """With `is_whole`, a run has just ended with nothing refused, and nothing may be stale."""
        manifest, folder = read_manifest(self._project), self._sequence.folder
        warned = changed_files(self._project)
        assert not (is_whole and warned)
        if publish.is_behind(manifest, self._project):
            assert warned
            return
        if not warned:
            paths = (path for kind in KINDS for path in folder.root.glob(f"{kind}/*/*"))
            read = {
                f"{key}.csv": self._sequence.texts[f.sha256] for key, f in manifest.files.items()
            }
            assert read == {p.relative_to(folder.root).as_posix(): p.read_text() for p in paths}
        fresh = self._fresh_tables(manifest)
        for table in _TABLES:
            if table in fresh:
                self._compare_table(table, folder.query(f"FROM {table}"), fresh[table], is_whole)
        for line in folder.query("FROM gate_results WHERE status = 'current'"):
            self._check_gate(manifest, line)

    def _compare_table(self, table, found, expected, is_whole):
        current = [row for row in found if row["status"] == "current"]
        if is_whole:
            assert current == found, table
        else:  # results stand by the pair, and all else by the reference version
            by_pair = table in ("scorecard", "metrics") or table.startswith(LATEST)
            owners = _OWNERS[0 if by_pair else 1 :]
            shown = {tuple(map(row.get, owners)) for row in current}
            expected = [row for row in expected if tuple(map(row.get, owners)) in shown]
        assert _plain(current) == _plain(expected), table
        self.n_rows += len(current)

    def _check_gate(self, manifest, line):
        """Against plain counting, since a verdict may be of an earlier revision."""
        batches = manifest.references[line["reference_version"]].batches.values()
        truth = {i: label for i, label, split in self._cells(batches) if split == line["split"]}

        def right(name, number):
            (revision,) = (r for r in manifest.models[name].revisions if r.number == number)
            said = dict(self._cells(revision.shards.values()))
            covered = {item[:2] for item in said}
            return {i: said.get(i) == label for i, label in truth.items() if i[:2] in covered}

        own = right(line["model_version"], line["revision"])
        gains = list(own.values())
        if line["kind"] == "min":
            assert line["bound"] == manifest.in_force.rubric.gates[0].min
        elif line["baseline_version"]:
            rival = right(line["baseline_version"], line["baseline_revision"])
            gains = [own[item] - rival[item] for item in own.keys() & rival.keys()]
        else:
            assert manifest.promoted is None
            gains = []
        if gains:
            assert math.isclose(line["value"], sum(gains) / len(gains), abs_tol=1e-9), line
        else:
            assert line["verdict"] == "inconclusive", line
        assert manifest.in_force.frozen or line["verdict"] != "pass"
        self.n_rows += 1

    def _cells(self, parts):
        return [row.split(",") for p in parts for row in self._read_as[p.object].split("\n")[1:]]

    def _fresh_tables(self, manifest):
        """Of a first run on the files that were last read, and those that are retained."""
        files = {p.path: self._read_as[p.object] for *_, p in retention.all_retained(manifest)}
        for key, file in manifest.files.items():
            text = TORN if file.verdict.refused else self._read_as[file.parts[file.name].object]
            files[f"{key}.csv"] = text
        terms, promoted = manifest.in_force, manifest.promoted
        files["rubric.yaml"] = json.dumps(terms.rubric.model_dump(exclude_defaults=True))
        freezes = manifest.freezes if terms.frozen else []
        files["rubric.lock"] = "\n".join(freeze.model_dump_json() for freeze in freezes)
        if self._fresh[0] != (files, promoted):
            self._fresh = (files, promoted), _first_run(files, promoted and promoted.model)
        tables = dict(self._fresh[1])
        current = {(row["model_version"], row["revision"]) for row in self._current_cards()}
        if promoted and (promoted.model, promoted.revision) not in current:
            # The baseline is a revision that no file holds.
            for table in ("comparisons", "tipping_points", "sensitivity"):
                del tables[table]
        return tables

    def _current_cards(self):
        return self._sequence.folder.query("FROM scorecard WHERE status = 'current'")


def _first_run(files, promoted):
    with tempfile.TemporaryDirectory() as root:
        for path, text in files.items():
            Folder(Path(root)).write(path, text)
        store = in_memory()
        stages = runner.build_of(Project(Path(root)), store.manifest, runner.Options())
        if promoted:
            store.manifest.promoted = Promotion(model=promoted, revision=1, promoted_at="")
        names = {stage.name for stage in STAGES} - {"gate_results", "warehouse", "report"}
        planner.update(store, stages, names=names)
        Warehouse(store, holdings_of(stages)).make_all()
        return {table: rows(store.con, f"FROM warehouse.main.{table}") for table in _TABLES}


def _plain(found):
    return sorted(
        repr(
            [
                (k, round(v, 9) + 0 if isinstance(v, float) else v)
                for k, v in row.items()
                if k not in _PAST
            ]
        )
        for row in found
    )
