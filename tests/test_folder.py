"""`fourcounts.open`, against what the commands say of the same folder."""

import pytest

import fourcounts
from fourcounts.build import runner
from fourcounts.warehouse import catalog
from tests.remote.support import night
from tests.support import alike


def test_a_folder_is_run_read_compared_and_gated(folder, monkeypatch):
    monkeypatch.setattr("fourcounts.folder.launch", runner.run)  # without Dagster, for speed
    folder.write("rubric.yaml", "version: 1\nlabels: [cat, dog]\n")
    folder.edit("rubric.yaml", "labels", "gates: [{metric: strict_accuracy, min: 0.5}]\nlabels")
    folder.write("references/v1.csv", night(0, size=40))
    for name, n_wrong in {"good": 2, "fair": 19, "bad": 36}.items():
        folder.write(f"predictions/{name}.csv", night(0, n_wrong, size=40))
    opened = fourcounts.open(folder.root)
    assert opened._repr_html_() is None
    with pytest.raises(fourcounts.InputError, match="Nothing has been run"):
        _ = opened.scorecard
    folder.cli("freeze")
    assert opened.run()["strict_accuracy"].to_list() == [0.1, 0.525, 0.95]
    assert opened.run(models="good").is_empty()
    assert set(catalog.tables()) < set(dir(opened))
    assert alike(opened.failures.rows(named=True)) == alike(folder.query("FROM failures"))
    assert "95.0%" in opened._repr_html_()
    assert not hasattr(opened, "scorecards")

    found = opened.compare("fair", "good", items=True)
    for name, rows in folder.json("compare", "fair", "good", "--items").items():
        assert alike(getattr(found, name).rows(named=True)) == alike(rows), name
    assert found.items.height == 17
    gates = [opened.gate(name) for name in ("good", "fair", "bad")]
    assert [(gate.verdict, bool(gate)) for gate in gates] == [
        ("pass", True),
        ("inconclusive", False),
        ("fail", False),
    ]
    assert gates[0].rules["value"].to_list() == [0.95]
    assert opened.gate_results.height == 3
    with pytest.raises(fourcounts.InputError, match="Did you mean `test`"):
        opened.gate("good", split="tests")

    folder.write("predictions/good.csv", "item_id,label\n0-0,cat\n0-0,dog\n")
    with pytest.warns(UserWarning, match="not up to date with predictions/good.csv"):
        assert opened.scorecard.height == 3
    assert not opened.gate("good")
    with pytest.raises(fourcounts.InputError, match="rows that disagree"):
        opened.run()
    assert opened.scorecard["status"].to_list() == ["current", "current", "stale"]
    assert "good is stale" in opened._repr_html_()
    assert "Stale" in opened.report(folder.root / "page.html").read_text("utf-8")


def test_importing_everything_leaves_the_built_in_open():
    assert "open" not in fourcounts.__all__
