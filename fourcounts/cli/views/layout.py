"""A page of headings, notes and tables, for a terminal or as Markdown."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.panel import Panel
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from fourcounts.base.text import printable
from fourcounts.cli.views.markdown import markdown_table, markdown_text

LOUD, QUIET, GOOD = "bold red", "dim", "bold green"
_GAP = "  "  # between a table's columns
_INDENT, _WIDE = "      ", 100_000


@dataclass(frozen=True)
class Styled:
    text: str
    style: str = ""


Cell = str | Styled


class Page:
    def __init__(self, *, fit: bool = True) -> None:
        """Unless it must `fit` the terminal, a table takes the width that it needs."""
        self._console = Console(highlight=False, width=None if fit else _WIDE)

    def title(self, text: str) -> None:
        self._console.print(_rich(Styled(text, "bold")))

    def heading(self, text: str) -> None:
        self.gap()
        self._console.rule(_rich(Styled(text, "bold")), align="left", style="")

    def note(self, text: str, style: str = "") -> None:
        self._console.print(_rich(Styled(text, style)))

    def alarm(self, title: str, text: str) -> None:
        """The loudest thing on a page, with or without colour."""
        body = _rich(Styled(text, "bold"))
        self._console.print(Panel(body, box.HEAVY, title=f"!! {title} !!", border_style=LOUD))

    def gap(self) -> None:
        self._console.print()

    def table(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[Cell]],
        right: Sequence[bool] = (),
        names: int | None = None,
        under: Sequence[Sequence[str]] = (),
    ) -> None:
        """All columns but the first align right, unless `right` says which do.

        People copy from the column `names`, so a name that does not fit gets a line to itself.
        `under` has, for each row, the texts that go below it.
        """
        texts = [[_rich(cell) for cell in row] for row in (header, *rows)]
        above = {} if names is None else _lift(texts, names, self._console.width)
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for i, name in enumerate(texts[0]):
            is_right = right[i] if right else i > 0
            table.add_column(name, justify="right" if is_right else "left", overflow="fold")
        for row in texts[1:]:
            table.add_row(*row)
        if any(under):
            self._with_texts(table, under)
            return
        if not above:
            self._console.print(table)
            return
        # Each row is now one line, and a rule lies under the header.
        for position, line in enumerate(self._console.render_lines(table, pad=False)):
            if position in above:
                self._console.print(above[position], soft_wrap=True)
            self._console.print(Segments([*line, Segment.line()]))

    def _with_texts(self, table: Table, under: Sequence[Sequence[str]]) -> None:
        """No cell is folded, so that each row is one line. A rule lies under the header."""
        lines = self._console.render_lines(
            table, self._console.options.update(width=_WIDE), pad=False
        )
        width = (
            self._console.width if self._console.width < _WIDE else shutil.get_terminal_size()[0]
        )
        for line, texts in zip(lines, [(), (), *under], strict=True):
            self._console.print(Segments([*line, Segment.line()]), crop=False)
            for text in texts:
                indented = Padding.indent(_rich(Styled(text, QUIET)), len(_INDENT))
                self._console.print(indented, width=width)


class MarkdownPage(Page):
    def title(self, text: str) -> None:
        print(f"## {markdown_text(text)}\n")

    def heading(self, text: str) -> None:
        print(f"### {markdown_text(text)}\n")

    def note(self, text: str, style: str = "") -> None:
        print(f"**{markdown_text(text)}**\n" if "bold" in style else f"{markdown_text(text)}\n")

    def alarm(self, title: str, text: str) -> None:
        print(f"> [!CAUTION]\n> **{title}.** {markdown_text(text)}\n")

    def gap(self) -> None:
        """Every block already ends in a blank line."""

    def table(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[Cell]],
        right: Sequence[bool] = (),
        names: int | None = None,
        under: Sequence[Sequence[str]] = (),
    ) -> None:
        cells = [[cell if isinstance(cell, str) else cell.text for cell in row] for row in rows]
        if any(under):
            header = [*header, "Details"]
            cells = [[*row, "; ".join(texts)] for row, texts in zip(cells, under, strict=True)]
        print(markdown_table(header, cells) + "\n")


def page_for(form: str) -> Page:
    return MarkdownPage() if form == "markdown" else Page()


def _lift(texts: list[list[Text]], column: int, width: int) -> dict[int, Text]:
    """Takes each name that is too long out of its row, with the cells before it.

    Returns them by the row's line in the table. Takes none where the rest would not fit either.
    """
    widths = [max(text.cell_len for text in cells) for cells in zip(*texts, strict=True)]
    room = width - sum(widths) + widths[column] - len(_GAP) * (len(widths) - 1)
    above = {}
    for line, row in enumerate(texts[1:], 2) if room >= texts[0][column].cell_len else ():
        if row[column].cell_len > room:
            for text, wide in zip(row[:column], widths, strict=False):
                text.align("right", wide)
            above[line] = Text(_GAP).join(row[: column + 1])
            row[: column + 1] = [Text(" " * wide) for wide in (*widths[:column], 0)]
    return above


def _rich(cell: Cell) -> Text:
    styled = Styled(cell) if isinstance(cell, str) else cell
    return Text(printable(styled.text), style=styled.style)
