"""Posts new alerts to FOURCOUNTS_WEBHOOK_URL, as Slack-compatible JSON."""

import contextlib
import html
import json
import time
from collections.abc import Sequence
from pathlib import Path

from fourcounts.base import environment
from fourcounts.base.files import replacing
from fourcounts.base.project import Project
from fourcounts.base.text import printable
from fourcounts.build.alerts import Alert
from fourcounts.store.fingerprints import fingerprint

TIMEOUT_SECONDS, ATTEMPTS, FIRST_PAUSE_SECONDS = 10, 4, 0.5
MOST_ALERTS, MOST_CHARACTERS = 20, 1_000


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
    """The URL is a secret, so no problem quotes it. urllib3's own retries would log it."""
    import requests

    for attempt in range(ATTEMPTS):
        time.sleep(attempt * FIRST_PAUSE_SECONDS)
        try:
            with requests.post(
                environment.text("WEBHOOK_URL") or "",
                json=message,
                timeout=environment.number("WEBHOOK_TIMEOUT") or TIMEOUT_SECONDS,
                allow_redirects=False,
                stream=True,
            ) as response:
                status = response.status_code
        except (ValueError, OverflowError):
            return "needs an http or https FOURCOUNTS_WEBHOOK_URL, and a number as its time-out"
        except OSError as error:
            problem = f"could not be reached ({type(error).__name__})"
        else:
            if status < 300:
                return None
            problem = f"answered {status}"
            if status < 500 and status not in (408, 429):
                break
    return problem
