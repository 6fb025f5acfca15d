"""How a night's run grows over a year: `python -m benchmarks.nightly`.

A synthetic evaluation gains a batch each night. Twenty models take turns, two of them live on any
night. Nights 10 and 365 are timed as whole processes, in turn, on copies of the folder as it stood
the night before. The other nights are caught up `--stride` at a time.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

import duckdb

from benchmarks.processes import fourcounts

NIGHTS, MODELS, TIMED = 365, 20, (10, 365)
RUBRIC = """
version: 1
labels: [a, b, c, d]
unit: incident
slices: [region]
costs: {cross_bucket: 1}
gates: [{metric: strict_accuracy, worse_by_at_most: 0.05}]
"""


def live_models(night):
    first = (night - 1) * (MODELS - 1) // NIGHTS
    return first, first + 1


def write_night(folder, night, n_items):
    items = f"""
        SELECT '{night}-' || i AS item_id, chr(97 + (hash(i, {night}) % 4)::INT) AS label, i
        FROM range({n_items}) AS items (i)
    """
    files = {
        f"references/v1/{night:03}.csv": f"""
            SELECT item_id, label, '{night}-' || i // 10 AS incident, i % 3 AS region FROM ({items})
        """
    }
    for model in live_models(night):
        files[f"predictions/m{model:02}/{night:03}.csv"] = f"""
            SELECT item_id, if(hash(item_id, {model}) % 5 = 0, 'a', label) AS label FROM ({items})
        """
    for name, query in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        duckdb.sql(query).write_csv(str(folder / name))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=10_000, help="in each batch")
    parser.add_argument("--stride", type=int, default=30, help="1 runs every night")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "eval")
        folder.mkdir()
        (folder / "rubric.yaml").write_text(RUBRIC)
        eves = {}
        for night in range(1, NIGHTS):
            write_night(folder, night, options.items)
            if night % options.stride == 0 or night + 1 in TIMED:
                print(f"night {night}: {fourcounts('run', '-p', folder).seconds:.0f} s", flush=True)
            if night + 1 in TIMED:
                fourcounts("promote", f"m{live_models(night)[0]:02}", "-p", folder)
                eves[night + 1] = shutil.copytree(folder, Path(scratch, f"eve-{night + 1}"))
        times = {night: [] for night in TIMED}
        for _ in range(options.repeats):
            for night in TIMED:
                shutil.rmtree(folder)
                shutil.copytree(eves[night], folder)
                fourcounts("run", "-p", folder)  # takes note of the copied files
                write_night(folder, night, options.items)
                times[night].append(fourcounts("run", "-p", folder))
    for clock in ("seconds", "cpu_seconds"):
        early, late = (statistics.median(getattr(t, clock) for t in times[n]) for n in TIMED)
        print(f"{clock}: night 10 {early:.1f}, night 365 {late:.1f}, ratio {late / early:.2f}")


if __name__ == "__main__":
    main()
