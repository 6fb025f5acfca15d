"""Plays random edits and commands on a synthetic folder, and checks it after every step.

There are two batches of twelve items. A model has up to four shards, two in each batch.
"""

import contextlib
import hashlib
import random

from fourcounts.base.errors import StoreError
from fourcounts.base.project import Project
from fourcounts.build import planner, runner
from fourcounts.build.stages import STAGES
from fourcounts.store.store import writing
from harness import sequence_checks
from harness.folders import Folder

MODELS, BATCHES, SIZE = ("a", "b", "c"), ("n1", "n2"), 12
RUBRIC = """
version: {version}
labels: [cat, dog]
costs: {{cross_bucket: {version}}}
gates:
  - {{metric: strict_accuracy, min: {limit}, judge_by: estimate}}
  - {{metric: strict_accuracy, worse_by_at_most: 0.1, judge_by: estimate}}
"""
EDITS = ("add", "overwrite", "rerun", "revert", "rename", "prune", "alias", "tear", "version")
EDITS += ("annotate", "tighten", "redraft", "damage", "stop")
COMMANDS = ("run", "run", "run", "narrow", "freeze", "gate", "gate", "promote", "forget", "read")


class Sequence:
    def __init__(self, root, seed):
        self.folder, self.project = Folder(root), Project(root)
        self.chance, self.log = random.Random(seed), []
        self.texts = {}  # all that any file has held, by its hash
        self.has_alias = False
        self._before, self._backups, self._number, self._limit = {}, {}, 1, 0.5
        self._rubric()
        for batch in BATCHES:
            self._write(f"references/v1/{batch}.csv", self._references(batch))
            for model in MODELS:
                for half in (0, 1):
                    self._shard(model, batch, half)
        self._checks = sequence_checks.Checks(self)

    def play(self, n_steps):
        """A step is an edit or two, and then a command. Returns how many rows were compared."""
        self._step([], "freeze")
        self._step([], "run")
        for _ in range(n_steps):
            edits = self.chance.choices(EDITS, k=self.chance.randint(1, 2))
            self._step(edits, self.chance.choice(COMMANDS))
        self._step([], "run")
        return self._checks.n_rows

    def _step(self, edits, command):
        try:
            for name in (*edits, command):
                self.log.append(name)
                is_whole = getattr(self, f"_{name}")()
                self._checks.note_retention(was_forgetting=name == "forget")
            self._checks.compare(is_whole=is_whole is True)
        except Exception as error:
            error.add_note(f"After: {', '.join(self.log)}")
            raise

    def _add(self):
        self._shard(*map(self.chance.choice, (MODELS, BATCHES, (0, 1))))

    def _overwrite(self):
        if path := self._some("*/*/*.csv"):
            kind, name, file = path.split("/")
            if kind == "predictions":
                self._shard(name, file[:2], int(file[3]))
            elif kind == "references":
                self._write(path, self._references(file[:2]))

    def _rerun(self):
        """A model is run again into an emptied folder, and dies after one shard."""
        model = self.chance.choice(MODELS)
        for path in self.folder.root.glob(f"predictions/{model}/*"):
            self._write(path.relative_to(self.folder.root).as_posix(), None)
        self._shard(model, self.chance.choice(BATCHES), 0)

    def _revert(self):
        if self._before:
            path = self.chance.choice(list(self._before)[-4:])
            self._write(path, self._before[path])

    def _rename(self):
        if path := self._some(f"{self.chance.choice(('predictions', 'annotations'))}/*/*.csv"):
            self._write(path.replace(".csv", "x.csv"), (self.folder.root / path).read_text())
            self._write(path, None)

    def _prune(self):
        """One file, or all of a model's or a version's."""
        if path := self._some("*/*/*.csv"):
            pattern = path if self.chance.random() < 0.6 else f"{path.rpartition('/')[0]}/*"
            for found in sorted(self.folder.root.glob(pattern)):
                self._write(found.relative_to(self.folder.root).as_posix(), None)

    def _alias(self):
        self.has_alias = not self.has_alias
        aliases = "{hound: dog}" if self.has_alias else "{}"
        self.folder.write("sources.yaml", f"predictions: {{'*': {{aliases: {aliases}}}}}")

    def _tear(self):
        if path := self._some("predictions/*/*.csv"):
            self._write(path, sequence_checks.TORN)

    def _version(self):
        name = self.chance.choice(("v2", "v3"))
        for batch in BATCHES:
            self._write(f"references/{name}/{batch}.csv", self._references(batch))

    def _annotate(self):
        for path in self.folder.root.glob("annotations/v1/*"):
            path.unlink()
        rows = [f"n1-{i},{who},{self._label(i, 0.8)}" for i in range(SIZE) for who in "pq"]
        name = f"annotations/v1/{self.chance.choice('jk')}.csv"
        self._write(name, "\n".join(["item_id,annotator,label", *rows]))

    def _tighten(self):
        self._limit = self.chance.choice((0.3, 0.6, 0.7, 0.9))
        self._rubric()

    def _redraft(self):
        self._number += 1
        self._rubric()

    def _damage(self):
        if paths := sorted(self.project.store.glob("objects/*.parquet")):
            table = self.chance.choice(sorted({path.suffixes[0] for path in paths}))
            path = self.chance.choice([path for path in paths if path.suffixes[0] == table])
            self._backups.setdefault(path, path.read_bytes())
            path.write_bytes(self._backups[path][:50])

    def _stop(self):
        """A run that is killed after some stage."""
        names = [stage.name for stage in STAGES[: self.chance.randint(1, len(STAGES) - 1)]]
        self.log[-1] += f" after {names[-1]}"
        with contextlib.suppress(StoreError), writing(self.project) as store:
            build = runner.build_of(self.project, store.manifest, runner.Options())
            planner.update(store, build, names=names)

    def _run(self):
        result = self._cli("run")
        if "from a backup" in result.stderr:  # what was lost has no other source
            self._checks.note_retention(was_forgetting=False)
            for path, content in self._backups.items():
                path.write_bytes(content)
            result = self._cli("run")
        assert "damaged or missing." not in result.stderr, result.stderr
        self._backups.clear()
        return result.exit_code == 0

    def _narrow(self):
        self._cli("run", "--model", self.chance.choice(MODELS))

    def _freeze(self):
        self._cli("freeze")

    def _gate(self):
        model, rival = self.chance.sample(MODELS, 2)
        self._cli("gate", model, *["--baseline", rival] * (self.chance.random() < 0.5))

    def _promote(self):
        self._cli("promote", self.chance.choice(MODELS))

    def _forget(self):
        model = self.chance.choice(MODELS)
        target = self.chance.choice(([model], [f"{model}@previous"], ["--reference", "v2"]))
        self._cli("forget", *target, "--yes", "--even-promoted")

    def _read(self):
        self._cli(*self.chance.choice((["status"], ["show"], ["compare", "a", "b"], ["suspects"])))

    def _cli(self, *arguments):
        self.log[-1] = " ".join(arguments)
        return self.folder.cli(*arguments, status=None)

    def _rubric(self):
        self.folder.write("rubric.yaml", RUBRIC.format(version=self._number, limit=self._limit))

    def _label(self, i, accuracy):
        return ("cat", "dog")[(i + (self.chance.random() > accuracy)) % 2]

    def _references(self, batch):
        split = "test" if batch == "n2" else "dev"
        rows = [f"{batch}-{i},{self._label(i, 0.9)},{split}" for i in range(SIZE)]
        return "\n".join(["item_id,label,split", *rows])

    def _shard(self, model, batch, half):
        items = range(half * SIZE // 2, (half + 1) * SIZE // 2)
        rows = [f"{batch}-{i},{self._label(i, 0.75)}" for i in items]
        text = "\n".join(["item_id,label", *rows]).replace(
            "dog", "hound", self.chance.randint(0, 1)
        )
        self._write(f"predictions/{model}/{batch}-{half}.csv", text)

    def _write(self, relative, text):
        path = self.folder.root / relative
        self._before.pop(relative, None)
        self._before[relative] = path.read_text() if path.exists() else None
        if text is None:
            path.unlink(missing_ok=True)
        else:
            self.texts[
                hashlib.sha256(self.folder.write(relative, text).read_bytes()).hexdigest()
            ] = text
        self.log[-1:] = [f"{entry} {relative}" for entry in self.log[-1:]]

    def _some(self, pattern):
        paths = (p.relative_to(self.folder.root).as_posix() for p in self.folder.root.glob(pattern))
        found = sorted(path for path in paths if not path.startswith("warehouse"))
        return self.chance.choice(found) if found else None
