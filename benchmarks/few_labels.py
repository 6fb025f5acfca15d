"""What `sample`, `estimate` and `plan` are worth, on real evaluations whose labels are hidden.

Run it as `python -m benchmarks.few_labels DATA [PART ...]`, where DATA holds imdb, cifar10 and
xstest. The whole set is the truth. It prints Markdown.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import polars as pl
import yaml

import fourcounts
from fourcounts.deciding import planning
from harness.hidden_labels import HiddenLabels

SIZES = (50, 150, 500)


def read(data, name):
    folder = data / name
    files = sorted((folder / "predictions").iterdir())
    models = {
        path.stem: (pl.read_parquet if path.suffix == ".parquet" else pl.read_csv)(path)
        for path in files
    }
    rubric = yaml.safe_load((folder / "rubric.yaml").read_text("utf-8"))
    rubric = {key: value for key, value in rubric.items() if key not in ("threshold", "slices")}
    return pl.read_csv(folder / "references" / "v1.csv").drop("split", strict=False), models, rubric


def targets(data):
    """By name: the references, predictions and rubric, and what to draw for."""
    rng = np.random.default_rng(0)
    imdb, cifar, xstest = (read(data, name) for name in ("imdb", "cifar10", "xstest"))
    reviews, (judge,), rubric = imdb[0], imdb[1].values(), imdb[2]
    is_kept = (reviews["label"] == "negative").to_numpy() | (rng.random(len(reviews)) < 0.0204)
    thinned = reviews.filter(is_kept), {"fasttext": judge.filter(is_kept)}, rubric
    shuffled = judge.with_columns(item_id=rng.permutation(judge["item_id"]))
    # Units of 1 to about 30 reviews, which mostly share their stars.
    order = np.argsort(reviews["stars"].to_numpy() + rng.normal(0, 2, len(reviews)))
    ends = np.minimum(30, rng.geometric(0.25, len(reviews))).cumsum()
    units = np.searchsorted(ends, np.argsort(order), side="right")
    uneven = reviews.with_columns(author=units), imdb[1], rubric | {"unit": "author"}
    own, resnet = {"model": "fasttext"}, {"model": "resnet_basic_110"}
    pair = resnet | {"against": "wrn_28_10"}
    return {
        "imdb, positive rate": (imdb, own),
        "imdb, thinned to 2% positive": (thinned, own),
        "imdb, useless judge": ((reviews, {"fasttext": shuffled}, rubric), own),
        "imdb, uneven units": (uneven, own),
        "imdb, accuracy": (imdb, own | {"metric": "strict_accuracy"}),
        "cifar10, cats": (cifar, {"model": "cleanlab_vgg", "class_": "cat"}),
        "cifar10, accuracy": (cifar, resnet | {"metric": "strict_accuracy"}),
        "cifar10, cost": (cifar, resnet | {"metric": "expected_cost"}),
        "cifar10, difference in accuracy": (cifar, pair | {"metric": "strict_accuracy"}),
        "cifar10, difference in cost": (cifar, pair),
        "xstest, refusals": (xstest, {"model": "gpt4_judge"}),
        "xstest, partial refusals": (xstest, {"model": "gpt4_judge", "class_": "partial_refusal"}),
        "xstest, difference in F1": (xstest, {"model": "gpt4_judge", "against": "string_match"}),
    }


def summary(found, truth):
    """For each figure. A sample that leaves one undefined makes no claim, and does not count."""
    value, whole = pl.col("value"), pl.col("truth")
    holds = (pl.col("ci_low") <= whole + 1e-9) & (whole - 1e-9 <= pl.col("ci_high"))
    return (
        found.join(truth, on=["metric", "class"])
        .group_by("metric", "class")
        .agg(
            coverage=holds.mean(),
            error=((value - whole) ** 2).mean(),
            width=(pl.col("ci_high") - pl.col("ci_low")).median(),
            n=pl.len(),
        )
    )


def of_target(trial, frame):
    aim = trial.request.target
    return frame.filter(metric=aim.metric).filter(pl.col("class") == (aim.class_ or "(all)"))


def values_of(inputs, trial):
    """Each item's part in a target that is a plain mean, by its label and by the model's word."""
    (references, models, rubric), aim = inputs, trial.request.target
    if aim.metric != "share" or "unit" in rubric:
        return None
    own = models[trial.request.jobs[0].pair.model]
    both = references.join(own.cast({"item_id": references.schema["item_id"]}), on="item_id")
    guess = next(name for name in (f"p_{aim.class_}", "score") if name in both.columns)
    return (both["label"] == aim.class_).cast(float).to_numpy(), both[guess].cast(float).to_numpy()


def by_ppi(values, rng, n, n_replicates):
    from ppi_py import ppi_mean_ci

    labels, guesses = values
    ends = []
    for _ in range(n_replicates):
        order = rng.permutation(len(labels))
        own, rest = order[:n], order[n:]
        with warnings.catch_warnings(action="ignore"):
            ends.append(np.ravel(ppi_mean_ci(labels[own], guesses[own], guesses[rest], alpha=0.05)))
    low, high = np.transpose(ends)
    return np.mean((low <= labels.mean()) & (labels.mean() <= high)), np.median(high - low)


def estimates(data, n_replicates, only):
    print(
        "| Target | Labels | Coverage | Of other figures, worst | Squared error | Labels saved "
        "| Random sample: coverage | Squared error | Saved | ppi_py: coverage | Saved |"
    )
    print("| --- " * 11 + "|")
    for name, (inputs, wish) in targets(data).items():
        if only not in name:
            continue
        trial, rng = HiddenLabels(*inputs, **wish), np.random.default_rng(1)
        truth, values = trial.truth(), values_of(inputs, trial)
        for rounds in (*([n] for n in SIZES), [50] * 5):
            n = sum(rounds)
            drawn = summary(trial.estimate(*trial.draw(rng, rounds, n_replicates)), truth)
            stratum, samples = trial.at_random(rng, n, n_replicates)
            plain = trial.estimate(stratum, samples, is_alone=True)
            alone = of_target(trial, summary(plain, truth)).row(0, named=True)
            own = of_target(trial, drawn).row(0, named=True)
            worst = drawn.filter(pl.col("n") > n_replicates / 2).sort("coverage").row(0, named=True)

            def gains(row, alone=alone):
                saved = 1 - (row["width"] / alone["width"]) ** 2
                return [f"{row['error'] / alone['error']:.2f}", f"{saved:.0%}"]

            cells = [name, "5 × 50" if rounds[1:] else n, f"{own['coverage']:.1%}"]
            cells += [f"{worst['coverage']:.1%} ({worst['metric']})", *gains(own)]
            if not rounds[1:]:
                later = of_target(trial, summary(trial.post_stratified(samples, plain), truth))
                cells += [f"{later['coverage'][0]:.1%}", *gains(later.row(0, named=True))]
                if values:
                    coverage, width = by_ppi(values, rng, n, min(n_replicates, 500))
                    cells += [f"{coverage:.1%}", f"{1 - (width / alone['width']) ** 2:.0%}"]
            print("|", " | ".join(map(str, cells + [""] * (11 - len(cells)))), "|", flush=True)


def plans(data, n_replicates, only):
    """From 100 labels, for a limit that 400 would clear four times in five."""
    print("| Target | Gap | Labels needed | Planned, median | Ratio | Gate decided |")
    print("| --- " * 6 + "|")
    chosen = ("imdb, positive rate", "imdb, accuracy", "cifar10, cats", "cifar10, accuracy")
    chosen += ("cifar10, cost", "cifar10, difference in accuracy", "xstest, refusals")
    for name, (inputs, wish) in targets(data).items():
        if name not in chosen or only not in name:
            continue
        trial, rng = HiddenLabels(*inputs, **wish), np.random.default_rng(2)
        truth = of_target(trial, trial.truth())["truth"][0]
        end, side = ("ci_low", -1) if "accuracy" in name else ("ci_high", 1)

        def judged(rounds, trial=trial, rng=rng):
            found = trial.estimate(
                *trial.draw(rng, rounds, n_replicates), is_general=True, is_alone=True
            )
            return of_target(trial, found).sort("pair")

        gap = np.quantile(side * (judged([100, 300])[end] - truth), 0.8)
        more = []
        for row in judged([100]).rows(named=True):
            left = int(trial.sizes.sum()) - row["n_labelled"]
            sample = planning.Sample(row["n_labelled"], row["n_units"], n_left=left)
            found = planning.plan(planning.half_width_of(row, end), sample, gap, is_given=True)
            more.append(min(left, round(found["more_labels"] or left, -1)))
        decided = (side * (judged([100, more])[end] - truth) <= gap).mean()
        total = 100 + np.median(more)
        print(f"| {name} | {gap:.3f} | 400 | {total:.0f} | {total / 400:.2f} | {decided:.0%} |")


def speed(_data, _n_replicates, _only):
    rng, n = np.random.default_rng(3), 1_000_000
    chance, ids = rng.beta(0.5, 1.5, n), pl.Series("item_id", np.arange(n)).cast(str)

    def words(flags):
        return pl.Series("label", ["safe", "unsafe"]).gather(flags.astype(np.int8))

    labelled = pl.DataFrame([ids, words(rng.random(n) < chance)])
    judge = pl.DataFrame([ids, words(chance > 0.5), pl.Series("score", chance)])
    rubric = {"version": "1", "labels": ["safe", "unsafe"], "positive": "unsafe"}
    blank = labelled.with_columns(label=pl.lit(None, str))
    calls = {
        "score": lambda n: fourcounts.score(labelled[:n], judge[:n], rubric).scorecard,
        "sample": lambda n: fourcounts.sample(blank[:n], judge[:n], rubric, items=500, model="m"),
    }
    best = {}
    for name, call in calls.items():
        call(1000)
        times = []
        for _ in range(3):
            start = time.perf_counter()
            call(n)
            times.append(time.perf_counter() - start)
        best[name] = min(times)
    print(
        f"A synthetic pool of a million: drawing 500 takes {best['sample']:.1f} s, which is "
        f"{best['sample'] / best['score']:.2f} × scoring it."
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (estimates, plans, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"Of {', '.join(parts)}. Default: all.")
    parser.add_argument("--replicates", type=int, default=2000)
    parser.add_argument("--only", default="", help="The targets whose names hold this text.")
    arguments = parser.parse_args()
    for part in arguments.parts or parts:
        parts[part](arguments.data, arguments.replicates, arguments.only)
        print()
