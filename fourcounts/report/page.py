"""Renders the page, with as many scopes and panels as its size allows."""

import functools
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from fourcounts import cache
from fourcounts.base import estimates, figures, highlights, population
from fourcounts.base.database import Connection
from fourcounts.base.metrics import METRICS, OUTCOMES
from fourcounts.base.text import count, listing, printable
from fourcounts.report import charts, contents, library, matrix, queue, shaping
from fourcounts.report.contents import MOST_PANELS
from fourcounts.store.fingerprints import code

# With the charting library's 0.9 MB, and the frame, the page stays under 5 MB.
SCOPE_BYTES, PANEL_BYTES = 800_000, 3_000_000

_FOLDER = Path(__file__).parent
_STYLES = ("theme", "layout", "tables", "matrix", "print")
_SCRIPTS = ("dom", "charts", "items", "matrix", "folding", "address", "choosing")


def render(
    con: Connection, columns: Sequence[str], models: Sequence[str], changed: Sequence[str]
) -> str:
    """`changed` names what is newer than the warehouse."""
    found = contents.read(con, columns, models)
    environment = _environment()
    shared = vars(found)

    def part(name: str, **context: object) -> Markup:
        text = environment.get_template(f"{name}.html").render(shared | context)
        return Markup(re.sub("\n\n+", "\n", text))

    scopes: dict[int, tuple[contents.Scope, Markup, Markup]] = {}
    room = SCOPE_BYTES
    for scope in found.scopes:
        parts = part("opening", scope=scope), part("closing", scope=scope)
        room -= sum(len(text.encode()) for text in parts)
        if room < 0 and scopes:
            break
        scopes[scope.number] = scope, *parts

    panels: dict[int, Markup] = {}
    room = PANEL_BYTES
    cards = {card.row["card"]: (card, s) for s, *_ in scopes.values() for card in s.cards}
    for number in sorted(number for number in cards if number <= MOST_PANELS):
        card, scope = cards[number]
        panel = part("panel", card=card, scope=scope)
        room -= len(panel.encode())
        if room < 0 and panels:
            break
        panels[number] = panel

    return environment.get_template("page.html").render(
        shared,
        shown=scopes,
        panels=panels,
        first=cards[min(panels)] if panels else None,
        changed=changed,
        made_at=datetime.now(UTC),
        styles=_static(_STYLES, "css"),
        scripts=_static(_SCRIPTS, "js"),
        library=Markup(library.charting_script()),
    )


def _static(names: Sequence[str], suffix: str) -> Markup:
    files = (_FOLDER / "static" / f"{name}.{suffix}" for name in names)
    return Markup("\n".join(file.read_text("utf-8") for file in files))


def _visible(value: object) -> object:
    return printable(value) if type(value) is str else value


def with_code(message: str) -> Markup:
    """Sets a message's `quoted` words and --options as code."""
    text = re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(printable(message))))
    return Markup(re.sub(r"(?<!\S)--[a-z][a-z-]*", r'<code class="option">\g<0></code>', text))


class _Templates(jinja2.FileSystemLoader):
    """Leaves the templates' indentation out of the page."""

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:  # type: ignore[override]
        source, name, _ = super().get_source(environment, template)
        return "\n".join(line.lstrip() for line in source.splitlines()), name, None


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=_Templates(_FOLDER / "templates"),
        autoescape=True,
        finalize=_visible,
        undefined=jinja2.StrictUndefined,
        bytecode_cache=cache.compiled_templates(code()),
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    helpers = (
        *(shaping.by, shaping.keyed, shaping.span, shaping.place, shaping.reason, figures.spoken),
        *(shaping.in_natural_order, shaping.as_trend, shaping.levers, shaping.lower_is_better),
        *(figures.percent, figures.amount, figures.roughly, figures.is_weak, highlights.leaning),
        *(figures.no_answer, listing, printable, with_code, estimates.lines_of),
    )
    environment.filters |= {helper.__name__: helper for helper in helpers}
    environment.filters |= {"n": "{:,}".format, "counted": count, "named": figures.title}
    environment.globals |= {
        "METRICS": METRICS,
        "METHODS": estimates.METHODS,
        "population": population,
        "OUTCOMES": OUTCOMES,
        "WEAK": figures.WEAK,
        "number": figures.number,
        "interval": figures.interval,
        "charts": charts,
        "matrices": matrix.by_depth,
        "item_table": queue.table,
    }
    return environment
