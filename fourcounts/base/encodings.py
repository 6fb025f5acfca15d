"""Which encoding a user's text file is in."""

UTF8 = "utf-8-sig"  # with or without a byte-order mark
WINDOWS = "cp1252"

# In order of preference. The library's own ranking takes UTF-8 with many symbols for Windows-1252.
_READ = ["ascii", "utf_8", "utf_32", "utf_16", WINDOWS, "utf_16_le", "utf_16_be"]


def encoding_of(data: bytes) -> str | None:
    """The name of a codec that decodes all of `data` to text, if there is one."""
    import charset_normalizer

    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_READ, threshold=float("inf"), preemptive_behaviour=False
    )
    # Nearly any bytes decode as UTF-16, but then to almost no ASCII, of which tables have much.
    fitting = {
        name
        for match in matches
        for name in match.could_be_from_charset
        if "\0" not in (text := str(match))
        and (not name.startswith("utf_16_") or _has_much_ascii(text[:512]))
    }
    name = next((name for name in _READ if name in fitting), None)
    return UTF8 if name in ("ascii", "utf_8") else name


def _has_much_ascii(text: str) -> bool:
    return len(text.encode("ascii", errors="ignore")) > len(text) / 4
