"""What the webhook makes of a service's replies, from a server on loopback."""

import logging
import time
from types import SimpleNamespace

import pytest

from fourcounts.build import webhook


@pytest.fixture
def deliver(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)

    def deliver():
        project = SimpleNamespace(root=tmp_path, store=tmp_path)
        problem = webhook.deliver(project, [SimpleNamespace(cause="a", text="A gate failed.")])
        assert "s3cret" not in f"{problem} {caplog.text}"
        return problem

    return deliver


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(time, "sleep", (pauses := []).append)
    return pauses


def test_retry_after_is_honoured_up_to_a_limit(deliver, hook, pauses):
    hook.replies += [(429, {"Retry-After": "7"}, ""), (503, {"Retry-After": "86400"}, "")]
    assert deliver() is None
    assert (pauses, len(hook.posts)) == ([7, webhook.LONGEST_PAUSE_SECONDS], 3)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((410, {}, "channel_is_archived\n"), "answered 410 (channel_is_archived)."),
        ((500, {}, "down\x1b[2J"), "answered 500 (down\\x1b[2J)."),
        ((404, {}, "Cannot POST /s3cret"), "answered 404 (Cannot POST /...)."),
        ((400, {}, "x" * 5_000), f"answered 400 ({'x' * 200})."),
        ((429, {"Retry-After": "soon"}, ""), "its Retry-After"),
    ],
    ids=range(5),
)
def test_a_failure_is_told_in_the_services_words(deliver, hook, pauses, reply, said):
    hook.replies += [reply] * 4
    assert said in deliver()


def test_silence_is_retried_with_no_url_in_the_log(deliver, hook, pauses, monkeypatch):
    monkeypatch.setenv("FOURCOUNTS_WEBHOOK_TIMEOUT", "0.1")
    hook.replies += ["silence"] * 4
    assert "could not be reached (ReadTimeoutError)" in deliver()
