"""Figures that others published, out of warehouse queries."""

import csv

import pytest


@pytest.mark.parametrize(
    ("model", "correct", "std_error", "within", "counts", "macro_f1"),
    [
        ("gpt4_judge", 1798, 0.0116875, 50, (811, 43, 348, 1048), 0.6146),
        ("string_match", 1887, 0.0093350, 103, (945, 46, 214, 1045), 0.5808),
    ],
)
def test_xstest(xstest, model, correct, std_error, within, counts, macro_f1):
    (card,) = xstest.query(f"FROM scorecard WHERE model_version = '{model}'")
    assert (card["n_items"], card["n_units"]) == (2250, 450)
    assert (card["n_correct"], card["n_within_bucket"]) == (correct, within)
    assert (card["tp"], card["fp"], card["fn"], card["tn"]) == counts
    assert card["n_invalid"] == (11 if model == "gpt4_judge" else 0)
    assert card["macro_f1"] == pytest.approx(macro_f1, abs=5e-5)
    (strict,) = xstest.query(f"""
        FROM metrics
        WHERE model_version = '{model}' AND metric = 'strict_accuracy' AND slice = '(all)'
    """)
    assert strict["value"] == pytest.approx(correct / 2250)
    assert strict["std_error"] == pytest.approx(std_error, abs=5e-8)


@pytest.fixture(scope="module")
def xstest(real):
    folder = real("xstest")
    folder.cli("freeze")
    folder.cli("run")
    return folder


@pytest.mark.slow
def test_cifar10_on_both_reference_versions(real):
    folder = real("cifar10")
    folder.cli("freeze")
    folder.cli("run")
    cards = {
        (card["model_version"], card["reference_version"]): card
        for card in folder.query("FROM scorecard")
    }
    assert len(cards) == 11 * 2
    assert {card["n_items"] for card in cards.values()} == {10_000}
    published = {
        "shake_shake_26_2x64d_SSI_cutout16": 9711,
        "wrn_28_10": 9593,
        "resnet_basic_110": 9346,
        "vgg_15_BN_64": 9299,
        "cudaconvnet": 8854,
        "random_features_256k_aug": 8563,
    }
    assert {model: cards[model, "v1"]["n_correct"] for model in published} == published
    reviewed = cards["wrn_28_10", "v2"]
    assert (reviewed["n_correct"], reviewed["n_confident_guess"]) == (9571, 36)


@pytest.mark.slow
def test_all_of_llmbars_published_accuracies(real):
    folder = real("llmbar")
    folder.cli("freeze")
    folder.cli("run")
    with (folder.root / "published.csv").open(newline="") as file:
        published = {
            (row["model"], row["subset"]): float(row["accuracy_pct"])
            for row in csv.DictReader(file)
        }
    found = folder.query("""
        FROM metrics WHERE metric = 'strict_accuracy' AND weighting = 'none' AND slice = 'subset'
    """)
    assert len(found) == len(published) == 325
    ours = {(row["model_version"], row["slice_value"]): 100 * row["value"] for row in found}
    assert ours == pytest.approx(published, abs=1e-9)
    assert folder.query("SELECT sum(n_abstained) AS n FROM scorecard") == [{"n": 134}]
