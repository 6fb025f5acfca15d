"""The webhook, against a server on loopback."""

import pytest

from fourcounts.build import webhook
from harness.folders import Folder
from tests.support import table

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    """A refused file, and a model that gains accuracy but misses across buckets."""
    folder = Folder(tmp_path_factory.mktemp("webhook") / "pets")
    folder.write(
        "rubric.yaml",
        """
        version: 1
        labels: [cat, dog, car]
        buckets: {pet: [cat, dog]}
        costs: {cross_bucket: 10}
        gates: [{metric: cross_bucket_rate, max: 0.01}]
        """,
    )
    for path, labels in {
        "references/v1.csv": ["cat"] * 100,
        "predictions/old.csv": ["cat"] * 40 + ["dog"] * 60,
        "predictions/new.csv": ["cat"] * 80 + ["car"] * 20,
    }.items():
        folder.write(path, table("item_id,label", enumerate(labels)))
    folder.write("predictions/torn.csv", "item_id,label\n1,cat\n<!channel>,cat\n<!channel>,dog\n")
    folder.cli("freeze")
    folder.cli("run", status=2)
    folder.cli("promote", "old")
    folder.cli("gate", "new", status=1)
    return folder


@pytest.fixture
def run(troubled, monkeypatch, caplog):
    monkeypatch.setattr(webhook, "FIRST_PAUSE_SECONDS", 0)
    (troubled.root / "warehouse/store/delivered.json").unlink(missing_ok=True)

    def run():
        output = troubled.cli("run", status=2).output
        assert "s3cret" not in output + caplog.text
        return " ".join(output.split())

    return run


def test_each_alert_is_sent_once_and_as_text(run, hook):
    run()
    run()
    (post,) = hook.posts
    title, refusal, gate, trade = post["text"].splitlines()
    assert title == "fourcounts, pets:"
    assert refusal.startswith("- Refused: predictions/torn.csv")
    assert "&lt;!channel&gt;" in refusal
    assert gate.startswith("- The gate failed for new (revision 1) on v1")
    assert trade.startswith("- Costly trade: on v1, new")
    assert post["mrkdwn"] is False


def test_nothing_is_sent_when_it_is_unset(run, hook, monkeypatch):
    monkeypatch.delenv("FOURCOUNTS_WEBHOOK_URL")
    assert "webhook" not in run()
    assert hook.posts == []


def test_passing_trouble_is_retried(run, hook):
    hook.replies += [503, 429]
    assert "webhook" not in run()
    assert len(hook.posts) == 3


@pytest.mark.parametrize(
    ("replies", "said"),
    [([500] * 4, "answered 500"), ([404], "answered 404"), (["silence"] * 4, "Timeout")],
)
def test_a_failure_is_a_warning_and_the_next_run_tries_again(run, hook, monkeypatch, replies, said):
    hook.replies += replies
    with monkeypatch.context() as patch:
        patch.setenv("FOURCOUNTS_WEBHOOK_TIMEOUT", "0.3" if "silence" in replies else "")
        assert said in run()
    hook.replies.clear()
    assert "webhook" not in run()
    assert len(hook.posts) == len(replies) + 1


@pytest.mark.parametrize(
    ("name", "value"), [("URL", "s3cret"), ("TIMEOUT", "soon"), ("TIMEOUT", "1e300")]
)
def test_a_bad_setting_is_a_warning(run, hook, monkeypatch, name, value):
    monkeypatch.setenv(f"FOURCOUNTS_WEBHOOK_{name}", value)
    assert "The webhook needs" in run()


def test_a_broken_rubric_is_reported_once(folder, hook):
    folder.write("rubric.yaml", "version: 1\nlabel: [cat, dog]\n")
    folder.cli("run", status=2)
    folder.cli("run", status=2)
    (post,) = hook.posts
    assert "rubric.yaml" in post["text"]
