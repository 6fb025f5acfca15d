"""Reads a YAML file into a pydantic model, with every scalar as text and errors by line."""

import re
import typing
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import pydantic
import yaml
from pydantic_core import ErrorDetails

from fourcounts.base.encodings import WINDOWS, encoding_of
from fourcounts.base.errors import InputError
from fourcounts.base.text import suggestion

MAX_BYTES = 2_000_000
MAX_DEPTH = 20
MAX_VALUES = 500_000  # after YAML aliases are expanded

_SYNTAX_ADVICE = "Indent with spaces, close every bracket, and quote text that holds : # or *."
_ESCAPE_ADVICE = "Put text that holds a backslash in single quotes."

Location = tuple[str | int, ...]
Problem = tuple[Location, str]
Text = Annotated[str, pydantic.StringConstraints(strip_whitespace=True, min_length=1)]


def _one_or_many(words: Any) -> Any:
    if not isinstance(words, str):
        return words
    if "," in words or ";" in words:
        raise ValueError("write several as [a, b], and one that holds , or ; as ['a, b'].")
    return [words]


Words = Annotated[list[Text], pydantic.BeforeValidator(_one_or_many)]


class Section(pydantic.BaseModel):
    """A mapping in a settings file. A key with no value counts as absent."""

    model_config = pydantic.ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, data: Any) -> Any:
        data = cls.shorthand(data)
        if isinstance(data, dict):
            return {k: v for k, v in data.items() if v is not None or k not in _fields(cls)}
        return {} if data is None else data

    @classmethod
    def shorthand(cls, data: Any) -> Any:
        """The mapping that a shorter form stands for."""
        return data

    def problems(self) -> Iterator[Problem]:
        """What is wrong between keys that are each well formed."""
        return iter(())


S = TypeVar("S", bound=Section)


def load(model: type[S], path: Path) -> S:
    lines: dict[Location, int] = {}
    return _validate(model, _plain(_compose(path), (), lines, path.name), path.name, lines)


def from_mapping(model: type[S], data: Mapping[str, Any], shown: str) -> S:
    return _validate(model, _as_text(data), shown, {})


def _compose(path: Path) -> yaml.Node | None:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path.name}: larger than the limit of {MAX_BYTES:,} bytes.")
    text = data.decode(encoding_of(data) or WINDOWS, errors="replace")
    try:
        # Text copied from a web page has no-break spaces, which YAML does not count as spaces.
        return yaml.compose(text.replace("\xa0", " "), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        opened = error.context_mark.line + 1 if error.context_mark else line
        is_escape = "escape" in (error.problem or "")
        raise InputError(
            f"{path.name}, line {line}: not valid YAML ({error.problem})"
            + (f", in the part that starts on line {opened}" if opened != line else "")
            + f". {_ESCAPE_ADVICE if is_escape else _SYNTAX_ADVICE}"
        ) from None
    except yaml.YAMLError:
        raise InputError(f"{path.name}: holds control characters. Save it as plain text.") from None
    except (ValueError, OverflowError):
        raise InputError(f"{path.name}: an escape names no character. {_ESCAPE_ADVICE}") from None
    except RecursionError:
        raise InputError(f"{path.name}: nested deeper than the limit of {MAX_DEPTH}.") from None


def _plain(node: yaml.Node | None, at: Location, lines: dict[Location, int], shown: str) -> Any:
    """Lists, dicts and text. Notes the line of every key and value in `lines`."""
    if node is None:
        return None
    line = lines.setdefault(at, node.start_mark.line + 1)
    if len(at) > MAX_DEPTH or len(lines) > MAX_VALUES:
        raise InputError(
            f"{shown}, line {line}: past the limit of {MAX_DEPTH} levels or {MAX_VALUES:,} values."
        )
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, (*at, i), lines, shown) for i, item in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return node.value or None
    mapping: dict[str, Any] = {}
    for key, value in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise InputError(f"{shown}, line {line}: a key must be plain text. Put it in quotes.")
        name = key.value.strip()
        if name in mapping:
            raise InputError(
                f"{shown}, line {line}: `{name}` is already set on line "
                f"{lines[(*at, name)]}. Keep one of them."
            )
        lines[(*at, name)] = line
        mapping[name] = _plain(value, (*at, name), lines, shown)
    return mapping


def _as_text(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _as_text(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_as_text(item) for item in value]
    return None if value is None else str(value)


def _validate(model: type[S], data: Any, shown: str, lines: dict[Location, int]) -> S:
    try:
        section = model.model_validate(data)
        problems = list(section.problems())
    except pydantic.ValidationError as error:
        problems = [(detail["loc"], _explain(model, detail)) for detail in error.errors()]
    if not problems:
        return section
    messages = []
    for at, problem in problems:
        known = [at[:n] for n in range(len(at), 0, -1) if at[:n] in lines]
        where = f"{shown}, line {lines[known[0]]}" if known else shown
        path = ".".join(part for part in at if isinstance(part, str))
        path = re.sub("://.*", "://...", path)  # a URL in a key's place may hold a password
        messages.append(f"{where}: {path}: {problem}" if path else f"{where}: {problem}")
    raise InputError("\n".join(messages))


def _explain(model: type[Section], detail: ErrorDetails) -> str:
    match detail["type"]:
        case "extra_forbidden":
            keys = _keys_at(model, detail["loc"][:-1])
            return f"unknown key. {suggestion(str(detail['loc'][-1]), keys)}"
        case "missing":
            return "this key is required. Add it."
        case "model_type" | "dict_type":
            return "expected keys with values, such as {key: value}."
        case "list_type":
            return "expected a list, such as [a, b]."
        case "string_type":
            return "expected a word or a name."
        case "too_short":
            return f"list at least {detail['ctx']['min_length']}."
        case "too_long":
            return f"list at most {detail['ctx']['max_length']:,}."
        case "float_parsing":
            return f"expected a plain number, such as 0.05 or 1200 (found `{detail['input']}`)."
        case "value_error":
            return str(detail["ctx"]["error"])
        case _:
            found = f" (found `{detail['input']}`)" if isinstance(detail["input"], str) else ""
            return f"{detail['msg'].replace('Input should', 'should')}{found}."


def _fields(model: type[pydantic.BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _keys_at(kind: Any, at: Location) -> list[str]:
    """The keys allowed at a place in the file."""
    if typing.get_origin(kind) in (list, dict):
        return _keys_at(typing.get_args(kind)[-1], at[1:])
    if isinstance(kind, type) and issubclass(kind, Section):
        return _keys_at(_fields(kind).get(str(at[0])), at[1:]) if at else list(_fields(kind))
    return [key for option in typing.get_args(kind) for key in _keys_at(option, at)]
