"""What the checks say of sets, rankings and buckets' names. Nothing here is scored."""

import polars as pl
import pytest

from fourcounts.base import settings_file
from fourcounts.build import planner
from fourcounts.build.declared.results import SCORES
from fourcounts.build.stage import Build
from fourcounts.build.stages import STAGES
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.settings import SourceSettings
from fourcounts.rubric.lock import Lock
from fourcounts.rubric.model import Rubric
from fourcounts.store.store import in_memory
from fourcounts.validation import verdicts

KEYS = {
    "version": "1",
    "labels": ["bug", "ui"],
    "abstain": ["idk"],
    "buckets": {"app": ["bug", "ui"]},
}


def failed(references, predictions, **keys):
    """The failed checks, by input and name."""
    sources = []
    for kind, named in {"references": references, "predictions": predictions}.items():
        for name, columns in named.items():
            ids = range(len(next(iter(columns.values()))))
            frame, shown = pl.DataFrame({"item_id": ids} | columns), f"{kind}/{name}"
            sources.append(Source(kind, name, name, frame, shown, SourceSettings()))
    store, rubric = in_memory(), settings_file.from_mapping(Rubric, KEYS | keys, "rubric")
    build = Build(STAGES, store.manifest, terms=(rubric, Lock()), sources=sources)
    planner.update(store, build, names=planner.needs(STAGES, SCORES.reads))
    return {
        (entry.verdict.input.partition("/")[2], check.name): check
        for entry in verdicts.standing(store.manifest)
        for check in entry.verdict.checks
        if not check.passed
    }


@pytest.fixture(scope="module")
def of_sets():
    truth = ["bug|ui", "ui", "[]", "bug"]
    twice = {"item_id": [0, 0, 1, 1]}
    references = {
        "v1": {"label": truth},
        "v2": {"label": ["bug|uii", "uii", "docs;ui;api", "ui"]},
        "v3": {"bug": [1, None, None, 0], "ui": [0, 1, 0, None]},
        "v4": twice | {"label": ["bug|ui", '["UI", "bug", "ui"]', "ui", "ui|bug"]},
    }
    predictions = {
        "stray": {"label": ["bugg|api", "bugg", "idk", "idk|ui"]},
        "twice": twice | {"label": ["bug|ui", "ui,bug", "[]", "ui"]},
        "copy": {"label": truth, "pred": ["bug", "ui|bug", "[]", "bug"]},
        "copy_scores": {"label": truth, "p_bug": [0.1, 0.2, 0.3, 0.9], "p_ui": [0.9] * 4},
        "perfect": {"label": truth, "p_bug": [0.9, 0.2, 0.3, 0.9], "p_ui": [0.9, 0.9, 0.1, 0.2]},
        "half": {"p_bug": [0.5] * 4},
        "gaps": {"p_bug": [0.5, None, 0.1, 0.2], "p_ui": [0.3, None, None, None]},
    }
    return failed(references, predictions, multi_label=True)


@pytest.mark.parametrize(
    ("name", "check", "n", "text"),
    [
        ("v2", "labels_are_in_rubric", 3, "`api`, `docs` in `docs;ui;api`"),
        ("v3", "labels_are_decided", 3, "bug (2); ui (1)"),
        ("v1", "classes_have_support", 2, "bug in dev (2)"),
        ("v4", "no_duplicate_rows", 1, "`0`"),
        ("v4", "ids_never_conflict", 1, "`1`"),
        ("twice", "no_duplicate_rows", 1, "`0`"),
        ("twice", "ids_never_conflict", 1, "`1`"),
        ("stray", "lists_hold_labels", 3, "`bugg` (2); `api` (1); `idk` (1)"),
        ("stray", "answers_are_spelled_as_labels", 2, '"bugg": bug'),
        ("copy", "label_is_not_the_reference", 1, "`pred`"),
        ("copy_scores", "label_is_not_the_reference", 1, "p_<label>"),
        ("half", "answers_can_be_derived", 1, "p_bug"),
        ("gaps", "probabilities_are_complete", 2, "p_ui (row 3)"),
    ],
)
def test_a_check_of_sets_counts_and_names(of_sets, name, check, n, text):
    assert of_sets[name, check].n_failing == n
    assert text in of_sets[name, check].message


def test_sound_sets_pass(of_sets):
    assert [key for key in of_sets if key[0] in ("v1", "perfect")] == [
        ("v1", "classes_have_support")
    ]


def test_a_buckets_name_needs_bucket_answers():
    named = {"label": ["App", "app", "bug"]}
    ranked = {"ranked_labels": ["ui|api|bug", "bug|ui", "api"]}
    found = failed({"v1": named}, {"m": named, "ranked": ranked})
    for name, is_blocking in {"v1": True, "m": False}.items():
        check = found[name, "labels_are_not_buckets"]
        assert (check.n_failing, check.blocking) == (2, is_blocking)
    assert found["ranked", "lists_hold_labels"].examples == ["`api` (2)"]
    assert list(failed({"v1": named}, {"m": named}, bucket_answers=True)) == [
        ("v1", "classes_have_support")
    ]
