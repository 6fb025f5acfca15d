import contextlib
import csv
import json
import random

import pytest

from harness.folders import Folder
from tests.browser import page_within

BAD = "</script><img src=x onerror=alert(1)>"
GOOD = '<b>ok</b> & "fine"'
MODEL = "<!--<script>\x1b[31mred"
GROUP = "<i>\x1b[2J{{ 7 * 7 }}"
SECRET = "confidential wording"


def write_rows(folder, name, header, rows):
    with folder.write(name, "").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(), *rows])


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """Synthetic, with markup in its names, a draft rubric, batches, revisions and a stale model."""
    folder, draw = Folder(tmp_path_factory.mktemp("report") / "eval"), random.Random(3)
    rubric = {
        "name": BAD,
        "version": "1",
        "labels": [GOOD, BAD, "never"],
        "positive": BAD,
        "slices": ["kind"],
        "costs": {"cross_bucket": 2},
    }
    folder.write("rubric.yaml", json.dumps(rubric))
    splits = ["validation"] * 40 + ["test"] * 6
    items = [
        (f"{'held' if split == 'test' else '<u>'}-{i}", draw.choice([GOOD, BAD]), split)
        for i, split in enumerate(splits)
    ]
    for batch in (0, 1):
        rows = [(*item, draw.choice([GROUP, "plain"]), f"{SECRET} {BAD}") for item in items]
        write_rows(
            folder, f"references/v1/b{batch}.csv", "item_id label split kind text", rows[batch::2]
        )

    def answers(model, skill):
        other = {GOOD: BAD, BAD: GOOD}
        return [
            (model, item, label if draw.random() < skill else other[label], draw.uniform(0.5, 1))
            for item, label, _ in items[:-1]  # so that a check names a held-back item
        ]

    header = "model item_id label confidence"
    write_rows(folder, "predictions/one.csv", header, answers(MODEL, 0.6))
    write_rows(folder, "predictions/torn.csv", header, answers("torn", 0.6))
    folder.cli("run")
    write_rows(folder, "predictions/one.csv", header, answers(MODEL, 0.85))
    twice = [("torn", "held-41", label, 1) for label in (GOOD, BAD)]
    write_rows(folder, "predictions/torn.csv", header, answers("torn", 0.6) + twice)
    folder.cli("run", status=2)
    return folder


def report_of(folder):
    return folder.root / "warehouse" / "report.html"


@contextlib.contextmanager
def opened(browser, path):
    """The page, offline. It must log nothing, open no dialog and ask for nothing but itself."""
    page, problems = page_within(browser, path.as_uri()), []
    page.context.set_offline(True)
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert problems == []


def cells(page, rows):
    """The text of each cell of the rows that a selector finds."""
    script = (
        "rows => rows.map(r => [...r.cells].map(c => c.textContent.trim().replace(/\\s+/g, ' ')))"
    )
    return page.eval_on_selector_all(rows, script)
