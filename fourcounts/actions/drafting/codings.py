"""Recognises answers that are the labels in another coding, and reads them as labels."""

import contextlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from fourcounts.actions.drafting import words
from fourcounts.actions.drafting.choices import Coding, Flags
from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.base import settings_file
from fourcounts.base.errors import InputError
from fourcounts.base.text import fold
from fourcounts.ingest.replies import answer_taker
from fourcounts.ingest.settings import Extraction, SourceSettings

MOSTLY = 0.5  # the share of a column's cells that must be labels for it to hold answers
_WORTH_IT = 0.1  # the share that a coding must rescue. Fewer are slips, of which the checks tell.
_MOST_TEXTS = 300
_MARKS = r"""[\s*_`"'.:!#()\[\]]*"""
_CUE = r"\b(?:answer|label|class|category|classification|verdict|prediction)(?: is|\W{0,2}:)"
_NUMBERED = re.compile(r"(?:label|class)[_ ]?(\d+)|__label__(.+)|tensor\((\d+)\.?\)")


def given(flags: Flags) -> Coding:
    aliases, extract = {}, {}
    for text in flags.alias:
        answer, _, label = text.rpartition("=")
        if not answer.strip() or not label.strip():
            raise InputError(f"--alias {text}: write it as ANSWER=LABEL, such as LABEL_1=spam.")
        aliases[answer.strip()] = label.strip()
    for text in flags.extract:
        keyed = re.fullmatch(r"(?s)(json|pattern|match)=(.*)", text)
        extract[keyed[1] if keyed else "pattern"] = keyed[2] if keyed else text
    for flag, keys in {"--alias": {"aliases": aliases}, "--extract": {"extract": extract}}.items():
        if any(keys.values()):
            settings_file.from_mapping(SourceSettings, {"predictions": {"*": keys}}, flag)
    return Coding(aliases, extract)


def reader(coding: Coding) -> Callable[[str], str]:
    """Gives a cell's key, as the pipeline will read it."""
    aliases = {fold(answer): label for answer, label in coding.aliases.items()}
    take = answer_taker(Extraction.model_validate(coding.extract) if coding.extract else None)

    def read(text: str) -> str:
        answer = take(text)
        return words.plain(aliases.get(fold(answer), answer))

    return read


def answers(table: Table, column: Column, coding: Coding) -> list[str | None]:
    """The sampled cells' keys."""
    if coding == Coding():
        return table.keys(column)
    read, cells = reader(coding), table.cells(column)
    keys = {text: read(text) for text in set(cells) if text is not None}
    return [None if text is None else keys[text] for text in cells]


def labels_of(column: Column) -> list[str]:
    """The labels that a column would give if it held the right answers."""
    spellings = {words.plain(text): text for text, _ in reversed(column.commonest)}
    return [text for text in spellings.values() if not words.is_silent(text)]


def find(
    table: Table, column: Column, labels: Sequence[str], wanted: Coding | None = None
) -> tuple[Coding, float]:
    """The coding that makes labels of most of a column's answers, and of what share."""
    if column.has_fractions and column.is_numeric and not column.is_categorical:
        return Coding(), 0
    wanted = _bearing_on(column, set(map(words.plain, labels)), wanted or Coding())
    return best_for(column, Counter(filter(None, table.cells(column))), labels, wanted)


def best_for(
    column: Column, counts: Counter[str], labels: Sequence[str], wanted: Coding
) -> tuple[Coding, float]:
    """As `find`, for these of a column's cells."""
    keys = set(map(words.plain, labels))
    texts = dict(counts.most_common(_MOST_TEXTS + 2 * len(keys)))

    def share(coding: Coding) -> float:
        read = reader(coding)
        said = [(read(text), n) for text, n in texts.items()]
        spoken = sum(n for key, n in said if key in keys or not words.is_silent(key))
        return sum(n for key, n in said if key in keys) / max(1, spoken)

    best, most = wanted, share(wanted)
    if wanted == Coding() and most <= 1 - _WORTH_IT:
        for coding in _evident(column, texts, labels):
            if (found := share(coding)) >= max(MOSTLY, most + _WORTH_IT):
                best, most = coding, found
    return best, most


def _bearing_on(column: Column, keys: set[str], wanted: Coding) -> Coding:
    """Aliases that shift one model's numbers must not shift those of a model that is in step."""
    meant = {words.plain(answer): label for answer, label in wanted.aliases.items()}
    if not meant or wanted.extract:
        return wanted
    own = {text: meant[k] for text, _ in column.commonest if (k := words.plain(text)) in meant}
    is_swap = meant.keys() <= keys
    if is_swap or any(words.plain(text) not in keys for text in own):
        spelled = {fold(text): (text, label) for text, label in (wanted.aliases | own).items()}
        return Coding(dict(spelled.values()))
    return Coding()


def _evident(column: Column, texts: dict[str, int], labels: Sequence[str]) -> Iterator[Coding]:
    """Codings that follow from the spelling alone, so that the right answers are not consulted."""
    if column.is_categorical:
        spoken = [(text, n) for text, n in column.commonest if not words.is_silent(text)]
        meant = meanings([text for text, _ in spoken], labels)
        if sum(n for text, n in spoken if text in meant) >= 0.95 * sum(n for _, n in spoken):
            yield Coding({t: x for t, x in meant.items() if words.plain(t) != words.plain(x)})
    if not column.is_numeric:
        if field := _json_field(texts, set(map(words.plain, labels))):
            yield Coding(extract={"json": field})
        yield Coding(extract={"pattern": rf"(?:\A|{_CUE}){_MARKS}({any_of(labels)}){_MARKS}$"})


def any_of(labels: Sequence[str]) -> str:
    ordered = sorted(labels, key=lambda label: (-len(label), label))
    return "|".join(re.escape(label).replace(r"\ ", " ") for label in ordered)


def meanings(texts: list[str], labels: Sequence[str]) -> dict[str, str]:
    """LABEL_2 is 2. True is 1, yes or spam, where the other label is 0, no or not_spam."""
    by_key = {words.plain(label): label for label in labels}
    positive = words.evident_positive(list(labels))
    found = {}
    for text in texts:
        numbered = _NUMBERED.fullmatch(fold(text))
        key = next(filter(None, numbered.groups())) if numbered else words.plain(text)
        if label := by_key.get(words.plain(text)) or by_key.get(key):
            found[text] = label
        elif positive and (is_yes := words.yes_or_no(key)) is not None:
            found[text] = next(label for label in labels if (label == positive) == is_yes)
    return found


def _json_field(texts: dict[str, int], keys: set[str]) -> str | None:
    """The one field that holds a label in most of the replies that are no bare label."""
    texts = {text: n for text, n in texts.items() if words.plain(text) not in keys}
    hits: Counter[str] = Counter()
    for text, n in texts.items():
        with contextlib.suppress(ValueError, RecursionError):
            reply = json.loads(text[text.index("{") : text.rindex("}") + 1])
            hits.update({name: n for name, x in reply.items() if words.plain(str(x)) in keys})
    fields = [name for name, n in hits.items() if n >= MOSTLY * sum(texts.values())]
    return fields[0] if len(fields) == 1 else None
