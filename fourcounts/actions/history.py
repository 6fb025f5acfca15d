"""A model's revisions on today's labels, and what label edits did to each."""

from dataclasses import dataclass

from fourcounts.base.database import Connection, Row, rows
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import SPLITS
from fourcounts.base.project import Project
from fourcounts.warehouse import selection
from fourcounts.warehouse.selection import Choice, Selection


@dataclass(frozen=True)
class History:
    selection: Selection
    revisions: list[Row]  # of `revision_scores`, with what came from the labels
    absent: list[int]  # the revisions that have no row
    flipping: list[Row]


def history(project: Project, con: Connection, text: str, choice: Choice) -> History:
    model = selection.find_model(con, text)
    if text != model.name:
        raise InputError(
            f"`history` takes a model, and shows all its revisions. Give `{model.name}`."
        )
    reference = selection.find_reference(con, choice.reference)
    split = choice.split or _fullest_split(con, model.name, reference)
    chosen = selection.select(con, model.name, Choice(reference, split))
    found = chosen.read("selected_rows", table="revision_scores", order="revision")
    _add_label_effects(project, chosen, found)
    every = rows(con, "FROM revisions WHERE model_version = $1 ORDER BY revision", model.name)
    shown = {row["revision"] for row in found}
    absent = [row["revision"] for row in every if row["revision"] not in shown]
    return History(chosen, found, absent, chosen.read("flipping_items"))


def _fullest_split(con: Connection, model: str, reference: str) -> str | None:
    """The most held out of those with the most revisions: on test, earlier ones may have none."""
    query = """
        SELECT split, count(*) FROM revision_scores
        WHERE model_version = $1 AND reference_version = $2 GROUP BY split
    """
    sizes: dict[str, int] = dict(con.execute(query, [model, reference]).fetchall())
    return max(sizes, key=lambda split: (sizes[split], SPLITS.index(split)), default=None)


def _add_label_effects(project: Project, chosen: Selection, found: list[Row]) -> None:
    """Each takes a scoring of its own, so they are worked out only when asked for."""
    for row in found:
        unmoved = None if row["n_edited_since"] else 0.0
        row |= {"strict_accuracy_from_labels": unmoved, "value_from_labels": unmoved}
    due = {row["revision"]: row for row in found if row["n_edited_since"]}
    if not due or found[0]["status"] == "stale" or not project.manifest.exists():
        return
    from fourcounts.actions.rescoring import scratch
    from fourcounts.deciding.label_effects import figures_before
    from fourcounts.studies import revisions

    with scratch(project) as store:
        for job in revisions.current_jobs(store.manifest, chosen.model, chosen.reference):
            if not (own := due.get(job.pair.revision.number)):
                continue
            names = {"strict_accuracy": "strict_accuracy", "value": own["metric"]}
            last_edit = job.pair.revision.last_edit
            before = figures_before(store, job, last_edit, chosen.split, list(names.values()))
            for column, name in names.items():
                if None not in (own[column], before.get(name)):
                    own[f"{column}_from_labels"] = own[column] - before[name]
