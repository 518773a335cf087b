"""The commands that list days, compare them, mark a date and choose the medicine."""

from functools import partial

import click

from vestige.api.days import (
    AddMark,
    ChooseMedicine,
    Compare,
    GetMedicines,
    ListDays,
    ListMarks,
    RemoveMark,
)
from vestige.cli import day_views
from vestige.cli.session import Session, engine_command, mention_waiting
from vestige.cli.terminal import print_hint
from vestige.core.days.table import days_csv
from vestige.core.patterns.across_days.changes import DAYS_EACH_SIDE
from vestige.engine import Engine
from vestige.wording import amount, say

DAYS_QUOTED = 7

since_option = click.option("--since", metavar="DATE", help="From this day on.")
until_option = click.option("--until", metavar="DATE", help="Up to and including this day.")


@click.command()
@since_option
@until_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a row a day, for a spreadsheet.")
@engine_command()
async def days(
    session: Session, engine: Engine, since: str | None, until: str | None, as_csv: bool
) -> None:
    """List each day's sleep, doses and episodes, oldest first."""
    if as_csv and session.as_json:
        raise click.UsageError(say("days.cli.two_forms"))
    found = await engine.ask(ListDays(since, until))
    if as_csv:
        click.echo(days_csv(found.days, found.marks).encode(), nl=False)
    else:
        session.print_result(
            lambda: [day_views.day_json(day) for day in found.days],
            partial(day_views.listing, found, session.today),
        )
    if not found.days:
        print_hint(say("cli.no_matches" if since or until else "days.cli.no_days"))
    await mention_waiting(engine)


@click.command()
@click.argument("label")
@click.argument("factor", required=False)
@click.option("--next-day", is_flag=True, help="Look for the label on the day after the factor.")
@click.option("--around", metavar="DATE", help="Compare the days before this one with those since.")
@since_option
@until_option
@engine_command()
async def compare(
    session: Session,
    engine: Engine,
    label: str,
    factor: str | None,
    next_day: bool,
    around: str | None,
    since: str | None,
    until: str | None,
) -> None:
    """Ask whether a label goes with a factor, or has changed since a date.

    FACTOR is short-sleep, no-dose, no-meal, exercise, alcohol, caffeine, tag:NAME or label:ID.
    """
    if (factor is None) == (around is None) or (next_day and factor is None):
        raise click.UsageError(say("days.errors.factor_or_date"))
    quoted = 0 if session.as_json else DAYS_QUOTED
    found = await engine.ask(Compare(label, factor, next_day, around, since, until, quoted))
    session.print_result(
        partial(day_views.comparison_json, found),
        partial(day_views.comparison, found, session.today),
    )
    await mention_waiting(engine)


@click.command()
@click.argument("date", required=False)
@click.argument("name", nargs=-1)
@click.option("--remove", is_flag=True, help="Remove the date's marks, or the one named.")
@engine_command()
async def mark(
    session: Session, engine: Engine, date: str | None, name: tuple[str, ...], remove: bool
) -> None:
    """Mark a date on which something changed, such as a new job. With no date, list the marks."""
    if date is None and not remove:
        marks = await engine.ask(ListMarks())
        session.print_result(lambda: marks, partial(day_views.marks, marks))
        if not marks:
            print_hint(say("days.cli.no_marks"))
    elif date is not None and remove:
        await engine.ask(RemoveMark(date, " ".join(name) if name else None))
        session.print_result(dict, partial(day_views.marks, []))
    elif date is not None and name:
        made = await engine.ask(AddMark(date, " ".join(name)))
        session.print_result(dict, partial(day_views.marks, [made]))
        print_hint(say("days.cli.marked", date=made.date, days=amount(DAYS_EACH_SIDE, "day")))
    else:
        raise click.UsageError(say("days.cli.date_and_name"))


@click.command()
@click.argument("name", required=False)
@click.option("--most-named", is_flag=True, help="Go back to the one that you name most.")
@engine_command()
async def medicine(session: Session, engine: Engine, name: str | None, most_named: bool) -> None:
    """Show or choose the medicine that findings are about, which "my meds" means."""
    if name is not None and most_named:
        raise click.UsageError(say("days.cli.name_or_most_named"))
    choosing = name is not None or most_named
    found = await engine.ask(ChooseMedicine(name) if choosing else GetMedicines())
    session.print_result(
        lambda: {"medicine": found.main, "chosen": found.chosen is not None, "named": found.named},
        partial(day_views.medicines, found),
    )


COMMANDS = [days, compare, mark, medicine]
