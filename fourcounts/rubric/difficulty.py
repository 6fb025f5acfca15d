"""The rubric's `difficulty`: separate features of an item, and the rules that make groups."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from pydantic import ConfigDict, Field

from fourcounts.base.settings_file import Location, Problem, Section, Text, Words
from fourcounts.base.text import column_key, flag_of, fold, suggestion

MISSING, CONTRADICTORY, UNGROUPED = "(missing evidence)", "(contradictory)", "(no rule)"
OPEN_GROUPS = (MISSING, CONTRADICTORY, UNGROUPED)

# 1,000 is a thousand to some and one to others, and Python would read 1_2 as 12.
_AMBIGUOUS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}|.*_.*")


class Feature(Section):
    type: Literal["number", "flag", "category", "ordinal"]
    source: Literal["references", "annotations"] = Field(default="references", alias="from")
    """A column of the references, or the majority's judgment in annotations/."""
    values: Words = Field(default=[])
    """A category's values; an ordinal's from the lowest to the highest."""

    def read(self, text: str) -> str | None:
        """One spelling for each value. None for text that is no value, such as `unsure`."""
        if self.type == "flag":
            return {True: "yes", False: "no", None: None}[flag_of(text)]
        if self.type == "number":
            if _AMBIGUOUS.fullmatch(text.strip()):
                return None
            try:
                number = float(text.replace(",", "."))
            except ValueError:
                return None
            return f"{number + 0:.12g}" if math.isfinite(number) else None
        return fold(text) if not self.values or fold(text) in map(fold, self.values) else None

    def position(self, value: str) -> float:
        """Where a value that was read lies, for a number or an ordinal."""
        return float(value) if self.type == "number" else list(map(fold, self.values)).index(value)


class Condition(Section):
    """Written as one value, a list of values, or {min: ..., max: ...}."""

    model_config = ConfigDict(
        json_schema_extra={"type": ["object", "array", "string", "number", "boolean"]}
    )

    any_of: Words = Field(default=[])
    min: Text | None = None
    max: Text | None = None

    @classmethod
    def shorthand(cls, data: Any) -> Any:
        return {"any_of": data} if isinstance(data, str | list) else data

    def holds(self, feature: Feature, value: str) -> bool:
        low, high = (bound and feature.read(bound) for bound in (self.min, self.max))
        return (
            (not self.any_of or value in map(feature.read, self.any_of))
            and (not low or feature.position(value) >= feature.position(low))
            and (not high or feature.position(value) <= feature.position(high))
        )


class Group(Section):
    name: Text
    when: dict[Text, Condition] = Field(default={})
    """All must hold. With none, the group takes every item that is left."""


class Difficulty(Section):
    column: Text = "difficulty_group"
    """The name under which `slices` and `weightings` find each item's group."""
    features: dict[Text, Feature]
    groups: list[Group]
    """From the easiest to the hardest. An item falls in the first that fits; a name may repeat."""

    @property
    def by_key(self) -> dict[str, Feature]:
        return {column_key(name): feature for name, feature in self.features.items()}

    @property
    def derived_columns(self) -> list[str]:
        judged = (key for key, feature in self.by_key.items() if feature.source == "annotations")
        return [*judged, column_key(self.column)]

    @property
    def group_names(self) -> list[str]:
        """From the easiest to the hardest, each as it is first spelled."""
        names: dict[str, str] = {}
        for group in self.groups:
            names.setdefault(fold(group.name), group.name)
        return list(names.values())

    def group_of(self, values: Mapping[str, str | None]) -> str:
        """`values` has each feature as it was read, None, or CONTRADICTORY."""
        features = self.by_key
        used = [values[column_key(name)] for group in self.groups for name in group.when]
        if CONTRADICTORY in used or None in used:
            return CONTRADICTORY if CONTRADICTORY in used else MISSING
        for group in self.groups:
            tests = ((column_key(name), condition) for name, condition in group.when.items())
            if all(test.holds(features[key], str(values[key])) for key, test in tests):
                return next(name for name in self.group_names if fold(name) == fold(group.name))
        return UNGROUPED

    def meaning(self) -> dict[str, Any]:
        def condition(name: str, test: Condition) -> list[Any]:
            read = self.by_key[column_key(name)].read
            bounds = [bound and read(bound) for bound in (test.min, test.max)]
            return [sorted(str(read(value)) for value in test.any_of), *bounds]

        def values(feature: Feature) -> list[str]:
            folded = list(map(fold, feature.values))
            return folded if feature.type == "ordinal" else sorted(folded)

        return {
            "column": column_key(self.column),
            "features": {key: [f.type, f.source, values(f)] for key, f in self.by_key.items()},
            "groups": [
                [fold(group.name), {column_key(n): condition(n, c) for n, c in group.when.items()}]
                for group in self.groups
            ],
        }

    def problems(self) -> Iterator[Problem]:
        at: Location = ("difficulty",)
        taken = {"item_id", "label", "split", "unanswerable", "batch", "annotator"}
        for name in (*self.features, self.column):
            if column_key(name) in taken:
                yield at, f"the name `{name}` is already in use. Choose another."
            taken.add(column_key(name))
        for name, feature in self.features.items():
            if feature.type == "ordinal" and len(feature.values) < 2:
                yield (*at, "features", name), "an ordinal needs its `values`, lowest first."
        if not any(group.when for group in self.groups):
            yield (*at, "groups"), "no group has a `when`. Add the rule that tells them apart."
        for i, group in enumerate(self.groups):
            if not group.when and i < len(self.groups) - 1:
                yield (*at, "groups", i), "a group with no `when` takes every item. Put it last."
            for name, test in group.when.items():
                yield from self._condition_problems((*at, "groups", i, "when", name), name, test)

    def _condition_problems(self, at: Location, name: str, test: Condition) -> Iterator[Problem]:
        bounds = [bound for bound in (test.min, test.max) if bound]
        if not (feature := self.by_key.get(column_key(name))):
            yield at, f"`{name}` is not a feature. {suggestion(name, self.features)}"
        elif bounds and feature.type in ("flag", "category"):
            yield at, f"a {feature.type} has no order, and so no `min` or `max`."
        elif not bounds and not test.any_of:
            yield at, "give a value, a list of values, `min` or `max`."
        elif wrong := [value for value in (*test.any_of, *bounds) if feature.read(value) is None]:
            yield at, f"`{wrong[0]}` is no value of this {feature.type}."
