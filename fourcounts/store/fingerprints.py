"""Names for stored things, made from all that determines them."""

import functools
import hashlib
import json
from typing import Any

from pydantic_core import to_jsonable_python

from fourcounts.base.files import code_files


def fingerprint(*parts: Any) -> str:
    text = json.dumps(parts, sort_keys=True, default=to_jsonable_python)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@functools.cache
def code() -> str:
    """A fingerprint of the whole package, so that a release that corrects a result replaces it."""
    digest = hashlib.sha256()
    for name, path in code_files():
        digest.update(f"{name}\0".encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()
