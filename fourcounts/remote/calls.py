"""Runs work that waits on another machine: with a time limit, and with its faults put in words."""

import logging
import re
import threading
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from fourcounts.base.errors import InputError
from fourcounts.base.text import printable
from fourcounts.remote.secrets import Secrets

T = TypeVar("T")

_MOST_QUOTED = 300
# At the level DEBUG, these log URLs, queries and signed headers.
_TALKATIVE = ("aiobotocore", "botocore", "s3fs", "fsspec", "gcsfs", "adlfs", "azure", "paramiko")
_REFUSED_LOGIN = re.compile(
    r"(?i)authentication failed|access denied|permission denied|forbidden|unauthorized"
    r"|credentials|no password|role \S+ does not exist"
)
_UNREACHABLE = re.compile(r"(?i)connect|timed out|host name")


class RemoteError(InputError):
    """Its message holds no secret, and it has no cause that does."""


class Call:
    """What the work is given: a way to fill in secrets, and to say that it is getting on."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.secrets = seconds, Secrets()
        self.is_abandoned = False
        self.tick()

    def tick(self) -> None:
        """Starts the time limit anew. Work that was given up on ends here."""
        if self.is_abandoned:
            raise TimeoutError
        self.deadline = time.monotonic() + self.seconds


def attempt(work: Callable[[Call], T], seconds: float) -> T:
    """Gives up once `work` has gone `seconds` without a tick.

    It runs in a thread, since every library has time limits of its own, and some have none.
    """
    for logger in map(logging.getLogger, _TALKATIVE):
        logger.setLevel(logger.level or logging.WARNING)
    call = Call(seconds)
    results: list[T] = []
    faults: list[str] = []

    def run() -> None:
        try:
            results.append(work(call))
        except Exception as error:  # whatever it is, it may quote a secret
            faults.append(_explained(error, call))

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        while thread.is_alive() and (left := call.deadline - time.monotonic()) > 0:
            thread.join(left)
    finally:
        call.is_abandoned = True
    if results:
        return results[0]
    raise RemoteError(faults[0] if faults else _late(seconds))


def _late(seconds: float) -> str:
    return f"it did not answer within {seconds:g} s. Check the server, or raise `timeout`."


def _explained(error: Exception, call: Call) -> str:
    if isinstance(error, InputError):
        return printable(call.secrets.scrub(str(error)))
    causes = list(_causes(error))
    said = dict.fromkeys(_words(cause, call.secrets) for cause in (causes[0], causes[-1]))
    words = printable(": ".join(filter(None, said))[:_MOST_QUOTED]) or type(error).__name__
    if time.monotonic() >= call.deadline:
        return _late(call.seconds)
    if isinstance(error, PermissionError) or _REFUSED_LOGIN.search(words):
        return f"access was refused ({words}). Check the credentials, and what they allow."
    if isinstance(causes[-1], ConnectionError | TimeoutError) or _UNREACHABLE.search(words):
        return f"it cannot be reached ({words}). Check the address, and that the server is up."
    return f"it failed ({words}). Check its entry in sources.yaml."


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """From the driver's own error, where SQLAlchemy wraps it with the statement and its values."""
    error = getattr(error, "orig", None) or error
    for _ in range(10):
        if error:
            yield error
            error = error.__cause__


def _words(error: BaseException, secrets: Secrets) -> str:
    """The first line only: later ones quote cut-off pieces of the query, which no search finds."""
    fields = error.args[0] if error.args else None
    text = fields.get("M", "") if isinstance(fields, dict) else str(error)  # as pg8000 has it
    line = secrets.scrub(text).strip().partition("\n")[0]
    return re.sub(r" at 0x[0-9a-f]+| \(timeout is .*?\)", "", line).rstrip(". ")
