"""A page of headings, notes and tables, for a terminal or as Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from fourcounts.cli.formats import markdown_table, markdown_text
from fourcounts.text import printable

LOUD, QUIET, GOOD = "bold red", "dim", "bold green"


@dataclass(frozen=True)
class Styled:
    text: str
    style: str = ""


Cell = str | Styled


class Page:
    def __init__(self, *, fit: bool = True) -> None:
        """Unless it must `fit` the terminal, a table takes the width that it needs."""
        self._console = Console(highlight=False, width=None if fit else 100_000)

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
        self, header: Sequence[str], rows: Sequence[Sequence[Cell]], right: Sequence[bool] = ()
    ) -> None:
        """All columns but the first align right, unless `right` says which do."""
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for i, name in enumerate(header):
            is_right = right[i] if right else i > 0
            table.add_column(_rich(name), justify="right" if is_right else "left", overflow="fold")
        for row in rows:
            table.add_row(*map(_rich, row))
        self._console.print(table)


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
        self, header: Sequence[str], rows: Sequence[Sequence[Cell]], right: Sequence[bool] = ()
    ) -> None:
        cells = [[cell if isinstance(cell, str) else cell.text for cell in row] for row in rows]
        print(markdown_table(header, cells) + "\n")


def page_for(form: str) -> Page:
    return MarkdownPage() if form == "markdown" else Page()


def _rich(cell: Cell) -> Text:
    styled = Styled(cell) if isinstance(cell, str) else cell
    return Text(printable(styled.text), style=styled.style)
