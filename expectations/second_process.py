"""Imports Great Expectations in a second process, while a run starts Dagster and reads its files.

That process validates the tables that it is sent, and its verdicts come back through the cache.
So if it fails in any way, the verdict is merely not cached, and the run works it out itself.
"""

import contextlib
import gc
import json
import subprocess
import sys
from collections.abc import Iterator

from fourcounts import cache
from fourcounts.expectations import suites


@contextlib.contextmanager
def validating(rubric: str) -> Iterator[None]:
    """Only for a rubric that is new to the cache: the tables of another are likely to be there."""
    if "great_expectations" in sys.modules or not _note_if_new(rubric):
        yield
        return
    command = [sys.executable, "-P", "-m", __name__]
    pipe = subprocess.PIPE
    other = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)

    def ask(case: suites.Case) -> None:
        assert other.stdin
        assert other.stdout
        with contextlib.suppress(OSError):
            print(json.dumps(case), file=other.stdin, flush=True)
            other.stdout.readline()

    token = suites.DELEGATE.set(ask)
    try:
        yield
    finally:
        suites.DELEGATE.reset(token)
        other.kill()
        other.communicate()


def _note_if_new(rubric: str) -> bool:
    """False too where the cache cannot be written."""
    key = json.dumps([suites.validator(), rubric])
    if cache.read("rubric", key) is not None:
        return False
    cache.write("rubric", key, b"")
    return cache.read("rubric", key) is not None


def _serve() -> None:
    gc.disable()  # searching what the imports make would take a fifth of the time
    suites.batch_definition()
    gc.freeze()
    gc.enable()
    for line in sys.stdin:
        suite, rows, parameters = json.loads(line)
        suites.verdict(suites.Case(suite, tuple(rows), parameters))
        print(flush=True)


if __name__ == "__main__":
    _serve()
