"""Names for stored things, made from all that determines them."""

import functools
import hashlib
import json
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

_PACKAGE = Path(__file__).parent.parent


def fingerprint(*parts: Any) -> str:
    text = json.dumps(parts, sort_keys=True, default=to_jsonable_python)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@functools.cache
def code(*packages: str) -> str:
    """A fingerprint of source code, so that a release that corrects a result also replaces it."""
    digest = hashlib.sha256()
    for package in packages:
        # In a checkout without symlinks, `sql` and `expectations` lie beside the package only.
        folder = _PACKAGE / package if (_PACKAGE / package).is_dir() else _PACKAGE.parent / package
        for path in sorted([*folder.glob("*.py"), *folder.glob("*.sql"), *folder.glob("*/*.yaml")]):
            digest.update(path.read_bytes())
    return digest.hexdigest()
