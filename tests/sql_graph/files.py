"""What each SQL file says of itself, as Jinja's parser reads it, whichever branches are taken."""

import functools
import itertools
from dataclasses import dataclass
from pathlib import Path

import jinja2
from jinja2 import nodes

SQL = Path(__file__).parents[2] / "sql"
NOT_RELATIONS = ("statements/", "templates/")

# The sources that Python fills with the rows of files: over several passes, or by way of the store.
FILLED_FROM = {
    "pair_confusion": ["cell_confusion"],
    "pair_class_counts": ["cell_class_counts"],
    "pair_metrics": ["label_metrics", "score_metrics"],
    "differences": ["label_differences", "score_metrics"],
    "verdicts": ["judged_differences"],
    "design": ["design_rows"],
    "allotted_units": ["unit_priors"],
    "earlier_rows": ["reference_rows"],
    "later_rows": ["reference_rows"],
    "stored_edits": ["edited_labels"],
    "undone_labels": ["undoings"],
    "earlier_distances": ["edited_distances"],
    "later_distances": ["edited_distances"],
    "earlier_rows_metrics": ["label_metrics"],
    "later_rows_metrics": ["label_metrics"],
    "stored_results": ["pair_scorecard", "label_metrics", "cell_confusion", "cell_class_counts"],
    "crossings": ["comparison_weights", "group_sums", "mistake_differences"],
    "sweeps": ["comparison_weights", "group_sums", "mistake_differences"],
    "leaders": ["first_leaders"],
    "bonferroni_factors": ["comparison_counts"],
    "contrast_quantiles": ["group_contrasts"],
}


@dataclass(frozen=True)
class SqlFile:
    path: str  # within sql/, and without the suffix
    purpose: str  # the first sentence of its header
    grain: str
    refs: frozenset[str]
    sources: frozenset[str]
    is_table: bool
    is_generic: bool  # it reads a relation whose name is a variable

    @property
    def name(self):
        return self.path.rpartition("/")[2]

    @property
    def folder(self):
        return self.path.rpartition("/")[0]


def paths():
    return sorted(p.relative_to(SQL).with_suffix("").as_posix() for p in SQL.rglob("*.sql"))


@functools.cache
def relations():
    return [parse(path, text_of(path)) for path in paths() if not path.startswith(NOT_RELATIONS)]


def text_of(path):
    return (SQL / f"{path}.sql").read_text("utf-8")


def parse(path, text):
    comments = itertools.takewhile(lambda line: line.startswith("--"), text.splitlines())
    header = " ".join(line[2:].strip() for line in comments if "noqa" not in line)
    purpose, _, grain = header.partition("Grain:")
    found = {"ref": set(), "source": set(), "config": set()}
    for call in jinja2.Environment().parse(text).find_all(nodes.Call):
        if isinstance(call.node, nodes.Name) and call.node.name in found:
            for argument in (*call.args, *(keyword.value for keyword in call.kwargs)):
                found[call.node.name].update(_names(argument))
    return SqlFile(
        path,
        _first_sentence(purpose),
        _first_sentence(grain),
        frozenset(found["ref"] - {None}),
        frozenset(found["source"] - {None}),
        "table" in found["config"],
        None in found["ref"] | found["source"],
    )


def _names(argument):
    """The names that an argument may stand for, or None. A suffix only names a copy."""
    match argument:
        case nodes.Const():
            return [argument.value]
        case nodes.Concat():
            return _names(argument.nodes[0])
        case nodes.CondExpr():
            return _names(argument.expr1) + _names(argument.expr2)
    return [None]


def _first_sentence(text):
    return text.strip().partition(". ")[0].removesuffix(".")
