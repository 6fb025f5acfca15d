"""Spreads scoring over a Dask cluster whose workers see the evaluation folder at the same path."""

import contextlib
import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING

from fourcounts.base.database import connect
from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.scoring import results
from fourcounts.scoring.results import Task, Worked
from fourcounts.store.fingerprints import code
from fourcounts.store.objects import Objects
from fourcounts.store.store import Store, read_manifest

if TYPE_CHECKING:
    from distributed import Client

PATIENCE_SECONDS = 30


class Cluster(contextlib.ExitStack):
    """Connects, or starts its workers, only once there is something to score."""

    def __init__(self, project: Project, scheduler: str | None, n_workers: int | None) -> None:
        super().__init__()
        try:
            import distributed  # noqa: F401
        except ImportError:
            raise InputError(
                'That needs an extra. In the fourcounts clone, run: pip install ".[dask]"'
            ) from None
        self._project, self._scheduler, self._n_workers = project, scheduler, n_workers
        self._connected: Client | None = None

    def size(self) -> int:
        return max(1, len(self._client().nthreads()))

    def work(self, tasks: Sequence[Task]) -> Iterator[Worked]:
        """A task whose worker dies goes to another. An object is whole or absent."""
        from distributed import KilledWorker, as_completed

        client = self._client()
        futures = client.map(_work, tasks, project=self._project, release=code(), pure=False)
        try:
            for future in as_completed(futures, loop=client.loop):
                yield future.result()
        except KilledWorker:
            raise InputError(
                "Dask workers keep dying, perhaps for lack of memory. What was scored is kept: "
                "run again with larger workers, or without the cluster."
            ) from None
        except CancelledError:
            raise InputError(
                "The Dask scheduler went away. What was scored is kept: run again."
            ) from None

    def _client(self) -> "Client":
        if self._connected is None:
            from distributed import Client, LocalCluster

            address = self._scheduler or self.enter_context(
                LocalCluster(
                    n_workers=self._n_workers,
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address="127.0.0.1:0",
                    worker_dashboard_address="127.0.0.1:0",
                    scheduler_kwargs={"dashboard": False},
                    memory_limit=None,
                    silence_logs=logging.CRITICAL,
                )
            )
            try:
                client = self.enter_context(
                    Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
                )
                client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
            except (OSError, ValueError) as error:
                raise InputError(f"No Dask worker answers at {address}: {error}") from None
            self._connected = client
        return self._connected


def _work(task: Task, project: Project, release: str) -> Worked:
    """Runs on a worker. The run that sent it holds the store's lock, and alone commits."""
    if release != code():
        raise InputError(
            "A Dask worker has another release of fourcounts. Install the same on all."
        )
    if not (project.store / "objects").is_dir():
        raise InputError(f"A Dask worker cannot see {project.root}. Put it on shared storage.")
    with connect() as con:
        objects = Objects(con, project.store / "objects", durable=True)
        worked = results.work(Store(read_manifest(project), con, objects), task)
        objects.sync()
        return worked
