"""Stops at answers that are not the labels, names the cause, and offers what would mend it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from fourcounts.actions.drafting import codings, evidence, labels, words
from fourcounts.actions.drafting.choices import Choice, Coding, Doubt, Draft, Entry, Flags, examples
from fourcounts.actions.drafting.evidence import Cells
from fourcounts.actions.drafting.survey import Column, Table
from fourcounts.base.errors import InputError
from fourcounts.base.text import listing, natural_key

_OFTEN = 0.1  # the share of answers that are no label, from which they look like a coding
_ENOUGH_ROWS = 20  # of a sample, to speak for all of a model's


def check(draft: Draft, entry: Entry, flags: Flags, *, is_named: bool) -> None:
    """Unless the column `is_named`, so that it would be found again, each choice names it."""
    table, column = entry.table, entry.columns["label"]
    if table.tool and not column.n_filled:
        return  # every call failed, which is a result
    keys = draft.label_keys
    truth = labels.right_labels(draft, entry)
    cells = codings.answers(table, column, entry.coding)
    silent = {c for c in set(cells) - keys if c and (words.is_silent(c) or _abstains(draft, c))}
    cells = [None if cell in silent else cell for cell in cells]
    said = Counter(filter(None, cells))
    strays = {key: n for key, n in said.items() if key not in keys}
    also = {} if is_named else {"predicted": (column.name,)}
    about = (
        f"`{column.name}` says {examples(column)}, and the labels are {listing(draft.labels, 4)}"
    )
    if not keys & said.keys():
        offers = [] if entry.coding != Coding() else _offers(draft, cells, truth, also)
        offers = offers or _extractions(draft, table, column, flags, also)
        if offers:
            key = next(iter(offers[0].options))
            raise Doubt(table, f"{about}. How is it to be read?", key, offers)
        raise InputError(f"{table.path}: {_cause(column, about)}")
    if flags.alias or flags.extract or len(keys) < 2:
        return
    is_reversed = entry.coding.aliases and evidence.kappa(cells, truth) < 0
    is_shifted = (
        strays
        and keys - said.keys()
        and len(said) <= len(keys)
        and (
            sum(strays.values()) >= _OFTEN * said.total()
            or (evidence.kappa(cells, truth) <= 0 and evidence.go_together(cells, truth))
        )
    )
    if is_reversed or is_shifted:
        offers = _offers(
            draft, labels.only(table.keys(column), codings.labels_of(column)), truth, also
        )
        as_given = {"alias": tuple(f"{key}={key}" for key in strays), **also}
        offers += [Choice(f"as it is: {listing(strays, 4)} is invalid", as_given)] * bool(
            is_shifted
        )
        raise Doubt(table, f"{about}. Is that another coding?", "alias", offers)


def check_each_model(draft: Draft, entry: Entry) -> None:
    """In a file with a `model` column, each model may have a coding of its own, or no answer."""
    table, column = entry.table, entry.columns.get("label")
    by = table.get("model") if table.tool else entry.columns.get("model")
    if not column or not by or by.n_distinct < 2:
        return
    names, texts = table.cells(by), table.cells(column)
    places: dict[str, list[int]] = defaultdict(list)
    for place, name in enumerate(names):
        if name:
            places[name].append(place)
    counts = {name: Counter(filter(None, (texts[i] for i in own))) for name, own in places.items()}
    parts = {name: _part(column, counts[name]) for name in sorted(places)}
    keys = draft.label_keys
    for name, part in parts.items():
        own, _ = codings.best_for(part, counts[name], draft.labels, Coding())
        entry.coding = Coding(
            own.aliases | entry.coding.aliases, entry.coding.extract or own.extract
        )
    cells = codings.answers(table, column, entry.coding)
    truth = labels.right_labels(draft, entry)
    for name, part in parts.items():
        said = [cells[i] for i in places[name]]
        is_glimpsed = len(names) < table.n_rows and len(said) < _ENOUGH_ROWS
        if keys & set(said) or is_glimpsed or (table.tool and not part.n_filled):
            continue
        about = (
            f"the model `{name}` says {examples(part)} in `{column.name}`, and the labels are "
            f"{listing(draft.labels, 4)}"
        )
        codes = [None if not key or words.is_silent(key) else key for key in said]
        offers = _offers(draft, codes, [truth[i] for i in places[name]], {})
        if offers and len(set(codes) - {None}) > 1:
            raise Doubt(table, f"{about}. How is it to be read?", "alias", offers)
        raise InputError(
            f"{table.path}: {about}, so it has no valid answer at all. "
            "Give --alias ANSWER=LABEL for each other spelling, or --extract PATTERN for longer "
            "replies. If its run failed, take its rows out of the file."
        )


def _part(column: Column, counts: Counter[str]) -> Column:
    """The column, as if it had only these cells."""
    commonest = tuple(counts.most_common())
    return replace(column, n_filled=counts.total(), n_distinct=len(counts), commonest=commonest)


def _abstains(draft: Draft, key: str) -> bool:
    return draft.declared is not None and key in map(words.plain, draft.declared.abstain)


def _cause(column: Column, about: str) -> str:
    if not column.n_filled:
        return f"`{column.name}` is empty. Fill it, or name a model's answers with --predicted."
    return (
        f"{about}, so it has no valid answer at all. Give --alias ANSWER=LABEL for each other "
        "spelling, --extract PATTERN for longer replies, or another column with --predicted."
    )


def coding_doubt(draft: Draft, table: Table, about: str, codes: Cells, truth: Cells) -> InputError:
    if offers := _offers(draft, codes, truth, {}):
        return Doubt(table, f"{about}. Which is which?", "alias", offers)
    return InputError(f"{table.path}: {about}. Say which is which with --alias ANSWER=LABEL.")


def _offers(
    draft: Draft, codes: Cells, truth: Cells, also: Mapping[str, tuple[str, ...]]
) -> list[Choice]:
    """Ways to pair codes with labels. None is adopted, since the best would flatter the model."""
    spelled = {words.plain(label): label for label in draft.labels}
    found = sorted(filter(None, set(codes)), key=_order)
    if not found or len(found) > len(spelled) or max(map(len, found)) > 40:
        return []
    is_plenty = evidence.pairs(codes, truth).total() >= 10 * len(spelled)
    if is_plenty and len(found) < len(spelled) and not evidence.go_together(codes, truth):
        return []
    best, in_order = evidence.matching(codes, truth), sorted(spelled, key=_order)
    spare = (key for key in in_order if key not in best.values())
    orders = [[best.get(code) or next(spare) for code in found]]
    orders += [in_order] * (len(found) == len(spelled)) + [in_order[::-1]] * (len(spelled) == 2)
    orders += [in_order] * (len(spelled) == 2)
    offers = {}
    for order in orders:
        meanings = dict(zip(found, order, strict=False))
        right = evidence.share_alike([meanings.get(code or "") for code in codes], truth)
        aliases = tuple(f"{code}={spelled[key]}" for code, key in meanings.items())
        text = f"{listing(aliases, 4)}: {right:.0%} right"
        offers[aliases] = Choice(text, {"alias": aliases, **also})
    return list(offers.values())


def _order(key: str) -> tuple[int, object]:
    return (int(key), "") if key.removeprefix("-").isdecimal() else (2**63, natural_key(key))


def _extractions(
    draft: Draft, table: Table, column: Column, flags: Flags, also: Mapping[str, tuple[str, ...]]
) -> list[Choice]:
    """A label that a reply only mentions may be negated, so this too is only offered."""
    pattern = rf"(?<!\w)({codings.any_of(draft.labels)})(?!\w)"
    _, share = codings.find(table, column, draft.labels, Coding(extract={"pattern": pattern}))
    if flags.extract or column.is_numeric or share < codings.MOSTLY:
        return []
    text = f"as the one label that it mentions, which {share:.0%} of the replies have"
    return [Choice(text, {"extract": (pattern,), **also})]


def from_twin(draft: Draft, column: Column, twins: Iterable[Column]) -> Coding | None:
    """A file with both `label` and `label_name` spells out what its codes mean."""
    table, truth = draft.references.table, draft.references.columns["label"]
    for twin in twins:
        meanings = dict(evidence.pairs(table.keys(twin), table.cells(truth)).keys())
        is_apart = meanings.keys().isdisjoint(map(words.plain, draft.labels))
        is_own = not twin.is_flag or words.tokens(truth.key) & words.tokens(twin.key)
        if twin != column and is_apart and is_own and column.share_in(meanings) >= 0.9:
            texts = (text for text, _ in column.commonest if words.plain(text) in meanings)
            return Coding({text: meanings[words.plain(text)] for text in texts})
    return None
