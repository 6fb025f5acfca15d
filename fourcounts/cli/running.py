"""The commands that change an evaluation folder, or serve it."""

import contextlib
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fourcounts.actions import examples
from fourcounts.base.project import Project
from fourcounts.base.text import count, printable
from fourcounts.cli import options
from fourcounts.cli.labelling import estimate
from fourcounts.cli.reading import held_back, show
from fourcounts.cli.views.terminal import complain, progress, say, warn

if TYPE_CHECKING:
    from fourcounts.build.outcome import Outcome
    from fourcounts.build.runner import Options
    from fourcounts.store.store import Progress


@click.command()
@click.argument("target", metavar="[DIR]", required=False)
@click.option(
    "--example",
    type=click.Choice(examples.NAMES),
    default=examples.NAMES[0],
    help=f"Which synthetic example. Default: {examples.NAMES[0]}.",
)
@click.option("-p", "--project", "folder", metavar="DIR", help="The same as DIR.")
@options.output_format
def demo(target: str | None, example: str, folder: str | None, form: str) -> None:
    """Write a synthetic example, freeze it, run it and print a scorecard.

    DIR defaults to fourcounts-demo/EXAMPLE. It must be new, empty, or the same example.

    \b
    fourcounts demo --example defects
    """
    from fourcounts.actions.freeze import freeze_rubric

    root = Path(target or folder or Path("fourcounts-demo", example))
    examples.install(example, root)
    project = Project.at(root)
    with progress() as step:
        freeze_rubric(project, step)
        if example == "judge":
            _label_a_round(project, step)
        outcome = _launcher()(project, None, step)
    _report(outcome)
    command = estimate if example == "judge" else show
    model = examples.FEATURED[example]
    click.get_current_context().invoke(command, folder=str(root), model=model, form=form)
    say(f"\nThe data is synthetic. Next, try: fourcounts show -p {shlex.quote(str(root))}")
    if older := examples.PREDECESSORS.get(example):
        _make_the_point(project, older, model, form)


def _make_the_point(project: Project, older: str, newer: str, form: str) -> None:
    from fourcounts.actions.rescoring import scratch
    from fourcounts.build.opening import open_warehouse
    from fourcounts.cli.views import moral
    from fourcounts.cli.views.layout import page_for
    from fourcounts.deciding import gates
    from fourcounts.warehouse import selection

    with open_warehouse(project) as con:
        old, new = (selection.find_model(con, name) for name in (older, newer))
        question = selection.question_of(con, selection.Choice())
        cards = [
            selection.select(con, name, selection.Choice()).read("selected_rows", table="scorecard")
            for name in (older, newer)
        ]
    with scratch(project) as store:  # the verdict is left for the user's own `gate` to record
        gated = gates.judge(store, new, old, question, [], store.manifest)
    point = moral.sentence(cards[0][0], cards[1][0], gated)
    if form in ("json", "csv"):
        say(point)
    else:
        page = page_for(form)
        page.heading("The point")
        page.note(point, "bold")


@click.command()
@options.project
def freeze(project: Project) -> None:
    """Freeze the rubric and seal the test rows, so that test can be scored.

    It appends to rubric.lock, which belongs in version control.

    \b
    fourcounts freeze && fourcounts run
    """
    from fourcounts.actions.freeze import freeze_rubric

    with progress() as step:
        frozen = freeze_rubric(project, step)
    version, sha256 = frozen.terms.rubric.version, frozen.terms.sha256
    state = "is frozen" if frozen.is_new else "was already frozen"
    say(f"Rubric version {version} {state} ({sha256[:12]}).")
    for reference in dict.fromkeys(seal.reference for seal in frozen.seals):
        n_items = sum(seal.n_items for seal in frozen.seals if seal.reference == reference)
        say(f"Sealed {count(n_items, 'test row')} of {reference}.")
    warn(*frozen.warnings)
    warn(*(f"{message} Nothing new was sealed in that version." for message in frozen.refusals))
    if frozen.is_new or frozen.seals:
        say("Commit rubric.lock, and run `fourcounts run`.")


@click.command()
@options.project
@click.option("--model", "models", multiple=True, metavar="M", help="Only this one. Repeatable.")
@click.option(
    "--reference", "references", multiple=True, metavar="V", help="Only on this one. Repeatable."
)
@click.option("--scheduler", metavar="ADDRESS", help="Score on this Dask cluster.")
@click.option("--workers", type=click.IntRange(1, 256), metavar="N", help="Score on a local one.")
@click.option("--note", metavar="TEXT", help="What changed, kept with the new revisions and edits.")
@click.option("--watch", is_flag=True, help="Run again on each save, until Ctrl-C.")
@options.output_format
def run(
    project: Project,
    models: tuple[str],
    references: tuple[str],
    scheduler: str | None,
    workers: int | None,
    note: str | None,
    watch: bool,
    form: str,
) -> None:
    """Ingest, check, score and publish all that is new or changed.

    It prints a row for each model and reference version that it scored. For a new revision, it
    ends with what that fixed and broke.

    \b
    fourcounts run --note "define townhome"
    """
    from fourcounts.build import runner
    from fourcounts.pipelines.cluster import Cluster

    if scheduler and workers:
        raise click.UsageError("Give --scheduler or --workers, not both.")
    cluster = Cluster(project, scheduler, workers) if scheduler or workers else None
    asked = runner.Options(models, references, cluster, note=note and printable(note.strip()))

    def tell(outcome: "Outcome") -> None:
        _print_scored(project, outcome, form)
        _tell(outcome)

    with cluster or contextlib.nullcontext():
        if watch:
            from fourcounts.cli.watching import keep_running

            keep_running(project, asked, tell)
            return
        with progress() as step:
            outcome = _launcher()(project, asked, step)
    _print_scored(project, outcome, form)
    _report(outcome)


@click.command()
@options.project
@click.option("--port", type=click.IntRange(1, 65535), default=3000, help="Default: 3000.")
@click.option("--cron", help="When to run. Default: FOURCOUNTS_CRON, else '0 2 * * *'.")
@click.option("--timezone", help="Its time zone. Default: FOURCOUNTS_TIMEZONE, else UTC.")
def ui(project: Project, port: int, cron: str | None, timezone: str | None) -> None:
    """Serve Dagster's web UI and daemon on 127.0.0.1.

    While it runs, the folder is brought up to date each night, and whenever a file changes.

    \b
    fourcounts ui --cron "30 5 * * 1-5" --timezone Europe/Paris
    """
    from fourcounts.pipelines.ui import serve

    serve(project, port, cron, timezone)


def _label_a_round(project: Project, step: "Progress") -> None:
    from fourcounts.actions import sampling
    from fourcounts.actions.examples import judge
    from fourcounts.pool.asking import Wish

    if not project.draws.exists():
        sheet = project.draws.with_name("round-1.csv")
        sampling.sample(project, Wish(200, examples.FEATURED["judge"]), ["text"], sheet, step)
        step(f"Labelling the 200 drawn replies from {judge.KEY}")
        judge.label(project.root, sheet)


def _launcher() -> "Callable[[Project, Options | None, Progress], Outcome]":
    """Runs go through Dagster, unless the context's object is another way to start them."""
    from fourcounts.pipelines.launcher import launch

    return click.get_current_context().obj or launch


def _print_scored(project: Project, outcome: "Outcome", form: str) -> None:
    from fourcounts.base.database import rows
    from fourcounts.build.opening import open_warehouse
    from fourcounts.cli.views.draws import say_own_rates, say_what_waits
    from fourcounts.cli.views.formats import print_rows

    scored = {(result.model, result.reference) for result in outcome.scored}
    con = open_warehouse(project)
    cards = rows(con, "FROM scorecard")
    cards = [card for card in cards if (card["model_version"], card["reference_version"]) in scored]
    for reference in outcome.estimated:
        say_own_rates(con, reference)
    say_what_waits(project, outcome.manifest)
    if form in ("json", "csv"):
        print_rows(cards, form)
    elif cards:
        from fourcounts.cli.views.scored import show_scored

        show_scored(con, cards, outcome.manifest.in_force.rubric, form)


def _report(outcome: "Outcome") -> None:
    """Says what a run did, and exits with 2 if an input is refused or a publication failed."""
    from fourcounts.cli.views.news import say_news

    _tell(outcome)
    say_news(outcome)
    if outcome.refusals or outcome.failures:
        click.get_current_context().exit(2)


def _tell(outcome: "Outcome") -> None:
    from fourcounts.build.alerts import gate_sentence

    manifest = outcome.manifest
    warn(*outcome.warnings)
    if outcome.scored:
        say(f"Scored and published {count(len(outcome.scored), 'pair')} of model and references.")
    elif not outcome.refusals and not outcome.estimated:
        lacking = [kind for kind in ("references", "predictions") if not manifest.has_any(kind)]
        advice = "".join(f" There are no {kind} yet: put a file in {kind}/." for kind in lacking)
        say(f"Nothing new to score.{advice}")
    for gated in outcome.gates:
        (say if gated.verdict == "pass" else warn)(gate_sentence(gated))
    if not manifest.in_force.scores_test and not manifest.rubric_verdict.refused:
        for name, version in manifest.references.items():
            if version.n_test_items:
                say(held_back(name, version.n_test_items))
    for message in (*outcome.refusals, *outcome.failures):
        complain(message)
    if outcome.refusals:
        say("Scorecards that need a refused input keep their last figures, marked stale.")
