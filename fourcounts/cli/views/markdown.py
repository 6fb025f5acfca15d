"""Users' text in Markdown, where it stays text."""

import re
from collections.abc import Sequence

from fourcounts.base.text import printable

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])")


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [map(markdown_text, header), ["---"] * len(header)]
    lines += [map(markdown_text, row) for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
