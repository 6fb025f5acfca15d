"""Gives a matrix of probabilities to the model whose answers it explains, or makes it a model."""

from fourcounts.actions.drafting import codings, evidence, families, labels, recoding, words
from fourcounts.actions.drafting.choices import Draft, Entry, Flags
from fourcounts.actions.drafting.families import Family
from fourcounts.actions.drafting.models import Found
from fourcounts.base.text import column_key, listing

_ALWAYS = 0.98  # the share of answers that must be the likeliest, given rounding and ties


def add(draft: Draft, found: Found, flags: Flags) -> None:
    table = found.blank.table
    if table.tool and found.entries:
        return
    matrices = families.probabilities(table, [*draft.labels, *draft.ignore])
    matrices = [m for m in matrices if set(m.members.values()) <= set(found.free)]
    # With these options, the user says which numbers make a model.
    is_chosen = any(map(table.get, flags.predicted)) or flags.score or flags.threshold is not None
    has_answers = bool(found.entries)
    for matrix in matrices:
        owners = [entry for entry in found.entries if _give(draft, entry, matrix)]
        is_named = set(matrix.members.values()) <= set(map(table.get, flags.predicted))
        is_passed_over = is_chosen or (has_answers and not _is_a_model(draft, matrix))
        if not is_named and (owners or is_passed_over):
            continue
        if entry := _alone(draft, found, matrix, flags):
            if len(matrices) > 1 or has_answers:
                entry.name = matrix.name.replace("*", "").strip("_") or entry.name
            found.entries.append(entry)


def _is_a_model(draft: Draft, matrix: Family) -> bool:
    """Beside other models, a matrix must say whose it is, as rf_prob_* does."""
    is_named = words.names_score(matrix.name) and words.own_pieces(matrix.name)
    return bool(is_named) and draft.label_keys <= _keys(matrix)


def _keys(matrix: Family) -> set[str]:
    return set(map(words.plain, matrix.members))


def _give(draft: Draft, entry: Entry, matrix: Family) -> bool:
    """The answers show which label each column is for, where the columns are only numbered."""
    if "label" not in entry.columns or any(role.startswith("p_") for role in entry.columns):
        return False
    table, likeliest = entry.table, matrix.likeliest(entry.table)
    cells = labels.only(codings.answers(table, entry.columns["label"], entry.coding), draft.labels)
    keys = draft.label_keys
    is_named = keys <= _keys(matrix)
    meanings = {key: key for key in keys} if is_named else evidence.matching(likeliest, cells)
    meant = [meanings.get(key or "", key) for key in likeliest]
    is_explained = evidence.share_alike(meant, cells) >= _ALWAYS
    if is_named and len(keys) == 2:  # a threshold need not be 0.5
        own, column = next(iter(matrix.members.items()))
        is_explained |= evidence.cut_from(table.numbers(column), cells) == words.plain(own)
    if not is_explained or set(meanings.values()) != keys:
        return False
    _assign(draft, entry, matrix, meanings)
    return True


def _assign(draft: Draft, entry: Entry, matrix: Family, meanings: dict[str, str]) -> None:
    spelled = {words.plain(label): label for label in draft.labels}
    for own, column in matrix.members.items():
        if (key := meanings.get(words.plain(own), "")) in spelled:
            entry.columns[f"p_{column_key(spelled[key])}"] = column


def _alone(draft: Draft, found: Found, matrix: Family, flags: Flags) -> Entry | None:
    """A model that gives only probabilities."""
    table, keys = found.blank.table, draft.label_keys
    likeliest = matrix.likeliest(table)
    truth = labels.right_labels(draft, found.blank)
    aliases = {words.plain(a): words.plain(b) for a, b in codings.given(flags).aliases.items()}
    evident = codings.meanings(list(matrix.members), draft.labels)
    meanings = {words.plain(own): words.plain(evident.get(own, own)) for own in matrix.members}
    meanings |= {key: aliases[key] for key in meanings if key in aliases}
    if not keys <= set(meanings.values()):
        is_named = words.names_score(matrix.name) or words.names_model(matrix.name)
        if len(matrix.members) != len(keys) or not is_named:
            return None
        names = listing((column.name for column in matrix.members.values()), 4)
        about = f"{names} are probabilities, but not named after the labels"
        unseen = list(meanings.keys() - set(likeliest))
        padding = [None] * len(unseen)
        raise recoding.coding_doubt(draft, table, about, likeliest + unseen, [*truth, *padding])
    # A model may know classes that the references happen to lack.
    extra = [own for own in matrix.members if meanings[words.plain(own)] not in keys]
    if extra and draft.declared:
        return None
    draft.labels += extra
    draft.ignore = [x for x in draft.ignore if words.plain(x) not in map(words.plain, extra)]
    entry = Entry(found.blank.name, table, dict(found.blank.columns))
    _assign(draft, entry, matrix, meanings)
    return entry
