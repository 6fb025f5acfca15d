"""Posts new alerts to FOURCOUNTS_WEBHOOK_URL, as Slack-compatible JSON."""

import contextlib
import html
import json
import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from fourcounts.base import environment
from fourcounts.base.files import replacing
from fourcounts.base.project import Project
from fourcounts.base.text import printable
from fourcounts.build.alerts import Alert
from fourcounts.store.fingerprints import fingerprint

TIMEOUT_SECONDS, ATTEMPTS, FIRST_PAUSE_SECONDS = 10, 4, 0.5
LONGEST_PAUSE_SECONDS = 30  # whatever Retry-After asks for
MOST_ALERTS, MOST_CHARACTERS, MOST_QUOTED = 20, 1_000, 200


def is_configured() -> bool:
    return environment.text("WEBHOOK_URL") is not None


def deliver(project: Project, alerts: Sequence[Alert], *, are_all: bool = True) -> str | None:
    """Sends those that were not sent before. Returns what went wrong, and never raises.

    Where the alerts `are_all` that stand, any other is forgotten, and would be sent again.
    """
    path = project.store / "delivered.json"
    sent, by_cause = _delivered(path), {fingerprint(alert.cause): alert for alert in alerts}
    news = [alert for cause, alert in by_cause.items() if cause not in sent]
    if news and (problem := _post(_message(project, news))):
        return f"The webhook {problem}. The next run will try again."
    standing = set(by_cause) if are_all else sent | set(by_cause)
    if standing != sent:
        with contextlib.suppress(OSError), replacing(path) as temporary:
            temporary.write_text(json.dumps(sorted(standing)), "utf-8")
    return None


def _delivered(path: Path) -> set[str]:
    try:
        return set(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return set()


def _message(project: Project, alerts: Sequence[Alert]) -> dict[str, object]:
    lines = [f"fourcounts, {project.root.name}:", *(f"- {a.text}" for a in alerts[:MOST_ALERTS])]
    if len(alerts) > MOST_ALERTS:
        lines.append(f"And {len(alerts) - MOST_ALERTS:,} more: see `fourcounts status`.")
    # Escaped and unformatted, so that a label such as <!channel> stays text.
    text = "\n".join(html.escape(printable(line)[:MOST_CHARACTERS], quote=False) for line in lines)
    return {"text": text, "mrkdwn": False, "unfurl_links": False}


def _post(message: dict[str, object]) -> str | None:
    """The URL is a secret, so no problem quotes it."""
    import requests
    from urllib3 import Retry

    url = environment.text("WEBHOOK_URL") or ""
    retry = Retry(
        total=ATTEMPTS - 1,
        allowed_methods=["POST"],
        status_forcelist=[408, 429, *range(500, 600)],
        backoff_factor=FIRST_PAUSE_SECONDS,
        retry_after_max=LONGEST_PAUSE_SECONDS,
        raise_on_status=False,
    )
    try:
        timeout = environment.number("WEBHOOK_TIMEOUT") or TIMEOUT_SECONDS
        with _unlogged(), requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
            response = session.post(
                url, json=message, timeout=timeout, allow_redirects=False, stream=True
            )
            with response:
                if response.status_code < 300:
                    return None
                said = b""
                with contextlib.suppress(OSError):
                    said = next(response.iter_content(MOST_CHARACTERS), b"")
                return f"answered {response.status_code}{_quoted(said, url)}"
    except requests.exceptions.InvalidHeader:
        return "answered with a header that is not valid, such as its Retry-After"
    except (ValueError, OverflowError):
        return "needs an http or https FOURCOUNTS_WEBHOOK_URL, and a number as its time-out"
    except OSError as error:
        cause = getattr(error.args[0], "reason", error) if error.args else error
        return f"could not be reached ({type(cause).__name__})"


def _quoted(said: bytes, url: str) -> str:
    """The service's own words, without any part of the URL that they repeat."""
    text = " ".join(said.decode(errors="replace").split())
    parts = {part for form in (url, unquote(url)) for part in re.findall(r"[\w-]{5,}", form)}
    for part in sorted(parts, key=len, reverse=True):
        text = text.replace(part, "...")
    return f" ({printable(text[:MOST_QUOTED])})" if text else ""


@contextlib.contextmanager
def _unlogged() -> Iterator[None]:
    """urllib3 logs the URL of each attempt."""

    def never(record: logging.LogRecord) -> bool:
        return False

    with contextlib.ExitStack() as stack:
        for name in ("connection", "connectionpool", "util.retry"):
            logger = logging.getLogger(f"urllib3.{name}")
            logger.addFilter(never)
            stack.callback(logger.removeFilter, never)
        yield
