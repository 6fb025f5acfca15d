"""A ranking, a study or a verdict is stale once what it judged has changed."""

from dataclasses import replace

import pytest

from fourcounts.base.project import Project
from fourcounts.build import planner, runner
from fourcounts.build.stage import Build, Key, Record, Stage
from fourcounts.build.stages import STAGES
from fourcounts.store.store import read_manifest, writing
from harness.folders import Folder
from tests.support import table

pytestmark = pytest.mark.page

RUBRIC = """
    version: 1
    labels: [a, b]
    gates:
      - {metric: strict_accuracy, min: 0.7, judge_by: estimate}
"""


def write(folder, path, n_wrong, total=""):
    found = [(f"i{i}", "ab"[(i + (i < n_wrong)) % 2]) for i in range(50)]
    folder.write(f"{path}.csv", table("item_id,label", found) + total)


@pytest.fixture(scope="module")
def passed(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("stale") / "eval")
    folder.write("rubric.yaml", RUBRIC)
    for path, n_wrong in {"references/v1": 0, "predictions/A": 1, "predictions/B": 10}.items():
        write(folder, path, n_wrong, total=f"Total,{n_wrong}\n")
    folder.cli("freeze")
    folder.cli("run")
    folder.cli("gate", "A")
    return folder


@pytest.fixture
def copy(passed, tmp_path):
    return passed.copy(tmp_path / "eval")


def report(folder):
    return (folder.root / "warehouse/report.html").read_text("utf-8")


def verdicts(folder):
    found = folder.query("SELECT model_version, gate_verdict, status FROM gate_results")
    return [tuple(row.values()) for row in found]


def test_a_pass_does_not_outlive_its_rule_and_the_promoted_model_is_gated_again(copy):
    assert "passed the gate" in report(copy)
    copy.edit("rubric.yaml", "0.7", "0.99")
    assert "(pass) is stale" in copy.cli("promote", "A").stderr
    assert verdicts(copy) == [("A", "pass", "stale")]
    assert "passed the gate" not in report(copy)
    assert "The gate failed for A" in copy.cli("run").stderr
    assert verdicts(copy) == [("A", "fail", "current")]
    assert "The gate" not in copy.cli("run").stderr


def test_advice_to_name_a_baseline_goes_once_there_is_one(copy):
    copy.edit("rubric.yaml", "min: 0.7", "worse_by_at_most: 0.1")
    copy.cli("gate", "A", status=3)
    assert "there is no baseline" in report(copy).lower()
    copy.cli("promote", "B")
    assert "there is no baseline" not in report(copy).lower()


def test_a_pass_on_older_references_is_no_reason_to_promote(copy):
    write(copy, "references/v2", 30)
    copy.cli("run")
    assert "was on v1, and the references are now v2" in copy.cli("promote", "A").stderr
    assert "The gate failed for A" in copy.cli("run").stderr


def test_a_pass_does_not_outlive_its_baseline_and_none_is_won_against_oneself(copy):
    copy.edit("rubric.yaml", "min: 0.7", "worse_by_at_most: 0.1")
    write(copy, "predictions/C", 0)
    copy.cli("run")
    copy.cli("promote", "B")
    copy.cli("gate", "A")
    copy.cli("promote", "C")
    assert verdicts(copy) == [("A", "pass", "stale")]
    write(copy, "references/v1", 25)
    assert "for C" not in copy.cli("run").stderr
    assert "its own baseline" in copy.json("gate", "C")[0]["reason"]


def test_a_pass_on_one_batch_hides_no_failure_on_all(folder):
    folder.write("rubric.yaml", RUBRIC)
    for name, said in (("n1", "a"), ("n2", "b")):
        for path, label in (("references/v1", "a"), ("predictions/m", said)):
            found = [(f"{name}-{i}", label) for i in range(20)]
            folder.write(f"{path}/{name}.csv", table("item_id,label", found))
    folder.cli("freeze")
    folder.cli("run")
    folder.cli("gate", "m", status=1)
    folder.cli("gate", "m", "--until", "n1")
    assert "failed the gate" in report(folder)
    assert "but failed another" in folder.cli("promote", "m").stderr


def test_a_command_after_a_killed_run_publishes_no_old_ranking(copy):
    write(copy, "predictions/A", 30)
    project = Project(copy.root)
    with writing(project) as store:
        build = runner.build_of(project, store.manifest, runner.Options())
        planner.update(store, build, names=planner.needs(STAGES, ["scores"]))
    copy.cli("gate", "B")
    board = [
        (r["model_version"], r["strict_accuracy"], r["ranking_status"]) for r in copy.json("show")
    ]
    assert board == [("B", 0.8, "current"), ("A", 0.4, "current")]
    assert verdicts(copy) == [("A", "pass", "stale"), ("B", "pass", "current")]


def test_a_refused_model_is_listed_but_not_ranked_and_refused_references_make_all_stale(copy):
    copy.write("predictions/A.csv", "item_id,label\ni0,a\ni0,b\n")
    copy.cli("run", status=2)
    board = [(r["model_version"], r["rank"], r["status"]) for r in copy.json("show")]
    assert board == [("B", 1, "current"), ("A", None, "stale")]
    copy.write("references/v1.csv", "item_id,label\ni0,z\n")
    copy.cli("run", status=2)
    assert {row["status"] for row in copy.query("FROM rankings")} == {"stale"}
    assert "STALE: these ranks" in copy.cli("show").stdout
    assert "The ranking is stale" in report(copy)
    assert "gate_results, rankings" in copy.cli("status").stderr


def test_repair_changes_no_figure(passed, copy):
    for path in copy.root.glob("warehouse/store/objects/*"):
        path.unlink()
    assert "Made damaged or missing files" in copy.cli("run").stderr
    for name in ("scorecard", "history", "rankings", "gate_results", "outcomes"):
        assert copy.query(f"FROM {name} ORDER BY ALL") == passed.query(f"FROM {name} ORDER BY ALL")


def test_a_new_stage_is_one_declaration(copy):
    made = {}

    def objects(build):
        return {Key(r.model): r.object for r in build.manifest.results}

    def run(store, build, keys):
        made.update({key: Record(objects(build)[key]) for key in keys})

    stages = (*STAGES, Stage("extra", "", ("scores",), objects, lambda _: made, run))
    project = Project(copy.root)

    def update(names=None):
        with writing(project) as store:
            build = replace(
                runner.build_of(project, store.manifest, runner.Options()), stages=stages
            )
            done = planner.update(store, build, names=names)
        states = planner.Survey(Build(stages, read_manifest(project))).states["extra"]
        return {key.model for name, key in done if name == "extra"}, states[Key("A")]

    assert update() == ({"A", "B"}, "current")
    write(copy, "predictions/A", 2)
    assert update(["input_files"]) == (set(), "waiting")
    assert update() == ({"A"}, "current")
