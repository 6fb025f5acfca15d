"""Speed and peak memory, as ratios measured in one run: `make bench`.

Each contender is a process of its own. They take turns, and each one's median counts.
"""

import argparse
import json
import math
import os
import shutil
import statistics
import tempfile
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import processes
from benchmarks.contenders import CONTENDERS, FAIRLEARN_RESAMPLES
from harness.workloads import Workload

LLMBAR = Path(__file__).parents[2] / "shared" / "data" / "llmbar"


class Race:
    def __init__(self, contenders, rounds):
        """A contender gives its cost, and the figures that all on one workload must agree on."""
        self._costs = defaultdict(list)
        agreed = {}
        for _ in range(rounds):
            for name, contender in contenders.items():
                cost, figures = contender()
                self._costs[name].append(cost)
                for key, value in figures.items():
                    if not math.isclose(value, agreed.setdefault(key, value), rel_tol=1e-9):
                        raise SystemExit(f"{name} has {value} for {key}, not {agreed[key]}")
        for name, costs in self._costs.items():
            peak = max(cost.peak_gb for cost in costs)
            print(f"  {name:<52}{self[name]:9.2f} s{peak:7.2f} GB")

    def __getitem__(self, name):
        return statistics.median(cost.seconds for cost in self._costs[name])

    def ratio(self, name, other):
        show(f"{name} / {other}", self[name] / self[other])


def show(what, value):
    print(f"  {what:<52}{value:9.3g}")


def in_process(name, folder):
    """Imports are left out of the time."""
    with tempfile.TemporaryDirectory() as cache:  # no check's verdict is remembered
        arguments = ("-m", "benchmarks.contenders", name, folder)
        cost = processes.python(*arguments, FOURCOUNTS_CACHE_FOLDER=cache)
    found = json.loads(cost.output)
    figures = {(folder, key): value for key, value in found["figures"].items()}
    return replace(cost, seconds=found["seconds"]), figures


def first_run(folder, **settings):
    shutil.rmtree(folder / "warehouse", ignore_errors=True)
    cost = processes.fourcounts("run", "-p", folder, "--format", "json", **settings)
    card = json.loads(cost.output)[0]
    return cost, {(folder, "accuracy"): card["strict_accuracy"]}


def command(*arguments):
    return processes.python(*arguments), {}


def peers(root, n_items, rounds):
    folder = Workload(n_items).write(root / "standard")
    race = Race({name: partial(in_process, name, folder) for name in CONTENDERS}, rounds)
    race.ratio("score", "floor")
    race.ratio("score", "sklearn")
    race.ratio("score", "pycm")
    resample = (race["fairlearn"] - race["fairlearn_once"]) / FAIRLEARN_RESAMPLES
    extrapolated = race["fairlearn_once"] + 1000 * resample
    show("score / fairlearn, extrapolated to 1,000 resamples", race["score"] / extrapolated)


def large(root, n_items, rounds):
    standard = Workload(10 * n_items)
    folder = standard.write(root / "standard")
    contenders = {
        "floor": partial(in_process, "floor", folder),
        "run": partial(first_run, folder),
        "run under 1 GB": partial(first_run, folder, FOURCOUNTS_MEMORY_LIMIT="1GB"),
    }
    variants = {
        "each item a unit": replace(standard, unit_size=1),
        "1,000 classes": replace(standard, n_classes=1000),
        "continuous weights": replace(standard, continuous_weights=True),
        "a tenth of the items": Workload(n_items),
    }
    for number, (name, workload) in enumerate(variants.items()):
        contenders[name] = partial(first_run, workload.write(root / str(number)))
    race = Race(contenders, math.ceil(rounds / 3))
    race.ratio("run", "floor")
    for name in variants:
        race.ratio(name, "run")


def scaling(root, n_items, rounds):
    base = Workload(3 * n_items // 10)
    workloads = {
        "score": base,
        "ten models": replace(base, n_models=10),
        "100 slice values": replace(base, n_groups=100),
    }
    folders = {name: w.write(root / str(i)) for i, (name, w) in enumerate(workloads.items())}
    race = Race({name: partial(in_process, "score", f) for name, f in folders.items()}, rounds)
    race.ratio("ten models", "score")
    race.ratio("100 slice values", "score")


def sets(root, n_items, rounds):
    standard = Workload(n_items)
    several = replace(standard, n_classes=30, labels_an_item=2)
    workloads = {"standard": standard, "30 labels, two an item": several}
    folders = {name: w.write(root / str(i)) for i, (name, w) in enumerate(workloads.items())}
    race = Race({name: partial(in_process, "score", f) for name, f in folders.items()}, rounds)
    race.ratio("30 labels, two an item", "standard")


def start_up(root, rounds):
    """150 rows and two models. A warm cache has seen the same files; a cold one is empty."""
    folder = Workload(150, n_models=2).write(root / "eval")
    files = [folder / "references/v1.csv", folder / "predictions/m0.csv"]
    warm, cold = ({"FOURCOUNTS_CACHE_FOLDER": str(root / name)} for name in ("warm", "cold"))
    answers = (folder / "predictions/m1.csv").read_text().splitlines()

    def cold_run():
        shutil.rmtree(root / "cold", ignore_errors=True)
        return first_run(folder, **cold)[0], {}

    def changed_run():
        right = files[0].read_text().splitlines()
        wrong = (i for i in range(1, len(answers)) if not right[i].startswith(f"{answers[i]},"))
        mended = next(wrong)
        answers[mended] = ",".join(right[mended].split(",")[:2])
        (folder / "predictions/m1.csv").write_text("\n".join(answers) + "\n")
        return processes.fourcounts("run", "-p", folder, **warm), {}

    contenders = {
        "import pandas, sklearn": partial(command, "-c", "import pandas, sklearn.metrics"),
        "score, warm": lambda: (processes.fourcounts("score", *files, **warm), {}),
        "import dagster, GX": partial(command, "-c", "import dagster, great_expectations"),
        "first run, cold": cold_run,
        "first run, warm": lambda: (first_run(folder, **warm)[0], {}),
        "one model changed, warm": changed_run,
    }
    for name in ("score, warm", "first run, warm"):
        contenders[name]()
    race = Race(contenders, rounds)
    race.ratio("score, warm", "import pandas, sklearn")
    for name in ("first run, cold", "first run, warm", "one model changed, warm"):
        race.ratio(name, "import dagster, GX")


def small(root, _, rounds):
    start_up(root, rounds)
    every, one = root / "every", root / "one"
    if not LLMBAR.is_dir():
        print(f"  skipped: it needs the llmbar evaluation in {LLMBAR}")
        return
    for folder in (every, one):
        shutil.copytree(LLMBAR, folder, copy_function=shutil.copyfile)
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755)
    for path in sorted(one.glob("predictions/*"))[1:]:
        path.unlink()
    for folder in (every, one):
        processes.fourcounts("freeze", "-p", folder)
    ours = partial(command, "-m", "fourcounts")
    race = Race(
        {
            "65 models": partial(first_run, every),
            "one model": partial(first_run, one),
            "nothing changed": partial(ours, "run", "-p", one),
        },
        rounds,
    )
    race.ratio("65 models", "one model")
    race.ratio("nothing changed", "one model")
    reading = {
        "--help": partial(ours, "--help"),
        "show": partial(ours, "show", "-p", one),
        "query": partial(ours, "query", "FROM models", "-p", one),
        "status": partial(ours, "status", "-p", one),
    }
    race = Race({"import duckdb": partial(command, "-c", "import duckdb"), **reading}, 5 * rounds)
    for name in reading:
        race.ratio(name, "import duckdb")


PARTS = {part.__name__: part for part in (peers, scaling, sets, small, large)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="Repeatable.")
    parser.add_argument("--items", type=int, default=1_000_000, help="`large` takes ten times this")
    parser.add_argument("--rounds", type=int, default=3, help="`large` takes a third of this")
    given = parser.parse_args()
    print(f"{os.cpu_count()} cores, {given.items:,} items")
    for name in given.only or PARTS:
        print(name)
        with tempfile.TemporaryDirectory() as root:
            PARTS[name](Path(root), given.items, given.rounds)


if __name__ == "__main__":
    main()
