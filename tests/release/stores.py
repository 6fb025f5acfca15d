"""Writes a small synthetic evaluation in the current format, for later releases to open."""

import json
import shutil
import tempfile
from pathlib import Path

from fourcounts.store.manifest import FORMAT
from harness.folders import Folder

HERE = Path(__file__).parent
K = "model_version, reference_version, split"
QUERIES = [
    f"SELECT {K}, revision, frozen, test_looks, n_items, n_correct, expected_cost"
    " FROM scorecard ORDER BY ALL",
    f"SELECT {K}, publication, revision, strict_accuracy"
    " FROM history WHERE publication <= 2 ORDER BY ALL",
    f"SELECT {K}, item_id, outcome, ref_home FROM failures ORDER BY ALL",
    "SELECT model_version, is_promoted FROM models ORDER BY ALL",
    "SELECT model_version, metric, verdict FROM gate_results ORDER BY ALL",
    "SELECT item_id, change FROM reference_changes ORDER BY ALL",
    "SELECT reference_version, field, alpha FROM agreement ORDER BY ALL",
    "SELECT split, n_pool, n_used, n_strata, n_skipped, looks FROM pools ORDER BY ALL",
    "SELECT model_version, class, value FROM pool_estimates"
    " WHERE (metric, method, slice) = ('share', 'corrected', '(all)') ORDER BY ALL",
    "SELECT reference_version, item_id, old_label, new_label FROM label_edits ORDER BY ALL",
    "SELECT model_version, revision, note FROM revisions ORDER BY ALL",
]
RUBRIC = """
    version: 1
    labels: [cat, dog, fox]
    buckets: {pet: [cat, dog]}
    unit: home
    weightings: {traffic: {column: weight}}
    costs: {cross_bucket: 5, within_bucket: 1}
    gates: [{metric: strict_accuracy, min: 0.1}]
"""
LABELS = {"c": "cat", "d": "dog", "f": "fox"}


def folders():
    return sorted(HERE.glob("format-*"))


def _rows(letters, extra=lambda i: ""):
    """Eight items in dev, then eight in test."""
    ids = [f"{split}{i}" for split in "dt" for i in range(8)]
    pairs = enumerate(zip(ids, letters, strict=True))
    return "".join(f"{name},{LABELS[letter]}{extra(i)}\n" for i, (name, letter) in pairs)


def _label_a_pool(folder):
    """Adds a draw with a skipped item, an edited label and a note."""
    for path, cells in {
        "references/v2.csv": lambda i: f",h{20 + i},1,validation",
        "predictions/prompt.csv": lambda i: LABELS["cd"[i % 2]],
    }.items():
        with (folder.root / path).open("a") as file:
            file.writelines(f"v{i},{cells(i)}\n" for i in range(30))
    sheet = folder.root / "samples" / "round-1.csv"
    drawn = folder.json("sample", "--items", 9, "--for", "prompt", "-o", sheet)
    rows = (f"{row['item_id']},{LABELS['cdf'[i % 3]]}\n" for i, row in enumerate(drawn[1:]))
    sheet.write_text("item_id,label\n" + "".join(rows))
    folder.edit("references/v2.csv", "d0,cat", "d0,fox")
    folder.cli("run", "--note", "More items")


def _write(folder):
    def references(letters):
        rest = _rows(letters, lambda i: f",h{i // 2},1,{'dev' if i < 8 else 'test'}")
        return f"item_id,label,home,weight,split\n{rest}"

    folder.write("rubric.yaml", RUBRIC)
    folder.write("references/v1.csv", references("cccdddff" * 2))
    judged = _rows("cccdddff" * 2, lambda _: ",a") + _rows("ccddddff" * 2, lambda _: ",b")
    folder.write("annotations/v1.csv", f"item_id,label,annotator\n{judged}")
    folder.write("predictions/prompt.csv", "item_id,label\n" + _rows("c" * 16))
    deleted = folder.write("predictions/retired.csv", "item_id,label\n" + _rows("ccddddfc" * 2))
    folder.cli("freeze")
    folder.cli("run")
    folder.cli("promote", "retired")
    deleted.unlink()
    folder.write("predictions/prompt.csv", "item_id,label\n" + _rows("cccdddfd" * 2))
    folder.write("references/v2.csv", references("ccddddff" + "cccdddff"))
    folder.cli("freeze")
    folder.cli("run")
    _label_a_pool(folder)
    expected = {query: folder.json("query", query) for query in QUERIES}
    folder.write("expected.json", json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        written = Folder(Path(scratch, "pets"))
        _write(written)
        # These are made again from the rest, and name the folder that they were made in.
        derived = ("dagster", "*.duckdb", "*.html", "stamp.json", "verified.json", "lock")
        shutil.copytree(
            written.root, HERE / f"format-{FORMAT}", ignore=shutil.ignore_patterns(*derived)
        )
