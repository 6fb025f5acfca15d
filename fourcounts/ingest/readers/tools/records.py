"""What the tools' modules share: checking a record's shape, finding ids, choosing among names."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from fourcounts.base.text import listing, suggestion
from fourcounts.ingest.readers import raw
from fourcounts.ingest.readers.raw import Hints

Fields = dict[str, Any]
# The line or row that it came from, and its cells by column name.
Row = tuple[int, Fields]
Shape = TypeVar("Shape", bound=BaseModel)


class CamelCase(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class Record(NamedTuple):
    """A JSON value, with its numbers as they were spelt."""

    place: int
    where: str
    value: Any

    def shaped(self, shape: type[Shape], hints: Hints) -> Shape:
        try:
            return shape.model_validate(self.value)
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))
            problem = "is absent" if first["type"] == "missing" else "is not as the tool writes it"
            raise hints.refusal(
                f"at {self.where}, {f'`{field}`' if field else 'the record'} {problem}. "
                "Export the file again, with nothing else in it."
            ) from error


def has(value: Any, *keys: str) -> bool:
    return isinstance(value, dict) and all(key in value for key in keys)


def choose(key: str, wanted: str | None, names: Collection[str], hints: Hints) -> str:
    """The name that sources.yaml gives under `key`, or else the only one."""
    if wanted is None:
        if len(names) == 1:
            return next(iter(names))
        raise hints.refusal(
            f"it is not clear which to read of: {listing(names)}. "
            f"Set `{key}` for this file in sources.yaml."
        )
    if wanted not in names:
        raise hints.refusal(
            f"sources.yaml has `{key}: {wanted}`, which this file lacks. "
            + suggestion(wanted, names)
        )
    return wanted


def id_field(fields: Sequence[Fields], own: str | None, hints: Hints) -> str | None:
    """Which of the user's fields holds the id. None stands for the tool's number, named `own`."""
    names = list(dict.fromkeys(name for each in fields for name in each))
    if wanted := hints.options.id_field:
        if wanted == own and own not in names:
            return None
        return choose("id_field", wanted, [*names, own] if own else names, hints)
    return next((n for key in ("item_id", "id") for n in names if raw.key_of(n) == key), None)


def id_in(fields: Fields, name: str, where: str, hints: Hints) -> str:
    value = fields.get(name)
    if not isinstance(value, str) or not value.strip(raw.SPACES):
        raise hints.refusal(
            f"at {where}, `{name}` holds no id. Fill it, or set `id_field` in sources.yaml."
        )
    return value


def with_metadata(columns: Fields, metadata: Mapping[str, Any], prefix: str) -> Fields:
    """Adds the plain values. One that has the name of a column is given the prefix."""
    taken = {raw.key_of(name) for name in columns}
    return columns | {
        f"{prefix}_{name}" if raw.key_of(name) in taken else name: value
        for name, value in metadata.items()
        if not isinstance(value, dict | list)
    }
