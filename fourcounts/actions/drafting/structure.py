"""Finds how the labels hang together: buckets, from a column or from their names, and an order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from fourcounts.actions.drafting import codings, words
from fourcounts.actions.drafting.choices import Draft, Flags, Offer
from fourcounts.actions.drafting.survey import Column
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, fold, listing, natural_key

Buckets = dict[str, list[str]]
_Paths = Mapping[str, Sequence[str]]  # each label's buckets, the outermost first

_MARKS = ("::", " > ", ">", "/", " - ", "__", ":", "|", ".")
_LONGEST_SCALE = 11
_LEAST_ROWS = 3  # of a label on average, for a column to follow from it by more than chance
_SCALES = (
    "none minimal very_low low medium moderate high very_high critical",
    "none trace mild moderate severe very_severe critical",
    "trivial minor moderate major critical blocker",
    "terrible very_bad very_poor bad poor fair average ok okay good very_good great excellent",
    "very_negative negative neutral positive very_positive",
    "strongly_disagree disagree neutral agree strongly_agree",
    "never rarely sometimes often usually always",
    "incorrect wrong partially_correct partly_correct partial mostly_correct correct",
    "irrelevant not_relevant somewhat_relevant partially_relevant relevant highly_relevant",
    "easy medium hard",
    "small medium large",
)


def settle(draft: Draft, flags: Flags) -> None:
    """Adopts what the options ask for, and offers the rest. Either would change the figures."""
    if draft.declared:
        for name in ("buckets", "ordered"):
            if getattr(flags, name):
                raise InputError(f"--{name}: a rubric was given, so set `{name}` there.")
        return
    if flags.buckets:
        _adopt(draft, _asked_for(draft, flags.buckets))
    elif offer := _from_names(draft) or _from_columns(draft):
        draft.offered_buckets = offer
    if flags.ordered and draft.sets is None:
        _add_unused_grades(draft)
    scale = scale_of(draft.labels) if draft.sets is None else None
    if not flags.ordered:
        draft.scale = scale if scale and 2 < len(scale) <= _LONGEST_SCALE else None
        return
    given = {words.plain(label): place for place, label in enumerate(flags.label)}
    if given.keys() >= draft.label_keys:
        scale = sorted(draft.labels, key=lambda label: given[words.plain(label)])
    if draft.sets is not None or not scale:
        raise InputError(
            "--ordered needs one label an item, and the labels' order. Give each with --label, the "
            f"lowest first: {listing(draft.labels, 6)}."
        )
    draft.labels, draft.is_ordered = scale, True


def _add_unused_grades(draft: Draft) -> None:
    """A grade that no reference has is still a step, if it lies between or a model gives it."""
    known = draft.label_keys
    if all(re.fullmatch("-?[0-9]+", key) for key in known):
        low, high = min(map(int, known)), max(map(int, known))
        between = map(str, range(low, high + 1) if high - low < _LONGEST_SCALE else ())
        near = {str(low - 1), str(high + 1)} - {"-1"}
        said = {words.plain(text) for model in draft.models for text in model.strays}
        added = sorted({*between, *(said & near)} - known, key=int)
    else:
        said = {text for model in draft.models for text in model.strays}
        fits = (text for text in sorted(said) if scale_of([*draft.labels, text]))
        added = list({words.plain(text): text for text in fits}.values())
    if added:
        draft.labels += added
        draft.warnings.append(f"No reference has the grade {listing(added)}. It counts as a step.")
    for model in draft.models:
        kept = set(map(words.plain, model.strays)) - set(map(words.plain, added))
        model.strays = {text: n for text, n in model.strays.items() if words.plain(text) in kept}


def _adopt(draft: Draft, buckets: Buckets) -> None:
    """A label such as `billing`, beside `billing/refund`, names a bucket. So may an answer."""
    names = set(map(words.plain, buckets))
    draft.buckets = buckets
    draft.bucket_answers = not names.isdisjoint(map(words.plain, draft.labels))
    draft.labels = [label for label in draft.labels if words.plain(label) not in names]
    for model in draft.models if draft.sets is None else ():
        read = codings.reader(model.coding)
        strays = {text: n for text, n in model.strays.items() if read(text) not in names}
        draft.bucket_answers |= strays != model.strays
        model.strays = strays


def _asked_for(draft: Draft, given: Sequence[str]) -> Buckets:
    table, first = draft.references.table, given[0]
    if not table.get(first) and not any(map(str.isalnum, first)):
        found = _nested(_by_name(draft.labels, first))
    else:
        columns = [table.named(name, "--buckets") for name in given]
        levels = [_groups(draft, column) for column in columns]
        for column, level in zip(columns, levels, strict=True):
            if level is None:
                raise InputError(
                    f"--buckets: `{column.name}` does not follow from the label, as some label "
                    "has two values in it. Correct those rows, or write `buckets` in a rubric."
                )
        found = _nested(_by_column(draft.labels, [level for level in levels if level]))
    if not found:
        raise InputError(
            f"--buckets {first}: it puts no two labels together, or its columns do not nest. Give "
            "a column of the references, or the mark between the parts of a label, such as /."
        )
    return found


def _from_names(draft: Draft) -> Offer | None:
    if _numbers(draft.labels):
        return None
    for mark in _MARKS:
        is_common = 2 * sum(mark in label for label in draft.labels) > len(draft.labels)
        if is_common and (buckets := _nested(_by_name(draft.labels, mark))):
            return Offer((mark.strip() if mark == " > " else mark,), "the labels' names", buckets)
    return None


def _from_columns(draft: Draft) -> Offer | None:
    table, n_labels = draft.references.table, len(draft.labels)
    if table.n_rows < _LEAST_ROWS * n_labels:
        return None
    taken = draft.used_columns
    columns = [c for c in table.columns.values() if c not in taken and not c.is_flag]
    columns = [c for c in columns if 1 < c.n_distinct < n_labels and not c.has_fractions]
    truth = table.keys(draft.references.columns["label"])
    levels: dict[str, dict[str, str]] = {}
    for column in sorted(columns, key=lambda column: column.n_distinct):
        pairs = {pair for pair in zip(truth, table.keys(column), strict=True) if all(pair)}
        is_likely = len(pairs) <= len(set(truth)) + len(draft.ignore) * column.n_distinct
        if is_likely and (level := _groups(draft, column)):
            sizes = {len(set(other.values())) for other in levels.values()}
            nests = _nested(_by_column(draft.labels, [*levels.values(), level]))
            if nests and len(set(level.values())) not in sizes:
                levels[column.name] = level
    if not levels:
        return None
    buckets = _nested(_by_column(draft.labels, list(levels.values())))
    return Offer(tuple(levels), listing(f"`{name}`" for name in levels), buckets)


def _groups(draft: Draft, column: Column) -> dict[str, str] | None:
    """Each label's value in a column, if it has only one. Of sets, the single labels tell."""
    truth, keys = draft.references.columns["label"], draft.label_keys
    found: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for row in draft.references.table.read(
        "label_groups", key=truth.sql_name, column=column.sql_name
    ):
        key, name = words.plain(row["label"]), spellings.setdefault(fold(row["name"]), row["name"])
        if key in keys and found.setdefault(key, name) != name:
            return None
    return found


def _by_name(labels: Sequence[str], mark: str) -> _Paths:
    def path(label: str) -> list[str]:
        parts = label.split(mark)
        return [name for n in range(1, len(parts)) if (name := mark.join(parts[:n]).strip())]

    paths = {label: path(label) for label in labels}
    inner = {fold(name) for names in paths.values() for name in names}
    return {label: names for label, names in paths.items() if fold(label) not in inner}


def _by_column(labels: Sequence[str], levels: Iterable[Mapping[str, str]]) -> _Paths:
    """A name that a label or another level has too is told apart."""
    used, paths = set(map(words.plain, labels)), defaultdict[str, list[str]](list)
    # A label with no value is a group of its own. The level with the fewest groups is outermost.
    for level in sorted(levels, key=lambda level: len(set(level.values())) - len(level)):
        for label in labels:
            name = level.get(words.plain(label))
            if name and name not in paths[label][-1:]:
                while words.plain(name) in used:
                    name += " (group)"
                paths[label].append(name)
        used |= {words.plain(name) for names in paths.values() for name in names}
    return paths


def _nested(paths: _Paths) -> Buckets:
    """Empty if the buckets are no tree. One with a single member adds nothing, and is left out."""
    children: dict[str, dict[str, None]] = defaultdict(dict)
    parents: dict[str, str | None] = {}
    for label, names in paths.items():
        for parent, child in zip((None, *names), (*names, label), strict=True):
            if parents.setdefault(child, parent) != parent:
                return {}
            if parent:
                children[parent][child] = None

    def shortened(name: str) -> str:
        return shortened(next(iter(children[name]))) if len(children.get(name, ())) == 1 else name

    kept = sorted((name for name, own in children.items() if len(own) > 1), key=natural_key)
    return {name: [shortened(child) for child in children[name]] for name in kept}


def _numbers(labels: Sequence[str]) -> list[float]:
    try:
        return [float(label.replace(",", ".")) for label in labels]
    except ValueError:
        return []


def scale_of(labels: Sequence[str]) -> list[str] | None:
    """The labels from the lowest to the highest, where their names show that."""
    if numbers := _numbers(labels):
        return [label for _, label in sorted(zip(numbers, labels, strict=True))]
    for steps in map(str.split, _SCALES):
        if {*map(column_key, labels)} <= {*steps}:
            return sorted(labels, key=lambda label: steps.index(column_key(label)))
    return None
