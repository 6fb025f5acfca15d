"""Says what text that is no label was probably meant to be. Nothing here changes a score."""

import difflib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from fourcounts.base.text import fold
from fourcounts.expectations.label_lists import is_list
from fourcounts.expectations.runner import MAX_EXAMPLES, Finding, Summary
from fourcounts.store.store import Store

MOST_TEXTS = 200  # for each input, the commonest
_LONGEST_ALIAS = 60
_WORDS = re.compile(r"[^\W_]+")


def note_references(store: Store, summary: Summary) -> None:
    labels = {fold(label): label for label in store.rubric.labels}
    texts = _stray_texts(store, of_references=True)[""]
    _note(summary, "labels_are_single", _lists(texts, labels))
    _note_buckets(store, summary, texts)


def note_predictions(
    store: Store, summaries: Mapping[str, Summary], sizes: Mapping[str, int]
) -> None:
    """A model that names two labels now and then is wrong. One that often does is multi-label."""
    labels = {fold(label): label for label in store.rubric.labels}
    for owner, texts in _stray_texts(store, of_references=False).items():
        lists = _lists(texts, labels)
        is_habit = sum(n for _, n in lists) >= sizes[owner] / 10
        _note(
            summaries[owner], "labels_are_single" if is_habit else "answers_name_one_label", lists
        )
        _note_buckets(store, summaries[owner], texts)
        _note_aliases(store, summaries[owner], [t for t in texts if not is_list(t[0], labels)])


def note_lists(store: Store, summaries: Mapping[str, Summary]) -> None:
    """Counts and names what is no label in the lists of `stored_lists`."""
    found = defaultdict(list)
    for owner, *entry in store.run("checks/stray_entries", most=MOST_TEXTS).fetchall():
        found[owner].append(entry)
    for owner, entries in found.items():
        examples = [f"`{text[:_LONGEST_ALIAS]}` ({n:,})" for text, n, _ in entries[:MAX_EXAMPLES]]
        summaries[owner].findings["lists_hold_labels"] = Finding(entries[0][2], examples)
        if store.rubric.multi_label:
            _note_aliases(store, summaries[owner], [(text, n) for text, n, _ in entries])


def _note_aliases(store: Store, summary: Summary, texts: Iterable[tuple[str, int]]) -> None:
    by_words = {_words(fold(label)): label for label in store.rubric.labels}
    near = ((t, _nearest(t, by_words), n) for t, n in texts if not store.rubric.bucket(t))
    aliases = [
        (f"{json.dumps(t, ensure_ascii=False)}: {label}", n) for t, label, n in near if label
    ]
    _note(summary, "answers_are_spelled_as_labels", aliases)


def _note_buckets(store: Store, summary: Summary, texts: Iterable[tuple[str, int]]) -> None:
    named = [(f"`{text}`", n) for text, n in texts if store.rubric.bucket(text)]
    _note(summary, "labels_are_not_buckets", named)


def _stray_texts(store: Store, *, of_references: bool) -> dict[str, list[tuple[str, int]]]:
    found = defaultdict(list)
    result = store.run("checks/stray_texts", of_references=of_references, most=MOST_TEXTS)
    for name, text, n_rows in result.fetchall():
        found[name].append((text, n_rows))
    return found


def _note(summary: Summary, check: str, cases: list[tuple[str, int]]) -> None:
    examples = [example for example, _ in cases[:MAX_EXAMPLES]]
    summary.findings[check] = Finding(sum(n for _, n in cases), examples)


def _lists(texts: Iterable[tuple[str, int]], labels: Mapping[str, str]) -> list[tuple[str, int]]:
    return [(f"`{text[:_LONGEST_ALIAS]}`", n) for text, n in texts if is_list(text, labels)]


def _words(text: str) -> str:
    return " ".join(_WORDS.findall(text))


def _nearest(text: str, by_words: Mapping[str, str]) -> str | None:
    """The label that a short text is, but for punctuation, a slip, or a word such as `Answer:`."""
    words = _words(text)
    if len(text) > _LONGEST_ALIAS or not words:
        return None
    bare = re.sub(r"^(the )?(final )?(answer|label|class|category|verdict)( is)? ", "", words)
    if bare in by_words:
        return by_words[bare]
    # A prefix can reverse a word, as in safe and unsafe, so a slip keeps the first letter.
    alike = [key for key in by_words if key[:1] == bare[0] and not re.search(r"\d", key)]
    close = difflib.get_close_matches(bare, alike, n=2, cutoff=0.82)
    return by_words[close[0]] if len(close) == 1 else None
