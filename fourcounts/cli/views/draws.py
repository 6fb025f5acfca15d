"""A round that was drawn, and a pool that awaits its first."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from fourcounts.base.database import Connection, rows
from fourcounts.base.project import Project
from fourcounts.base.text import count, listing
from fourcounts.cli.views.formats import print_rows
from fourcounts.cli.views.terminal import say, warn

if TYPE_CHECKING:
    from fourcounts.actions.sampling import Sampled
    from fourcounts.store.manifest import Manifest

MOST_ROWS = 20  # in a table
_MOST_CLASSES, _MOST_MODELS = 4, 10


def print_draw(project: Project, sampled: "Sampled", form: str) -> None:
    draw, strata = sampled.drawn.draw, sampled.drawn.strata
    new = draw.rounds[-1]
    found = [{"item_id": item, "stratum": strata[item], "round": new.number} for item in new.items]
    shown = found[:MOST_ROWS] if form == "table" else found
    print_rows(shown, form)
    if len(shown) < len(found):
        say(f"The first {len(shown)}. The record of the draw has them all.")
    say(
        f"Round {new.number}: drew {count(len(found), 'item')} of the {draw.n_rows:,} in "
        f"{draw.reference} {draw.split}, to estimate {new.target}."
    )
    if new.were_labelled:
        say(f"{len(new.were_labelled):,} of them had a label already, which counts.")
    if sampled.n_waiting:
        warn(
            f"{count(sampled.n_waiting, 'item')} of earlier rounds are not back. Once this round "
            "is, any that are still blank count as skipped, which widens every interval."
        )
    steps = [f"Label every row of {_near(sampled.sheet)}"] if sampled.sheet else []
    steps.append(f"{'commit' if steps else 'Commit'} {_near(project.draws)}")
    say(f"{', '.join(steps)}, and run `fourcounts run`.")


def _near(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def say_own_rates(con: Connection, reference: str) -> None:
    """What a run has to tell of a pool with no labels at all."""
    from fourcounts import sql
    from fourcounts.base.figures import percent

    found = rows(con, sql.render("reading/unlabelled_rates", reference=reference))
    for row in found[:_MOST_MODELS]:
        rates = [f"{rate['class']} {percent(rate['value'])}" for rate in row["rates"]]
        shown = ", ".join(rates[:_MOST_CLASSES]) + ", ..." * (len(rates) > _MOST_CLASSES)
        say(f"{row['model_version']} on {count(row['n_pool'], 'item')}: {shown}")
    if found:
        model = shlex.quote(found[0]["model_version"])
        say(
            f"Those are the models' own rates: no item of {reference} {found[0]['split']} has a "
            f"label yet. To learn the true ones, run `fourcounts sample --items 200 --for {model}`."
        )


def say_what_waits(project: Project, manifest: "Manifest") -> None:
    """Of the labels that are still out, and of those that only this store has sealed."""
    for draw in manifest.draws:
        version = manifest.references.get(draw.reference)
        if (pool := version and version.pools.get(draw.split)) and pool.n_waiting:
            sheets = listing(each.sheet for each in draw.rounds[pool.n_rounds :] if each.sheet)
            say(f"{count(pool.n_waiting, 'drawn item')} not yet labelled, in {sheets}.")
    if not manifest.draws and any(project.draws.parent.glob("round-*")):
        warn("samples/ has sheets, but no draws.json, so they are not read. Restore that file.")
    pooled = {name for name, version in manifest.references.items() if "test" in version.pools}
    if any(s.reference in pooled and s not in manifest.in_force.seals for s in manifest.seals):
        say(
            "Only this warehouse has sealed the new test labels. To seal them in every copy of the "
            "folder, run `fourcounts freeze` and commit rubric.lock."
        )
