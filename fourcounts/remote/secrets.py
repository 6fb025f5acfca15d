"""Fills in `${NAME}` from the environment, and keeps what is secret out of messages."""

import os
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from fourcounts.base.errors import InputError

VARIABLE = re.compile(r"\$\{(\w+)\}")
HIDDEN = "***"

_SECRET_NAME = re.compile(r"(?i)key|secret|token|passw|pwd|credential|sig|connect(?!_timeout)")
_PASSWORD = re.compile(r"(://[^:/@]*:)(.+)(?=@)")
_PARAMETER = re.compile(r"([?&;]([\w.-]+)=)([^&;]+)")
_KEYWORD = re.compile(r"(?i)((?:^|\s)(?:password|pwd)\s*=\s*)(.+)")  # as in libpq's other form
_SHORT = 6  # a shorter secret is hidden only as a whole word


def masked(url: str) -> str:
    """A URL as it was written, without any password or signature that was typed into it."""

    def hide(before: str, value: str) -> str:
        return before + (value if VARIABLE.fullmatch(value) else HIDDEN)

    url = _PARAMETER.sub(lambda m: hide(m[1], m[3]) if _SECRET_NAME.search(m[2]) else m[0], url)
    for pattern in (_KEYWORD, _PASSWORD):
        url = pattern.sub(lambda m: hide(m[1], m[2]), url)
    return url


class Secrets:
    """Remembers each value that it fills in, to take it out of whatever a library says later."""

    def __init__(self) -> None:
        # The providers' own settings, such as AWS_SECRET_ACCESS_KEY and PGPASSWORD.
        self._stand_ins = {
            value: HIDDEN
            for name, value in os.environ.items()
            if _SECRET_NAME.search(name) and len(value) >= _SHORT
        }

    def in_url(self, url: str, *, escapes: bool = False) -> str:
        """With `escapes`, a user name, a password or a parameter may hold any character."""
        start, end, query = url.find("://"), url.rfind("@"), url.find("?")

        def is_escaped(at: int) -> bool:
            return escapes and (0 <= start < at < end or 0 <= query < at)

        filled = self._filled(url, is_escaped)
        # A password with an @ or a / in it is taken apart by parsers, which then quote the parts.
        for _, password in _PASSWORD.findall(filled):
            self._note(password, HIDDEN, *re.split(r"[@/:?#]", password))
        for _, name, value in _PARAMETER.findall(filled):
            if _SECRET_NAME.search(name):
                self._note(value, HIDDEN)
        return filled

    def in_query(self, query: str) -> str:
        """A database quotes single words of a query that it cannot parse."""
        filled = self._filled(query)
        for match in VARIABLE.finditer(query):
            self._note(os.environ[match[1]], match[0], *re.findall(r"\w+", os.environ[match[1]]))
        return filled

    def in_options(self, value: Any, name: str = "") -> Any:
        """Settings files hold only text, so `true`, `false` and a port are converted."""
        if isinstance(value, Mapping):
            return {key: self.in_options(item, key) for key, item in value.items()}
        if not isinstance(value, str):
            return value
        filled = self.in_url(value)
        if _SECRET_NAME.search(name):
            self._note(filled, HIDDEN)
        if name == "port" and filled.isdecimal():
            return int(filled)
        return {"true": True, "false": False}.get(filled.lower(), filled)

    def scrub(self, text: str) -> str:
        stand_ins = {secret.lower(): name for secret, name in self._stand_ins.items()}
        patterns = [
            re.escape(secret) if len(secret) >= _SHORT else rf"(?<!\w){re.escape(secret)}(?!\w)"
            for secret in sorted(self._stand_ins, key=len, reverse=True)
        ]
        if not patterns:
            return text
        return re.sub(
            "|".join(patterns), lambda m: stand_ins.get(m[0].lower(), HIDDEN), text, flags=re.I
        )

    def _filled(self, text: str, is_escaped: Callable[[int], bool] = lambda _: False) -> str:
        def value_of(match: re.Match[str]) -> str:
            if not (value := os.environ.get(match[1], "").strip("\r\n")):
                raise InputError(f"the environment variable {match[1]} is not set. Set it.")
            self._note(value, match[0])
            return quote(value, safe="") if is_escaped(match.start()) else value

        return VARIABLE.sub(value_of, text)

    def _note(self, secret: str, stand_in: str, *parts: str) -> None:
        spellings = (quote(secret, safe=""), quote_plus(secret), unquote(secret))
        for form in (secret, repr(secret)[1:-1], *spellings, *parts):
            if form.strip() and self._stand_ins.get(form, HIDDEN) == HIDDEN:
                self._stand_ins[form] = stand_in
