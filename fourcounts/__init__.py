"""Scorecards for classifiers and LLM judges.

The names in `__all__`, and `open`, are the whole Python interface. All else is private.
"""

import importlib
from typing import TYPE_CHECKING, Any

from fourcounts.base.errors import InputError

if TYPE_CHECKING:
    from fourcounts import irt
    from fourcounts.actions.pool_frames import estimate, sample
    from fourcounts.actions.score import Scores, score
    from fourcounts.folder import Comparison, Folder, Gate
    from fourcounts.folder import open as open
    from fourcounts.pipelines.definitions import definitions

# Without `open`, which would hide the built-in one from whoever imports `*`.
__all__ = [
    "Comparison",
    "Folder",
    "Gate",
    "InputError",
    "Scores",
    "definitions",
    "estimate",
    "irt",
    "sample",
    "score",
]

# Loaded on first use, so that the commands that only read start quickly.
_HOMES = {
    "Scores": "actions.score",
    "score": "actions.score",
    "estimate": "actions.pool_frames",
    "sample": "actions.pool_frames",
    "definitions": "pipelines.definitions",
    **dict.fromkeys(("open", "Folder", "Comparison", "Gate"), "folder"),
}


def __getattr__(name: str) -> Any:
    if name == "irt":
        return importlib.import_module("fourcounts.irt")
    if name not in _HOMES:
        raise AttributeError(f"module 'fourcounts' has no attribute {name!r}")
    return getattr(importlib.import_module(f"fourcounts.{_HOMES[name]}"), name)
