"""Sources in an S3-compatible store."""

import time

import pytest
from click.testing import CliRunner

import fourcounts
from fourcounts.base.project import Project
from fourcounts.cli import main
from fourcounts.ingest import fetching
from fourcounts.ingest.discovery import discover
from fourcounts.warehouse import stamp
from tests import servers
from tests.remote.support import cards, configure, files_with, night, said
from tests.support import free_port, wait_for

pytestmark = pytest.mark.slow


def nightly(folder, bucket, n_nights, **more):
    for number in range(n_nights):
        bucket.put(f"gold/{number}.csv", night(number))
        bucket.put(f"preds/{number}.csv", night(number, n_wrong=1))
    return configure(
        folder,
        references={"v1": {"path": f"{bucket.url}/gold"}},
        predictions={"m": {"path": f"{bucket.url}/preds/*.csv", **more}},
    )


def fetched(folder):
    """The predictions' shards, or else the problem."""
    fetching.fetch(Project(folder.root))
    found = [s for s in discover(Project(folder.root)) if s.kind == "predictions"]
    return found[0].problem or {source.part: source.path.read_text("utf-8") for source in found}


def test_with_365_batches_and_one_new_a_night_downloads_one(folder, bucket):
    for number in range(365):
        bucket.put(f"gold/{number:03}.csv", night(number, size=2))
    configure(folder, references={"v1": {"path": f"{bucket.url}/gold/*.csv"}})
    folder.write("predictions/m.csv", night(365))
    fetching.fetch(Project(folder.root))
    assert len(bucket.downloads()) == 365
    bucket.put("gold/365.csv", night(365))
    folder.cli("run")
    assert bucket.downloads() == ["gold/365.csv"]
    assert folder.query("SELECT n_batches FROM reference_versions") == [{"n_batches": 366}]


def test_an_outage_is_no_deletion_and_passes_no_gate(folder, bucket, monkeypatch):
    nightly(folder, bucket, 2)
    for number in range(2):
        folder.write(f"predictions/local/{number}.csv", night(number))
    folder.cli("freeze")
    folder.cli("run")
    folder.cli("gate", "m")
    assert cards(folder)["m"] == (1, 20, 0.9, "current")
    assert len(bucket.downloads()) == 4
    wait_for(lambda: folder.cli("run") and stamp.holds(Project(folder.root)))

    bucket.server.before = lambda r: r.args.get("prefix") == "preds/" and (403, "AccessDenied")
    assert "access was refused" in said(folder.cli("gate", "m", status=3))  # before any run
    assert "not up to date with s3://" in said(folder.cli("show", "m"))
    folder.cli("gate", "local")
    assert "preds/*.csv: access was refused" in said(folder.cli("run", status=2))
    assert cards(folder) == {"m": (1, 20, 0.9, "stale"), "local": (1, 20, 1.0, "current")}
    assert folder.query("FROM deleted_files") == []
    assert folder.query("SELECT DISTINCT files FROM models") == [{"files": "present"}]
    folder.cli("gate", "m", status=3)
    assert "stale" in said(folder.cli("promote", "m"))

    bucket.server.before = None
    folder.cli("gate", "m", status=3)  # until a run has seen that
    folder.cli("run")
    folder.cli("gate", "m")
    assert cards(folder)["m"] == (1, 20, 0.9, "current")
    assert bucket.downloads() == []

    bucket.put("preds/1.csv", night(1, n_wrong=9))
    assert "preds/1.csv changed since" in said(folder.cli("gate", "m", status=3))
    bucket.delete("preds/0.csv")
    folder.cli("run")
    assert cards(folder)["m"] == (2, 20, 0.5, "current")
    assert [row["path"] for row in folder.query("FROM deleted_files")] == [
        f"{bucket.url}/preds/0.csv"
    ]
    bucket.delete("preds/1.csv")
    assert "nothing is there" in said(folder.cli("run", status=2))
    assert cards(folder)["m"] == (2, 20, 0.5, "stale")

    bucket.server.before = lambda _: pytest.fail("a command that only reads called out")
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    folder.cli("status")
    assert not files_with(folder, servers.KEY, servers.SECRET)


def test_a_listing_of_several_pages_is_whole_or_a_fault(folder, bucket, monkeypatch):
    monkeypatch.setenv("MOTO_S3_DEFAULT_MAX_KEYS", "2")
    pages = []
    bucket.server.before = lambda request: pages.append("continuation-token" in request.args)
    assert list(fetched(nightly(folder, bucket, 5))) == list("01234")
    assert any(pages)
    bucket.server.before = lambda r: "continuation-token" in r.args and (403, "AccessDenied")
    assert "access was refused" in fetched(folder)


def test_folders_globs_markers_and_a_folder_that_is_closed(folder, bucket):
    for key in ("day=1/a.csv", "day=2/a.csv", "day=2/", "day=2/_SUCCESS", "day=2/b.csv.tmp", ""):
        bucket.put(f"p/{key}", "")
    bucket.put("p2/other.csv", "")
    for pattern in ("p", "p/", "p/**", "p/**/*.csv", "p/day=[12]", "p/*/a.csv"):
        configure(folder, predictions={"m": {"path": f"{bucket.url}/{pattern}"}})
        assert list(fetched(folder)) == ["day=1/a", "day=2/a"], pattern
    bucket.server.before = lambda r: r.args.get("prefix") == "p/day=2/" and (403, "AccessDenied")
    assert "access was refused" in fetched(folder)


def test_an_object_that_changes_while_it_is_read(folder, bucket):
    nightly(folder, bucket, 1)
    texts = [night(0, n_wrong=5)]

    def rewrite(request):
        if request.method == "GET" and request.path.endswith("preds/0.csv") and texts:
            bucket.put("preds/0.csv", texts.pop())

    bucket.server.before = rewrite
    assert fetched(folder) == {"0": night(0, n_wrong=5)}
    bucket.put("preds/0.csv", night(0))
    texts += [night(0, n_wrong=n) for n in range(1, 10)]
    assert "0.csv changed while it was read" in fetched(folder)


def test_each_fault_is_named(folder, bucket, monkeypatch):
    def problem(**entry):
        configure(folder, predictions={"m": {"path": f"{bucket.url}/preds/0.csv"} | entry})
        return fetched(folder)

    bucket.put("preds/0.csv", night(0))
    assert problem() == {"m": night(0)}
    assert "nothing is there" in problem(path=f"{bucket.url}/preds/1.csv")
    assert "nothing is there" in problem(path="s3://no-such-bucket/*.csv")
    assert "NO_SUCH_NAME is not set" in problem(path="s3://${NO_SUCH_NAME}/a.csv")
    monkeypatch.setenv("WRONG", "wrong0key")
    keys = {"key": "${WRONG}", "secret": "made-up", "endpoint_url": bucket.server.url}
    refused = problem(path=f"{bucket.url}/preds/*", storage_options=keys)
    assert "access was refused (Not for ${WRONG}" in refused
    assert "wrong0key" not in refused
    closed = {"endpoint_url": f"http://127.0.0.1:{free_port()}"}
    assert "cannot be reached" in problem(storage_options=closed)
    bucket.server.before = lambda _: time.sleep(2)
    assert "did not answer within 0.5 s" in problem(timeout=0.5)


def test_init_and_score_read_a_bucket_and_python_runs_the_folder(bucket, tmp_path, monkeypatch):
    def command(*arguments):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    monkeypatch.setenv("BUCKET", bucket.name)
    for number in range(2):
        bucket.put(f"gold/{number}.csv", night(number))
        bucket.put(f"tagger/{number}.csv", night(number, n_wrong=number + 1))
    gold, tagger = f"{bucket.url}/gold", "s3://${BUCKET}/tagger/*.csv"
    assert "85.0%" in command("score", gold, tagger)
    command("init", str(tmp_path / "new"), "--references", gold, "--predictions", tagger)
    assert tagger in (tmp_path / "new" / "sources.yaml").read_text("utf-8")
    scored = fourcounts.open(tmp_path / "new").run()
    assert scored.select("model_version", "strict_accuracy").rows() == [("tagger", 0.85)]
