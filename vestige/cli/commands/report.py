"""The command that writes the page for a doctor or coach."""

import click

from vestige.api.report import MakeReport, SaveReport
from vestige.cli.session import Session, engine_command, mention_waiting
from vestige.cli.terminal import print_hint, text
from vestige.core.report.summary import ReportPicks
from vestige.core.words import kebab
from vestige.engine import Engine
from vestige.wording import amount, say


@click.command()
@click.argument("path", metavar="FILE.pdf")
@click.option("--since", metavar="DATE", help="The first day. Without it, the page covers 90 days.")
@click.option("--until", metavar="DATE", help="The last day. Without it: the latest entry's.")
@click.option(
    "--around",
    metavar="DATE",
    help="Compare before and since this day. Without it: the latest change of dose, or mark.",
)
@click.option("--tag", "tags", multiple=True, help="Allow findings about this tag. Repeatable.")
@click.option(
    "--quote", "quotes", metavar="ID", multiple=True, help="Quote this entry. Repeatable."
)
@click.option("--name-mark", is_flag=True, help="Print your name for the marked date.")
@click.option("--force", is_flag=True, help="Replace FILE.pdf if it exists.")
@engine_command()
async def report(
    session: Session,
    engine: Engine,
    path: str,
    since: str | None,
    until: str | None,
    around: str | None,
    tags: tuple[str, ...],
    quotes: tuple[str, ...],
    name_mark: bool,
    force: bool,
) -> None:
    """Write a page for a doctor or coach, with no quote or tag unless you pick it."""
    picks = ReportPicks(tuple(map(kebab, tags)), quotes, name_mark)
    made = await engine.ask(MakeReport(since, until, around, picks=picks))
    saved = await engine.ask(SaveReport(made.sheets, path, force))
    sheets = amount(len(made.sheets), "sheet")
    session.print_result(dict, lambda: text(say("report.cli.saved", sheets=sheets, path=saved)))
    if left_out := [tag for tag in made.offers.tags if tag not in picks.tags]:
        print_hint(say("report.cli.tags", tags=", ".join(left_out)))
    await mention_waiting(engine)


COMMANDS = [report]
