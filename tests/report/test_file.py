"""What the file holds, and when it is written."""

import pytest

from fourcounts.report import page
from tests.report.conftest import SECRET, report_of

pytestmark = pytest.mark.slow


def text_of(folder):
    return report_of(folder).read_text("utf-8")


def test_item_text_and_held_back_items_stay_out(awkward):
    assert any("held-" in (row["message"] or "") for row in awkward.query("FROM checks"))
    text = text_of(awkward)
    assert SECRET not in text
    assert "held-4" not in text
    assert "\x1b" not in text


def test_the_charting_library_keeps_its_licence(awkward):
    text = text_of(awkward)
    assert "University of Washington Interactive Data Lab" in text
    assert "Redistributions in binary form must reproduce" in text


def test_the_page_follows_the_warehouse(awkward, tmp_path):
    folder = awkward.copy(tmp_path / "copy")
    assert "No gate has been run" in text_of(folder)
    (leader,) = folder.query("SELECT DISTINCT leader FROM rankings")
    folder.cli("gate", leader["leader"], "--split", "validation", status=3)
    assert "The gate is inconclusive" in text_of(folder)
    folder.cli("promote", leader["leader"])
    assert ">promoted<" in text_of(folder)
    (folder.root / "predictions" / "torn.csv").unlink()
    assert ">torn<" in text_of(folder)
    folder.cli("forget", "torn", "--yes")
    assert ">torn<" not in text_of(folder)
    assert '"torn"' not in text_of(folder)
    folder.cli("forget", "--reference", "v1", "--yes")
    assert "Nothing has been scored yet" in text_of(folder)
    assert "Out of date" in text_of(folder)


def test_a_rivals_gate_is_in_the_verdict(example, tmp_path):
    folder = example("housing").copy(tmp_path / "copy")
    folder.cli("gate", "prompt-2", "--baseline", "prompt-1", status=1)
    assert "prompt-2 failed the gate</b> Do not ship prompt-2" in text_of(folder)


def test_a_first_place_that_depends_on_the_weights_says_so(example):
    text = " ".join(text_of(example("support")).split())
    assert "Under challenge_x5, it goes to B." in text
    assert "A</em> leads on strict accuracy" in text  # it has no buckets
    assert "depends on the weights" not in text_of(example("housing"))


def test_a_page_that_cannot_be_written_fails_no_run(folder):
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]\n")
    folder.write("references/v1.csv", "item_id,label\n1,a\n2,b\n")
    folder.write("predictions/m.csv", "item_id,label\n1,a\n2,b\n")
    folder.write("warehouse/report.html/in the way", "")
    assert "but the report is not" in folder.cli("run").stderr
    assert folder.query("SELECT strict_accuracy FROM scorecard") == [{"strict_accuracy": 1}]
    report_of(folder).rename(folder.root / "moved")
    folder.cli("run")
    assert "No mistakes." in text_of(folder)


def test_models_past_the_size_limit_are_left_out_but_can_be_asked_for(
    awkward, tmp_path, monkeypatch
):
    monkeypatch.setattr(page, "PANEL_BYTES", 1)
    for asked in ([], ["--model", "torn"]):
        awkward.cli("report", "--output", tmp_path, *asked)
        text = (tmp_path / "report.html").read_text("utf-8")
        assert text.count("The chosen model") == 1
        assert ("panel is-stale" in text) == bool(asked)


def test_open_hands_the_file_to_the_browser(awkward, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr("webbrowser.open", asked.append)
    path = tmp_path / "new folder" / "a.html"
    result = awkward.cli("report", "--open", "--output", path)
    assert (result.stdout, asked) == (f"{path}\n", [path.as_uri()])
    assert "No browser could be started" in result.stderr


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--column", "txet", "Did you mean `text`?"),
        ("--model", "tron", "`tron` has no scorecard"),
        ("--output", "rubric.yaml", "is no HTML file"),
    ],
)
def test_bad_options_are_refused(awkward, monkeypatch, option, value, message):
    monkeypatch.chdir(awkward.root)
    assert message in " ".join(awkward.cli("report", option, value, status=2).stderr.split())
