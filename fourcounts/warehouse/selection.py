"""Turns a command's model, reference, split and weighting into rows of the warehouse."""

from dataclasses import dataclass

from fourcounts import sql
from fourcounts.base.asking import ModelRef, Question, revision_number
from fourcounts.base.database import Connection, Row, rows
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import SPLITS
from fourcounts.base.text import fold, listing, suggestion


@dataclass(frozen=True)
class Choice:
    """What the user asked for. None means the default."""

    reference: str | None = None
    split: str | None = None
    weighting: str | None = None
    since: str | None = None
    until: str | None = None


@dataclass(frozen=True)
class Selection:
    con: Connection
    model: str
    reference: str
    split: str
    weighting: str

    @property
    def pool(self) -> Row | None:
        query = "FROM pools WHERE reference_version = $1 AND split = $2"
        return next(iter(rows(self.con, query, self.reference, self.split)), None)

    def metrics(self) -> list[Row]:
        """Its rows of that table, with the whole set before its slices and classes."""
        order = "slice != '(all)', slice, slice_value, class != '(all)', class, metric"
        return self.read("selected_rows", table="metrics", weighted=True, order=order)

    def read(self, name: str, /, **context: object) -> list[Row]:
        """The rows of `sql/reading/<name>.sql`, which may use this selection's fields."""
        return rows(self.con, sql.render(f"reading/{name}", **vars(self), **context))


def find_model(con: Connection, text: str) -> ModelRef:
    """`name`, `name@3` or `name@previous`. A model really named `name@3` wins."""
    revisions: dict[str, list[int]] = dict(
        con.execute(
            "SELECT model_version, list(revision ORDER BY revision) FROM revisions GROUP BY 1"
        ).fetchall()
    )
    if text in revisions:
        return ModelRef(text, revisions[text][-1], is_newest=True)
    name, _, which = text.rpartition("@")
    if name not in revisions:
        refused = """
            SELECT message FROM checks
            WHERE model_version = $1 AND severity = 'error' AND NOT passed
        """
        why = [message for (message,) in con.execute(refused, [text]).fetchall()]
        hint = "\n".join(["It was refused:", *why]) if why else suggestion(name or text, revisions)
        raise InputError(f"There is no model `{text}` in the warehouse. {hint}")
    number = revision_number(name, which, revisions[name])
    return ModelRef(name, number, is_newest=number == revisions[name][-1])


def find_reference(con: Connection, asked: str | None) -> str:
    found = con.execute(
        "SELECT reference_version FROM reference_versions ORDER BY is_latest, ordinal"
    ).fetchall()
    names: list[str] = [name for (name,) in found]
    if not names:
        raise InputError("No reference version has been accepted. See `fourcounts status`.")
    if asked is not None and asked not in names:
        labels = {
            fold(label) for (label,) in con.execute("SELECT label FROM rubric_labels").fetchall()
        }
        hint = " For a label, use `fourcounts failures MODEL --label LABEL`." * (
            fold(asked) in labels
        )
        raise InputError(
            f"There is no reference version `{asked}`. {suggestion(asked, names)}{hint}"
        )
    return asked or names[-1]


def find_weighting(con: Connection, asked: str | None) -> str:
    ((names, headline),) = con.execute(
        "SELECT weightings, headline_weighting FROM rubric"
    ).fetchall()
    if asked is not None and asked not in names:
        raise InputError(f"The rubric has no weighting `{asked}`. {suggestion(asked, names)}")
    return asked or str(headline)


def question_of(con: Connection, choice: Choice) -> Question:
    reference, weighting = (
        find_reference(con, choice.reference),
        find_weighting(con, choice.weighting),
    )
    return Question(reference, weighting, choice.split, choice.since, choice.until)


def select(con: Connection, model: str | None, choice: Choice) -> Selection:
    """With no model, the split is the most held-out one on which any was scored."""
    reference = find_reference(con, choice.reference)
    cards = con.execute(
        "SELECT reference_version, split FROM scorecard WHERE $1 IS NULL OR model_version = $1",
        [model],
    ).fetchall()
    splits = [split for split in SPLITS if (reference, split) in cards]
    split = choice.split or (splits[-1] if splits else None)
    if split is None or split not in splits:
        raise InputError(_no_scorecard(con, model, reference, choice.split, cards))
    return Selection(con, model or "", reference, split, find_weighting(con, choice.weighting))


def _no_scorecard(
    con: Connection,
    model: str | None,
    reference: str,
    split: str | None,
    cards: list[tuple[str, str]],
) -> str:
    subject = f"`{model}` has no scorecard" if model else "There is no scorecard"
    message = f"{subject} on {reference}{f', {split} split' if split else ''}."
    held = "SELECT n_held_back FROM reference_versions WHERE reference_version = $1"
    ((n_held_back,),) = con.execute(held, [reference]).fetchall()
    if n_held_back and split in (None, "test"):
        return (
            f"{message} Its {n_held_back:,} test items are held back: "
            "run `fourcounts freeze`, then `fourcounts run`."
        )
    blank = "FROM pools WHERE reference_version = $1 AND n_labelled = 0"
    if not cards and rows(con, blank, reference):
        return f"{message} No item has a label yet: `fourcounts sample` draws some to label."
    others = listing(sorted({f"{version} {name}" for version, name in cards}))
    return f"{message} Scored: {others}." if others else f"{message} See `fourcounts status`."
