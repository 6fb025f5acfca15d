"""Synthetic nights, and what a folder says of them."""

import json

from tests.support import table

RUBRIC = "version: 1\nlabels: [cat, dog]\ngates: [{metric: strict_accuracy, min: 0.1}]\n"


def night(number, n_wrong=0, size=10):
    """Its items are cats and dogs in turn, and the first few are given the other label."""
    labels = (("cat", "dog")[(i + (i < n_wrong)) % 2] for i in range(size))
    return table("item_id,label", ((f"{number}-{i}", label) for i, label in enumerate(labels)))


def configure(folder, **settings):
    folder.write("rubric.yaml", RUBRIC)
    folder.write("sources.yaml", json.dumps(settings))
    return folder


def cards(folder):
    """By model: its revision, items, accuracy and status."""
    found = folder.query(
        "SELECT model_version, revision, n_items, strict_accuracy, status FROM scorecard"
    )
    return {model: (n, items, round(x, 6), s) for model, n, items, x, s in map(dict.values, found)}


def said(result):
    return " ".join(result.output.split())


def files_with(folder, *secrets):
    """The files under warehouse/ that hold one of them."""
    paths = (path for path in (folder.root / "warehouse").rglob("*") if path.is_file())
    return [path for path in paths if any(s.encode() in path.read_bytes() for s in secrets)]
