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


@pytest.fixture(scope="module")
def ecg(real):
    folder = real("ecg")
    folder.cli("freeze")
    folder.cli("run")
    return folder


def whole_set(folder):
    found = folder.query("FROM metrics WHERE weighting = 'none' AND slice = '(all)'")
    return {(row["model_version"], row["metric"], row["class"]): row["value"] for row in found}


def test_all_of_the_ecg_papers_figures(ecg):
    found, published, ours = whole_set(ecg), [], []
    with (ecg.root / "published.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            model, label = row["model"], row["label"]
            published += [float(row[name]) for name in ("precision", "recall", "f1", "specificity")]
            ours += [found[model, name, label] for name in ("precision", "recall", "f1")]
            ours.append(1 - found[model, "false_positive_rate", label])
    assert len(published) == 96
    assert ours == pytest.approx(published, abs=0.0005 + 1e-12)


@pytest.mark.parametrize(
    ("model", "exact", "same_buckets", "wrong", "micro_f1", "macro_f1", "cost"),
    [
        ("dnn", 807, 812, 20, 0.9379, 0.9255, 93),
        ("dnn_scores", 807, 812, 20, 0.9379, 0.9255, 93),
        ("cardiology_residents", 793, 796, 38, 0.8758, 0.8622, 179),
        ("emergency_residents", 785, 788, 48, 0.8462, 0.8289, 227),
        ("medical_students", 778, 786, 56, 0.8333, 0.8174, 143),
    ],
)
def test_ecg(ecg, model, exact, same_buckets, wrong, micro_f1, macro_f1, cost):
    expected = {
        "strict_accuracy": pytest.approx(exact / 827),
        "bucketed_accuracy": pytest.approx(same_buckets / 827),
        "hamming_loss": pytest.approx(wrong / 827 / 6),
        "micro_f1": pytest.approx(micro_f1, abs=5e-5),
        "macro_f1": pytest.approx(macro_f1, abs=5e-5),
        "expected_cost": pytest.approx(cost / 827),
    }
    found = whole_set(ecg)
    assert {metric: found[model, metric, "(all)"] for metric in expected} == expected


def test_the_ecg_networks_scores(ecg):
    found = whole_set(ecg)
    aucs = {"1dAVb": 0.99633, "RBBB": 0.99904, "LBBB": 1, "SB": 0.998, "AF": 0.99716, "ST": 0.9986}
    ours = {label: found["dnn_scores", "roc_auc", label] for label in aucs}
    assert ours == pytest.approx(aucs, abs=5e-6)
    given = "SELECT item_id, predicted FROM outcomes WHERE model_version = '{}' ORDER BY item_id"
    assert ecg.query(given.format("dnn_scores")) == ecg.query(given.format("dnn"))


def test_newsgroups_at_each_depth(real):
    folder = real("newsgroups")
    folder.cli("freeze")
    folder.cli("run")
    expected = {
        ("level_accuracy", "1"): 7188 / 7532,
        ("level_accuracy", "2"): 7009 / 7532,
        ("level_accuracy", "3"): 6955 / 7532,
        ("hierarchical_precision", "(all)"): 15_616 / 16_534,
        ("hierarchical_recall", "(all)"): 15_616 / 16_580,
        ("hierarchical_f1", "(all)"): 2 * 15_616 / (16_534 + 16_580),
    }
    found = whole_set(folder)
    assert {name: found["cleanlab", *name] for name in expected} == pytest.approx(expected)
