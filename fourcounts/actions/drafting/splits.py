"""Finds the column that keeps training rows apart from the rest."""

from fourcounts.actions.drafting import words
from fourcounts.actions.drafting.choices import NO_COLUMN, Choice, Doubt, Draft, Flags, option
from fourcounts.actions.drafting.survey import Column
from fourcounts.base.text import column_key, count, flag_of, listing
from fourcounts.ingest.rows import SPLIT_SPELLINGS

_TRAINING = {"train", "training", "trained"}
_FILLER = {"is", "in", "was", "for", "on", "used", "seen", "set", "data", "row", "sample", "flag"}
_MOST_VALUES = 6
_POOL = Choice("none: all rows are scored together", {"split_column": (NO_COLUMN,)})


def add(draft: Draft, flags: Flags) -> None:
    entry, table = draft.references, draft.references.table
    free = [c for c in table.columns.values() if c not in entry.columns.values() and not c.parts]
    if flags.split_column == NO_COLUMN:
        column = None
    elif flags.split_column:
        column = table.named(flags.split_column, "--split-column")
    else:
        column = _choose(draft, free)
    if column:
        _adopt(draft, column)
    if (unused := table.get("split")) and unused in free and unused != column:
        entry.set_aside("split")
        if not column and not flags.split_column:
            draft.warnings.append(
                f"`{unused.name}` is not used, so every item counts as dev. A split says dev, "
                "validation or test on every labelled row, and this one has: "
                f"{listing(text for text, _ in unused.commonest)}"
                f"{', and empty cells' * (unused.n_filled < table.n_rows)}."
            )


def _choose(draft: Draft, free: list[Column]) -> Column | None:
    table = draft.references.table
    labels = draft.label_keys
    meanings = {c: found for c in free if (found := _meanings(c))}
    # As a label, `train` is a vehicle.
    meanings = {c: m for c, m in meanings.items() if c.is_flag or c.share_in(labels) < 0.5}
    full = [c for c in meanings if c.n_filled >= draft.references.columns["label"].n_filled]
    known = [c for c in full if all(column_key(text) in SPLIT_SPELLINGS for text in meanings[c])]
    likely = [c for c in known if c.key == "split"] or [
        c
        for c in full
        if c.key in words.SPLIT_NAMES or (c.n_distinct > 1 and (c.is_flag or c in known))
    ]
    if len(likely) == 1:
        return likely[0]
    if likely:
        raise Doubt(table, "which column is the split?", "split_column", likely)
    for column in meanings:
        is_divided = column.n_distinct > 1 or column not in full
        if is_divided and (column.is_flag or any(map(_is_training, meanings[column]))):
            question = f"does `{column.name}` mark training rows, which would flatter the models?"
            question += " To keep them apart, fill its empty cells." * (column not in full)
            raise Doubt(table, question, "split_column", [*[column] * (column in full), _POOL])
    return None


def _is_training(text: str) -> bool:
    return bool(found := words.tokens(column_key(text)) - _FILLER) and found <= _TRAINING


def _meanings(column: Column) -> dict[str, str] | None:
    """The split that each value stands for. Training rows are dev, and share it with no others."""
    texts = [text for text, _ in column.commonest]
    if not 0 < len(texts) <= 2 * _MOST_VALUES:
        return None
    if column.is_flag:
        name = "_".join(piece for piece in words.pieces(column.key) if piece not in _FILLER)
        if _is_training(name):
            return {text: "dev" if flag_of(text) else "validation" for text in texts}
        marked = SPLIT_SPELLINGS.get(name) if name != "valid" else None
        if marked and marked != "dev":
            return {text: marked if flag_of(text) else "dev" for text in texts}
        return None
    known = {text: SPLIT_SPELLINGS.get(column_key(text)) for text in texts}
    if any(map(_is_training, texts)) and len(set(map(column_key, texts))) <= _MOST_VALUES:
        return {
            text: "dev" if _is_training(text) else "test" if split == "test" else "validation"
            for text, split in known.items()
        }
    return {text: split for text, split in known.items() if split} if all(known.values()) else None


def _adopt(draft: Draft, column: Column) -> None:
    entry, meanings = draft.references, _meanings(column) or {}
    entry.columns["split"] = column
    entry.splits = {t: s for t, s in meanings.items() if SPLIT_SPELLINGS.get(column_key(t)) != s}
    draft.n_test_rows = sum(n for text, n in column.commonest if meanings.get(text) == "test")
    if entry.splits:
        n = sum(n for text, n in column.commonest if meanings[text] == "dev")
        draft.warnings.append(
            f"`{column.name}` is taken to mark {count(n, 'training row')}, kept apart as the dev "
            f"split. To score all rows together, give {option('split_column', NO_COLUMN)}."
        )
