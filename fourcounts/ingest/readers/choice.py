"""Chooses among a workbook's sheets, or a database's tables."""

from collections.abc import Collection, Mapping
from typing import Literal

from fourcounts.base.text import fold, listing, suggestion
from fourcounts.ingest.readers.raw import Hints, key_of

Option = Literal["sheet", "table"]


def named(wanted: str, names: Collection[str], option: Option, hints: Hints) -> str:
    if wanted in names:
        return wanted
    alike = [name for name in names if fold(name) == fold(wanted)]
    if len(alike) != 1:
        raise hints.refusal(f"it has no {option} `{wanted}`. {suggestion(wanted, names)}")
    return alike[0]


def likeliest(headers: Mapping[str, Collection[str]], option: Option, hints: Hints) -> str:
    """The only one, or else the only one with the expected columns."""
    if not headers:
        raise hints.refusal(f"it has no {option} with data. Fill it, or remove it.")
    if len(headers) == 1:
        return next(iter(headers))
    keys = {name: set(map(key_of, columns)) for name, columns in headers.items()}
    fitting = [name for name in keys if len(keys[name] & hints.expected) > 1]
    # Beside other rows about the items, a lone `label` column is as likely to be the answers.
    about_items = [name for name in keys if "item_id" in keys[name] & hints.expected]
    rivals = {*fitting, *(about_items if hints.role == "predictions" else ())}
    if len(fitting) == len(rivals) == 1:
        return fitting[0]
    raise hints.refusal(
        f"it has {len(headers):,} {option}s ({listing(headers, 20)}), and their columns do not "
        f"show which is meant. Name one with `{option}` in sources.yaml."
    )
