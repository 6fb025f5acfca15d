"""Settings that belong to a machine or a deployment, and so come from the environment."""

import math
import os
from pathlib import Path

from fourcounts.base.errors import InputError


def text(name: str) -> str | None:
    return os.environ.get(f"FOURCOUNTS_{name}", "").strip() or None


def number(name: str) -> float | None:
    if (given := text(name)) is None:
        return None
    try:
        value = float(given)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise InputError(f"FOURCOUNTS_{name} is `{given}`. Set it to a number, 0 or more.")
    return value


def folder(name: str) -> Path | None:
    if (given := text(name)) is None:
        return None
    if not (path := Path(given).expanduser().absolute()).is_dir():
        raise InputError(f"FOURCOUNTS_{name} is `{given}`. Set it to a folder that exists.")
    return path
