"""What remote sources share, on a file:// URL and on SQLite, which need no server."""

import functools
import http.server
import json
import shutil
import sqlite3
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner

from fourcounts.base import globs
from fourcounts.base.project import Project
from fourcounts.cli import main
from fourcounts.ingest import fetching
from fourcounts.ingest.discovery import discover
from fourcounts.remote.calls import RemoteError, attempt
from fourcounts.remote.secrets import masked
from fourcounts.warehouse import stamp
from harness.folders import Folder
from tests.remote.support import cards, configure, night, said


@pytest.fixture
def far(tmp_path):
    return Folder(tmp_path / "far")


def sources(folder, **entry):
    configure(folder, predictions={"m": entry})
    fetching.fetch(Project(folder.root))
    return discover(Project(folder.root))


def test_a_name_that_points_elsewhere_keeps_pruned_nights_only_if_its_files_moved(folder, far):
    def point_at(place):
        configure(folder, predictions={"m": {"path": f"file://{far.root}/{place}"}})
        return said(folder.cli("run")), cards(folder)["m"][1:3]

    for n in (0, 1):
        folder.write(f"references/v1/{n}.csv", night(n))
        far.write(f"first/{n}.csv", night(n))
    point_at("first")
    far.write("moved/1.csv", night(1))
    told, figures = point_at("moved")
    assert (figures, "their rows are kept" in told) == ((20, 1.0), True)
    far.write("other/1.csv", night(1, n_wrong=5))
    assert point_at("other")[1] == (10, 0.5)


def test_every_model_of_a_source_that_is_out_of_reach_is_stale(folder, far, tmp_path):
    rows = [f"{line},{model}" for model in "ab" for line in night(0).splitlines()[1:]]
    far.write("all/0.csv", "\n".join(["item_id,label,model", *rows]))
    configure(folder, predictions={"all": {"path": f"file://{far.root}/all"}})
    folder.write("references/v1.csv", night(0))
    folder.cli("freeze")
    folder.cli("run")
    far.root.rename(tmp_path / "away")
    shutil.rmtree(Project(folder.root).copies)  # as after a restore from a backup without them
    folder.cli("gate", "b", status=3)
    folder.cli("run", status=2)
    assert cards(folder) == dict.fromkeys("ab", (1, 10, 1.0, "stale"))
    assert "will read `a` again" in said(folder.cli("forget", "a", "--yes"))
    assert cards(folder) == {"b": (1, 10, 1.0, "stale")}
    (tmp_path / "away").rename(far.root)
    folder.cli("run")
    assert cards(folder)["b"] == (1, 10, 1.0, "current")

    configure(folder)
    folder.cli("forget", "b", "--yes")
    assert not [*Project(folder.root).copies.iterdir()]


def test_one_object_for_both_sides_never_gives_a_model_the_answers(folder, far):
    far.write("sheets/a.csv", night(0))
    configure(
        folder,
        references={"v1": {"path": f"file://{far.root}/sheets/*.csv"}},
        predictions={"m": {"path": f"file://{far.root}/sheets/a.csv"}},
    )
    assert "required column not found" in said(folder.cli("run", status=2))


def test_a_damaged_copy_is_downloaded_again(folder, far):
    url = f"file://{far.write('a.csv', night(0))}"
    sources(folder, path=url)[0].path.write_text(night(0, n_wrong=2), "utf-8")
    assert sources(folder, path=url)[0].path.read_text("utf-8") == night(0)


def test_a_local_glob_is_read_in_place_and_breaks_the_stamp(folder, far, monkeypatch):
    far.write("m-1.csv", night(1))
    far.write("other.csv", night(1))
    (source,) = sources(folder, path="../far/m-*.csv")
    assert (source.part, source.path) == ("m-1", far.root / "m-1.csv")
    project = Project(folder.root)
    project.store.mkdir(parents=True)
    monkeypatch.setattr(stamp, "SETTLED_AFTER_SECONDS", 0)
    stamp.save(project, stamp.take(project, ["../far/m-*.csv"], []))
    assert stamp.holds(project)
    far.write("m-2.csv", night(2))
    assert not stamp.holds(project)
    assert "no such file" in sources(folder, path="../far/x-*.csv")[0].problem
    literal = far.write("m[1].csv", night(1))
    assert sources(folder, path="../far/m[1].csv")[0].path == literal


def test_globs_match_as_pathlib_does(far):
    for name in ("a.csv", "b.tsv", "x/a.csv", "x/y/a.csv", "x/y/b.tsv", "z/x/c.csv"):
        far.write(name, "")
    for pattern in ("*.csv", "**/*.csv", "*/a.csv", "x/**/?.tsv", "**/x/*.csv", "[ab].*"):
        found = {path for _, path in Project(far.root).matches(pattern)}
        assert found == set(far.root.glob(pattern)), pattern
    assert globs.split("s3://b/p/day=*/a.csv") == ("s3://b/p/", ["day=*", "a.csv"])


def test_sqlite_is_read_only_and_limited(folder):
    entry = {"database": "sqlite:///data.db", "query": "SELECT * FROM t"}
    assert "no such file" in sources(folder, **entry)[0].problem
    with sqlite3.connect(folder.root / "data.db") as con:
        con.execute("CREATE TABLE t AS SELECT 1 AS item_id, 'cat' AS label")
    con.close()
    assert sources(folder, **entry)[0].shown == "predictions/m in sqlite:///data.db"
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n) SELECT max(i) FROM n"
    assert "did not answer" in sources(folder, **entry | {"query": endless}, timeout=0.1)[0].problem


def test_a_signed_web_address_is_read_and_not_shown(folder, far, monkeypatch):
    monkeypatch.setattr(http.server.SimpleHTTPRequestHandler, "log_message", lambda *_: None)
    far.write("a.csv", night(0))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=far.root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.csv?Signature=made0up"
        (found,) = sources(folder, path=url)
        assert (found.path.suffix, found.path.read_text("utf-8")) == (".csv", night(0))
        far.write("a.csv", night(0, n_wrong=2))  # of the same size, and in the same second
        assert sources(folder, path=url)[0].path.read_text("utf-8") == night(0, n_wrong=2)
        (lacking,) = sources(folder, path=url.replace("a.csv", "b.csv"))
        predicted = far.write("m.csv", night(0))
        command = ["init", f"{far.root}/new", "--references", url, "--predictions", str(predicted)]
        drafted = said(CliRunner().invoke(main, command))
        server.shutdown()
    assert "the secret in it would be written" in drafted
    assert not (far.root / "new" / "sources.yaml").exists()
    assert "404" in lacking.problem
    assert "made0up" not in found.shown + lacking.problem + drafted


@pytest.mark.parametrize(
    ("entry", "module", "needed"),
    [
        ({"path": "s3://b/a.csv"}, "s3fs", 'pip install ".[s3]"'),
        ({"database": "postgresql+pg8000://u@127.0.0.1:1/d"}, "pg8000", '".[postgres]"'),
        ({"database": "mysql+pymysql://u@127.0.0.1:1/d"}, "pymysql", "`pymysql`"),
        ({"database": "nosuch://u@127.0.0.1:1/d"}, "nosuch", "dialect `nosuch`"),
    ],
)
def test_a_missing_driver_is_named(folder, monkeypatch, entry, module, needed):
    import fsspec

    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules[fsspec.get_filesystem_class.__module__]._registry, "s3", False)
    query = {"query": "SELECT 1"} if "database" in entry else {}
    assert needed in sources(folder, **entry, **query)[0].problem


def test_a_fault_keeps_no_secret_and_no_cause(monkeypatch):
    monkeypatch.setenv("TOKEN_OF_MINE", "provider0secret")
    monkeypatch.setenv("WORD", "a b/c&d")

    def work(call):
        url = call.secrets.in_url("x://u:${WORD}@h/?sig=typed0sig", escapes=True)
        raise RuntimeError(f"{url} A B/C&D provider0secret")

    with pytest.raises(RemoteError) as caught:
        attempt(work, 5)
    assert "(x://u:${WORD}@h/?sig=*** ${WORD} ***)" in str(caught.value)
    assert (caught.value.__cause__, caught.value.__context__) == (None, None)
    assert masked("x://u:p@s/s@h/d?a=1&password=p") == "x://u:***@h/d?a=1&password=***"
    assert masked("host=h password='a b' user=u") == "host=h password=***"


def test_a_typed_in_secret_is_not_quoted_from_a_key(folder):
    configure(folder, publish=[{"postgresql://u:typed0in@127.0.0.1:1/d": None}])
    assert "publish.postgresql://...: unknown key" in said(folder.cli("run", status=2))


def test_a_folder_without_remote_sources_loads_no_driver():
    code = (
        "import sys, fourcounts.build.runner, fourcounts.actions.release;"
        "print({'fsspec', 'sqlalchemy', 'pyarrow.parquet'} & set(sys.modules))"
    )
    found = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert found.stdout == "set()\n"


def test_init_and_score_take_urls_and_globs(far, tmp_path, monkeypatch):
    def command(*arguments, status=0):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    monkeypatch.chdir(tmp_path)
    for number in range(2):
        far.write(f"gold/{number}.csv", night(number))
        far.write(f"tagger/{number}.csv", night(number, n_wrong=number + 1))
    gold, tagger = f"file://{far.root}/gold", "far/tagger/*.csv"
    rows = json.loads(command("score", gold, tagger, "--format", "json").stdout)
    (found,) = [r for r in rows if (r["metric"], r["slice"]) == ("strict_accuracy", "(all)")]
    assert (found["model_version"], found["value"]) == ("tagger", 0.85)
    command("init", "new", "--references", gold, "--predictions", tagger)
    made = Folder(tmp_path / "new")
    made.cli("run")
    assert cards(made) == {"tagger": (1, 20, 0.85, "current")}
    far.write("gold/2.csv", "item_id,label\n")
    assert f"{gold}/2.csv" in said(command("score", f"{gold}/2.csv", tagger, status=2))
    assert "nothing is there" in said(command("score", f"{gold}/*.tsv", tagger, status=2))
