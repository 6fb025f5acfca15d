"""Where things lie in an evaluation folder."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fourcounts.base import environment, globs
from fourcounts.base.errors import InputError


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def at(cls, folder: str | os.PathLike[str] | None = None) -> "Project":
        root = Path(folder or os.environ.get("FOURCOUNTS_PROJECT") or ".").expanduser().resolve()
        project = cls(root)
        if root.suffix == ".duckdb" and root.is_file():
            raise InputError(
                f"{root} is a file, and --project takes an evaluation folder. Open it in any "
                "DuckDB client, or move it to DIR/warehouse/warehouse.duckdb and name DIR."
            )
        if not (project.rubric.exists() or project.warehouse.exists() or project.store.exists()):
            raise InputError(
                f"{root} is not an evaluation folder: it has no rubric.yaml. "
                "Name one with --project, or try `fourcounts demo`."
            )
        return project

    def resolve(self, path: str) -> Path:
        """A path as sources.yaml gives it."""
        return Path(os.path.normpath(self.root / Path(path).expanduser()))

    def matches(self, path: str) -> list[tuple[str, Path]] | None:
        """A glob's files, by their paths from its fixed part. None where the path is no glob."""
        top, pattern = globs.split(path)
        if not pattern or os.path.lexists(self.resolve(path)):
            return None
        folder = self.resolve(top)
        return list(globs.walk(folder, pattern, self._children)) if folder.is_dir() else []

    def _children(self, folder: Path) -> Iterator[tuple[str, bool, Path]]:
        for path in folder.iterdir():
            is_loop = path.is_symlink() and folder.resolve().is_relative_to(path.resolve())
            if not is_loop and path != self.warehouse.parent:
                yield path.name, path.is_dir(), path

    @property
    def rubric(self) -> Path:
        return self.root / "rubric.yaml"

    @property
    def lock(self) -> Path:
        return self.root / "rubric.lock"

    @property
    def sources(self) -> Path:
        return self.root / "sources.yaml"

    @property
    def draws(self) -> Path:
        return self.root / "samples" / "draws.json"

    @property
    def suites(self) -> Path:
        return self.root / "expectations"

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse" / "warehouse.duckdb"

    @property
    def warehouse_log(self) -> Path:
        """Only a client that writes to the warehouse leaves one."""
        return self.warehouse.with_name(f"{self.warehouse.name}.wal")

    @property
    def report(self) -> Path:
        return self.root / "warehouse" / "report.html"

    @property
    def store(self) -> Path:
        return self.root / "warehouse" / "store"

    @property
    def manifest(self) -> Path:
        return self.store / "manifest.json"

    @property
    def copies(self) -> Path:
        """Of remote sources."""
        return self.store / "remote"

    @property
    def dagster_home(self) -> Path:
        return self.root / "warehouse" / "dagster"

    @property
    def dagster_record(self) -> Path:
        """A digest of what the folder's own instance was last told."""
        return self.dagster_home / "told"

    @property
    def spill(self) -> Path:
        """Where DuckDB puts what does not fit in memory. Each evaluation has a folder to itself."""
        if (shared := environment.folder("SPILL_FOLDER")) is None:
            return self.store / "spill"
        return shared / f"fourcounts-{hashlib.sha256(bytes(self.root)).hexdigest()[:16]}"
