import numpy as np
import pytest

from fourcounts import irt
from fourcounts.actions import forget
from fourcounts.base.project import Project
from fourcounts.store.store import read_manifest
from harness.folders import Folder
from harness.responses import simulate

pytestmark = pytest.mark.slow

N_DEV = 200
RESPONSES = simulate(13, N_DEV + 20, seed=3)[0]
RESPONSES[:, 0] = 1
RESPONSES[0, 5] = np.nan
IDS = [f"i{j:03}" for j in range(N_DEV + 20)]
WEIGHTS = 1 + np.arange(N_DEV + 20) % 3


def rows_of(model, responses, only=IDS):
    answers = zip(IDS, responses, strict=True)
    return "".join(
        f"{model},{item},{'a' if right else 'b'}\n"
        for item, right in answers
        if item in only and not np.isnan(right)
    )


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """Twelve models are scaled. Then come one on the compact set, a full one, and a stranger."""
    folder, header = Folder(tmp_path_factory.mktemp("irt")), "model,item_id,label\n"
    folder.write("rubric.yaml", "version: 1\nlabels: [a, b]\nweightings: {traffic: {column: w}}\n")
    items = (f"{i},a,{'dev' if j < N_DEV else 'test'},{WEIGHTS[j]}\n" for j, i in enumerate(IDS))
    folder.write("references/v1.csv", "item_id,label,split,w\n" + "".join(items))
    models = "".join(rows_of(f"f{i % 3}__{i:02}", RESPONSES[i]) for i in range(12))
    folder.write("predictions/first.csv", header + models)
    folder.cli("run")
    assert folder.query("FROM irt_fit") == folder.query("FROM compact_items") == []
    fitted = folder.cli("irt")
    chosen = {row["item_id"]: row["weight"] for row in folder.json("compact", "--items", 40)}
    before = folder.query("FROM irt_items ORDER BY item_id")
    later = rows_of("quick", RESPONSES[12], chosen) + rows_of("full", RESPONSES[12])
    later += rows_of("stranger", RESPONSES[1:12].mean(axis=0) < 0.5)
    folder.write("predictions/later.csv", header + later)
    folder.cli("run")
    return folder, fitted, chosen, before


def test_the_scale_is_that_of_the_scored_items_and_stays_fixed(story):
    folder, fitted, _, before = story
    assert "the fit is 1PL" in " ".join(fitted.stderr.split())
    assert [row["item_id"] for row in before] == IDS[:N_DEV]
    direct = irt.fit(RESPONSES[:12, :N_DEV], "1pl")
    found = np.array([row["difficulty"] for row in before], dtype=float)
    assert found == pytest.approx(direct.difficulty, abs=0.01, nan_ok=True)
    assert folder.query("FROM irt_items ORDER BY item_id") == before
    (fit,) = folder.query("FROM irt_fit")
    assert (len(fit["population"]), fit["n_constant"]) == (12, direct.n_constant)


def test_new_models_are_placed_and_a_stranger_is_warned_of(story):
    folder = story[0]
    new = folder.query("FROM irt_models WHERE NOT in_population ORDER BY model_version")
    found = [(row["model_version"], row["fits_scale"]) for row in new]
    assert found == [("full", True), ("stranger", False)]
    assert "`stranger`: It does not fit" in folder.cli("irt", "--keep").stderr


def test_a_compact_run_gets_an_estimate_and_no_scorecard(story):
    folder, _, chosen, _ = story
    assert (len(chosen), sum(chosen.values())) == (40, pytest.approx(1))
    scores = {
        row["model_version"]: row["strict_accuracy"] for row in folder.query("FROM scorecard")
    }
    assert "quick" not in scores
    found = {row["method"]: row for row in folder.json("compact", "--estimates")}
    assert [row["model_version"] for row in found.values()] == ["quick"] * 3
    by_hand = sum(weight * RESPONSES[12, IDS.index(item)] for item, weight in chosen.items())
    assert found["anchor"]["estimate"] == pytest.approx(by_hand)
    assert all(row["ci_low"] < scores["full"] < row["ci_high"] for row in found.values())
    shares = [row["share"] for row in folder.query("FROM compact_scale ORDER BY item_id")]
    assert shares == pytest.approx(WEIGHTS[:N_DEV] / WEIGHTS[:N_DEV].sum())
    assert len(folder.query("FROM compact_validation WHERE mean_error > 0")) == 6


def test_bad_requests_are_explained(story):
    folder = story[0]
    assert "more than half" in folder.cli("compact", "--items", 101, status=2).stderr
    assert "test items" in folder.cli("compact", "--split", "test", status=2).stderr
    assert "no reference version" in folder.cli("irt", "--reference", "v9", status=2).stderr


def test_changed_labels_withhold_the_estimates_and_still_give_no_scorecard(story, tmp_path):
    folder = story[0].copy(tmp_path / "copy")
    folder.edit("references/v1.csv", "i000,a", "i000,b")
    folder.cli("run")
    assert [row["estimate"] for row in folder.query("FROM compact_estimates")] == [None] * 3
    assert folder.query("FROM scorecard WHERE model_version = 'quick'") == []
    (item,) = folder.query("FROM irt_items WHERE item_id = 'i000'")
    assert item["share_right"] == pytest.approx(1 / 14)


def test_it_declines_with_few_models_and_counts_a_tuned_form_once(folder):
    rubric = "version: 1\nlabels: [a, b]\npositive: b\nthreshold: {objective: max_f1}\n"
    folder.write("rubric.yaml", rubric)
    folder.write("references/v1.csv", "item_id,label,split\n1,a,val\n2,b,val\n")
    folder.write("predictions/m.csv", "item_id,label,score\n1,a,1\n2,a,2\n")
    folder.write("predictions/scores.csv", "item_id,score\n1,1\n2,2\n")
    assert "Nothing has been run" in folder.cli("irt", status=2).stderr
    folder.cli("run")
    assert "No scale was fitted" in folder.cli("irt").stderr
    (fit,) = folder.query("FROM irt_fit")
    assert (fit["kind"], fit["population"]) == ("none", ["m@1", "scores+tuned@1"])
    assert "takes 8 models" in folder.cli("compact", status=2).stderr


def test_a_forgotten_version_takes_its_compact_set_unless_a_model_needs_it(story, tmp_path):
    folder = story[0].copy(tmp_path / "copy")
    project, version = Project(folder.root), forget.Target("references", "v1")
    assert "so that quick can" in " ".join(forget.preview(project, version).warnings)
    folder.cli("forget", "quick", "--yes")
    assert "1 compact set" in folder.cli("forget", "--reference", "v1", "--yes").stderr
    assert read_manifest(project).compact_sets == []
