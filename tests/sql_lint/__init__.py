"""Gives sqlfluff the filters that the SQL templates use."""

from fourcounts.sql import identifier, literal

SQLFLUFF_JINJA_FILTERS = {"identifier": identifier, "literal": literal}
