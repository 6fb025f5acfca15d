"""The manual's lineage page, drawn from the SQL files' own `ref()` and `source()` calls."""

import collections
import functools
import graphlib
import itertools

from tests.sql_graph.files import FILLED_FROM, relations

# The relations of the first diagram. The arrows between them come from the files.
MAIN_PATH = (
    "stored_references",
    "reference_rows",
    "items",
    "stored_predictions",
    "prediction_rows",
    "answers",
    "judged_items",
    "scored",
    *("sample", "sliced", "units", "tallies", "kind_totals", "class_totals", "mean_totals"),
    *("unit_mean_sums", "unit_class_sums", "mean_spreads", "class_spreads", "means", "estimates"),
    *("label_metrics", "pair_metrics", "pair_scorecard", "stored_results", "published_scorecard"),
)

# Folders in the order of a run. A subfolder that is not named follows its parent.
AREAS = (
    *("readers", "ingest", "inputs", "checks", "retention", "difficulty", "tuning"),
    *("scoring/outcomes", "scoring/sums", "scoring/intervals", "scoring/marts", "scoring"),
    *("calibration", "paired", "pool", "deciding", "behaviour", "studies", "changes", "revisions"),
    *("warehouse", "reading", "report", "export", "drafting"),
)

_MOST_OUTSIDERS = 6  # files of other folders, past which a diagram shows only where its paths start

_INTRODUCTION = """\
Each file in `sql/` is one `SELECT`, and makes the relation that has its name. It names its inputs:
`ref()` is another file, and `source()` is a relation that Python supplies, such as stored rows, the
rubric, or a table of the [warehouse](dictionary.md). This page is drawn from those calls. It shows
every input that a file can have, though a run may need only some. The
[architecture](architecture.md) says how the files are run."""

_LEGEND = """\
| Shape | Meaning |
| --- | --- |
| Box | A view, or a query that Python runs for its rows |
| Box with double sides | A table, which is kept until one of its inputs changes |
| Rounded box | A file of another folder |
| Cylinder | A source |
| Dotted arrow | Python makes the source from the file's rows |

A diagram leaves out an arrow that a longer path implies, and many of the inputs from outside its
folder. The table below it lists every input, with the sources in italics.
The *grain* is what one row stands for."""


def page(table):
    """The page's paragraphs. `table` lays out a header and rows."""
    parts = ["# Lineage of the SQL", _INTRODUCTION, _LEGEND]
    parts += ["## From stored rows to the scorecard", *_main_path(table)]
    files = sorted(_files().values(), key=_place)
    for folder, members in itertools.groupby(files, lambda file: file.folder):
        members = list(members)
        parts += [f"## sql/{folder}", *_area(members)]
        parts.append(table(["Relation", "Purpose", "Grain", "Reads"], map(_row, members)))
    return parts


def _files():
    return {file.name: file for file in relations() if file.folder}


@functools.cache
def _inputs():
    """Of each file, and of each source that is filled from files."""
    return FILLED_FROM | {name: file.refs | file.sources for name, file in _files().items()}


@functools.cache
def _depths():
    return _depths_in(_inputs())


def _depths_in(inputs):
    depths = {}
    for name in graphlib.TopologicalSorter(inputs).static_order():
        depths[name] = max((depths[each] + 1 for each in inputs.get(name, ())), default=0)
    return depths


def _as_inputs(arrows):
    return {name: {a for a, b in arrows if b == name} for _, name in arrows}


@functools.cache
def _upstream(name):
    direct = _inputs().get(name, ())
    return frozenset(direct).union(*map(_upstream, direct))


def _place(file):
    area = next((i for i, a in enumerate(AREAS) if f"{file.folder}/".startswith(f"{a}/")), None)
    assert area is not None, f"add {file.folder} to AREAS"
    return area, file.folder, _depths()[file.name], file.name


def _main_path(table):
    arrows = {(a, b) for a in MAIN_PATH for b in MAIN_PATH if a in _upstream(b)}
    files = [_files()[name] for name in MAIN_PATH if name in _files()]
    return [
        "These are the main steps. An arrow may pass through relations that are drawn below.",
        _diagram(arrows, files),
        table(["Relation", "Purpose", "Grain"], [_row(file)[:3] for file in files]),
    ]


def _area(members):
    """A diagram, unless none of the files reads another."""
    names = {file.name for file in members}
    arrows = set()
    for file in members:
        filled = {source for source in file.sources if source in FILLED_FROM}
        arrows |= {(each, file.name) for each in file.refs | filled}
        arrows |= {(a, source) for source in filled for a in FILLED_FROM[source] if a in names}
    if not any(a in names for a, _ in arrows):
        return []
    outsiders = {a for a, _ in arrows if a in _files()} - names
    if len(outsiders) > _MOST_OUTSIDERS:
        continued = {b for a, b in arrows if a not in outsiders}
        arrows = {(a, b) for a, b in arrows if a not in outsiders or b not in continued}
    drawn, fed = {a for a, _ in arrows}, {b for _, b in arrows}
    first = (file for file in members if file.name in drawn - fed)
    arrows |= {(source, file.name) for file in first for source in file.sources}
    return [_diagram(arrows, members)]


def _diagram(arrows, members):
    arrows = _without_implied(arrows)
    names = sorted({name for arrow in arrows for name in arrow}, key=lambda n: (_depths()[n], n))
    lines = [f"{name}{_shape(name, members)}" for name in names]
    for a, b in sorted(arrows, key=lambda arrow: [names.index(name) for name in arrow]):
        lines.append(f"{a} {'-->' if b in _files() else '-.->'} {b}")
    rows = collections.Counter(_depths_in(_as_inputs(arrows)).values())
    direction = "LR" if max(rows.values()) > len(rows) + 2 else "TD"  # whichever is narrower
    return "\n    ".join([f"```mermaid\nflowchart {direction}", *lines]) + "\n```"


def _without_implied(arrows):
    @functools.cache
    def after(name):
        direct = {b for a, b in arrows if a == name}
        return direct.union(*map(after, direct))

    return {(a, b) for a, b in arrows if not any(b in after(between) for between in after(a))}


def _shape(name, members):
    if not (file := _files().get(name)):
        return f"[({name})]"
    if file not in members:
        return f"([{name}])"
    return f"[[{name}]]" if file.is_table else f"[{name}]"


def _row(file):
    inputs = [f"`{name}`" for name in sorted(file.refs)]
    inputs += [f"*`{name}`*" for name in sorted(file.sources)]
    inputs += ["*the relation that it is given*"] * file.is_generic
    cells = [f"[{file.name}](../sql/{file.path}.sql)", f"{file.purpose}.", file.grain]
    return [cell.replace("|", r"\|") for cell in (*cells, ", ".join(inputs))]
