"""Reading an unchanged folder is quick, and no change slips past the short cut."""

import os
import subprocess
import sys

import pytest

from fourcounts.base.project import Project
from fourcounts.build.freshness import certify
from fourcounts.warehouse import stamp
from harness.folders import Folder

ROWS = "item_id,label\n1,cat\n2,dog\n"


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("stamp") / "eval")
    folder.write("rubric.yaml", "version: 1\nlabels: [cat, dog]\n")
    folder.write("sources.yaml", "predictions:\n  away: {path: ../away.csv}\n")
    for name in ("references/v1.csv", "predictions/m/deep/0.csv", "../away.csv"):
        folder.write(name, ROWS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stamp, "SETTLED_AFTER_SECONDS", 0)
        folder.cli("run")
        yield folder


def test_reading_imports_nothing_heavy(ran):
    script = """if True:
        import sys
        from fourcounts.cli import main
        for command in (["--help"], ["show"], ["show", "m"], ["status"], ["query", "FROM models"]):
            main(command, standalone_mode=False)
        heavy = {"dagster", "great_expectations", "numpy", "pandas", "pyarrow", "pydantic", "yaml"}
        print("imported:", *sorted(heavy & set(sys.modules)))
    """
    environment = os.environ | {"FOURCOUNTS_PROJECT": str(ran.root)}
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True, env=environment
    )
    assert done.stdout.splitlines()[-1] == "imported:"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rubric.yaml", "version: 2\nlabels: [cat, dog]\n"),
        ("rubric.lock", "?"),
        ("sources.yaml", "predictions:\n  gone: {path: ../away.csv}\n"),
        ("expectations/new.json", "{"),
        ("annotations/v1.csv", ROWS),
        ("references/v1.csv", ROWS.replace("dog", "cat")),
        ("predictions/m/deep/0.csv", ROWS.replace("dog", "cat")),
        ("predictions/m/deep/1.csv", ROWS),
        ("../away.csv", ROWS.replace("dog", "cat")),
        ("warehouse/store/manifest.json", "{"),
    ],
)
def test_a_change_is_warned_of_even_with_the_same_size_and_time(ran, name, text):
    project, path = Project.at(ran.root), ran.root / name
    certify(project)
    assert stamp.holds(project)
    before = path.exists() and (path.read_bytes(), path.stat())
    ran.write(name, text)
    try:
        if before:
            os.utime(path, ns=(before[1].st_atime_ns, before[1].st_mtime_ns))
        certify(project)
        assert "not up to date" in ran.cli("query", "FROM models").stderr
    finally:
        path.write_bytes(before[0]) if before else path.unlink()


def test_a_file_that_was_just_written_gets_no_stamp(ran, monkeypatch):
    monkeypatch.setattr(stamp, "SETTLED_AFTER_SECONDS", 60)
    ran.write("references/v1.csv", ROWS)
    certify(Project.at(ran.root))
    assert not stamp.holds(Project.at(ran.root))


def test_a_damaged_object_is_found_despite_the_stamp(ran):
    certify(Project.at(ran.root))
    assert stamp.holds(Project.at(ran.root))
    path = next(ran.root.glob("warehouse/store/objects/*.outcomes.parquet"))
    sound = path.read_bytes()
    path.write_bytes(sound[:10] + bytes([sound[10] ^ 1]) + sound[11:])
    try:
        assert "damaged or missing" in ran.cli("status", status=2).stderr
    finally:
        path.write_bytes(sound)
