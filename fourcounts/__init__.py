"""Scorecards for classifiers and LLM judges.

The names in `__all__` are the whole Python interface. Every other sub-module is private.
"""

import importlib
from typing import TYPE_CHECKING, Any

from fourcounts.base.errors import InputError

if TYPE_CHECKING:
    from fourcounts import irt
    from fourcounts.actions.score import Scores, score
    from fourcounts.pipelines.definitions import definitions

__all__ = ["InputError", "Scores", "definitions", "irt", "score"]

# Loaded on first use, so that the commands that only read start quickly.
_HOMES = {
    "Scores": "actions.score",
    "score": "actions.score",
    "definitions": "pipelines.definitions",
}


def __getattr__(name: str) -> Any:
    if name == "irt":
        return importlib.import_module("fourcounts.irt")
    if name not in _HOMES:
        raise AttributeError(f"module 'fourcounts' has no attribute {name!r}")
    return getattr(importlib.import_module(f"fourcounts.{_HOMES[name]}"), name)
