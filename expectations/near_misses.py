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
    found = _stray_texts(store, of_references=True)
    _note(summary, "labels_are_single", _lists(found[""], labels))


def note_predictions(
    store: Store, summaries: Mapping[str, Summary], sizes: Mapping[str, int]
) -> None:
    """A model that names two labels now and then is wrong. One that often does is multi-label."""
    labels = {fold(label): label for label in store.rubric.labels}
    by_words = {_words(key): label for key, label in labels.items()}
    for owner, texts in _stray_texts(store, of_references=False).items():
        lists = _lists(texts, labels)
        is_habit = sum(n for _, n in lists) >= sizes[owner] / 10
        _note(
            summaries[owner], "labels_are_single" if is_habit else "answers_name_one_label", lists
        )
        near = (
            (text, _nearest(text, by_words), n) for text, n in texts if not is_list(text, labels)
        )
        aliases = [
            (f"{json.dumps(t, ensure_ascii=False)}: {label}", n) for t, label, n in near if label
        ]
        _note(summaries[owner], "answers_are_spelled_as_labels", aliases)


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
