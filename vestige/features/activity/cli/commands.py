"""The commands for computer activity: consent, its source, and the stretches and modes."""

from functools import partial

import click
from rich.console import Group

from vestige.cli.commands.erasing import mention_unscrubbed, require_yes, yes_option
from vestige.cli.entry_views import day
from vestige.cli.json_output import entry_json
from vestige.cli.session import Session, engine_command, if_stopped
from vestige.cli.terminal import escape_controls, print_hint, show_json, text
from vestige.engine import Engine
from vestige.features.activity.api import (
    PORT,
    ActivityImportReport,
    Consent,
    FollowActivity,
    GetActivity,
    GetTimeline,
    GetTitleRules,
    ImportActivity,
    ListModes,
    ListNoise,
    ListStretches,
    MarkNoise,
    RenameMode,
    SetTitleRules,
    SyncActivity,
    UnmarkNoise,
    Withdraw,
)
from vestige.features.activity.cli import views
from vestige.features.activity.rules.config import ActivityRules
from vestige.features.activity.rules.modes import ModeState
from vestige.wording import say


@click.group()
def activity() -> None:
    """With your consent, see what went on before an entry, from ActivityWatch."""


@activity.command()
@engine_command()
async def status(session: Session, engine: Engine) -> None:
    """Say whether activity is on, how much is known, and the current mode."""
    found = await engine.ask(GetActivity())
    lacking = "off" if found.consented else "no_consent" if found.switched_on else "neither"
    lines = [say("activity.cli.on" if found.on else f"activity.errors.{lacking}")]
    if found.known:
        lines.append(say("activity.cli.extent", span=found.known.said(session.today)))
    if found.current:
        lines.append(say("activity.cli.current", name=found.current))
    session.print_result(lambda: found, lambda: text(" ".join(lines)))


@activity.command()
@yes_option
@engine_command()
async def consent(session: Session, engine: Engine, yes: bool) -> None:
    """Consent to Vestige keeping your computer activity. The setting must be on too."""
    if not yes:
        terms = " ".join(say(f"activity.consent.{key}") for key in ("about", "kept"))
        require_yes(say("activity.consent.ask"), about=terms, page="activity.consent")
    given = await engine.ask(Consent())
    session.print_result(
        dict, lambda: text(say(f"activity.consent.given{'' if given.on else '_off'}"))
    )


@activity.command()
@yes_option
@engine_command()
async def withdraw(session: Session, engine: Engine, yes: bool) -> None:
    """Withdraw consent, and erase all activity and all that was made from it."""
    if not yes:
        require_yes(say("activity.consent.ask_withdraw"))
    await engine.ask(Withdraw())
    session.print_result(dict, lambda: text(say("activity.consent.withdrawn")))
    await mention_unscrubbed(engine)


@activity.command("import")
@click.argument("path", metavar="FILE")
@engine_command()
async def import_(session: Session, engine: Engine, path: str) -> None:
    """Take in an ActivityWatch export, or the activity in an export of Vestige's."""
    with if_stopped("imports.cli.stopped"):
        _report(session, await engine.ask(ImportActivity(path)))


@activity.command()
@click.option("--port", type=click.IntRange(1, 65535), default=PORT, show_default=True)
@click.option("--since", metavar="DATE", help="Fetch from this day, not from the last sync.")
@click.option("--follow", is_flag=True, help="Go on syncing every minute.")
@click.option(
    "--api-key",
    metavar="KEY",
    envvar="VESTIGE_ACTIVITY_KEY",
    help="The server's key, if it has one. VESTIGE_ACTIVITY_KEY keeps it off the command line.",
)
@engine_command()
async def sync(
    session: Session,
    engine: Engine,
    port: int,
    since: str | None,
    follow: bool,
    api_key: str | None,
) -> None:
    """Fetch what is new from ActivityWatch on this computer."""
    _report(session, await engine.ask(SyncActivity(port, since, api_key)))
    if follow:
        print_hint(say("activity.cli.following"))
        await engine.ask(FollowActivity(port, api_key))


@activity.command()
@click.option("--since", metavar="DATE", help="From this day on.")
@click.option("--until", metavar="DATE", help="Up to this day.")
@engine_command()
async def stretches(session: Session, engine: Engine, since: str | None, until: str | None) -> None:
    """List the stretches, oldest first."""
    found = await engine.ask(ListStretches(since, until))
    if session.as_json:
        show_json([views.stretch_json(stretch) for stretch in found])
    else:
        views.print_stretches(found, session.today)
    if not found:
        print_hint(say(f"activity.cli.{'none_then' if since or until else 'no_stretches'}"))


@activity.command()
@click.argument("date", required=False)
@engine_command()
async def timeline(session: Session, engine: Engine, date: str | None) -> None:
    """Show a day's stretches with its entries; by default, the latest day that has any."""
    found = await engine.ask(GetTimeline(date))
    empty = text(say("activity.cli.empty_day", day=day(found.date, session.today)))
    session.print_result(
        lambda: {
            "date": found.date,
            "seconds": found.seconds,
            "stretches": [views.stretch_json(stretch) for stretch in found.stretches],
            "entries": [entry_json(entry) for entry in found.entries],
        },
        lambda: views.timeline(found, session.today) if found.stretches or found.entries else empty,
    )


@activity.command()
@click.option("--learn", "--relearn", "learn", is_flag=True, help="Learn them now.")
@click.option("--rename", nargs=2, metavar="MODE NAME", help='Name one; "" takes the name back.')
@engine_command()
async def modes(
    session: Session, engine: Engine, learn: bool, rename: tuple[str, str] | None
) -> None:
    """List the modes, the commonest first."""
    if rename:
        mode = await engine.ask(RenameMode(*rename))
        return session.print_result(
            lambda: [mode], lambda: text(say("activity.cli.renamed", name=mode.name))
        )
    listed = await engine.ask(ListModes(learn))
    session.print_result(lambda: listed, partial(views.modes, listed, session.today))
    if listed[0].state is ModeState.PRESET:
        print_hint(say("activity.cli.presets"))
    return None


@activity.command()
@click.argument("start", required=False)
@click.argument("end", required=False)
@click.option("--undo", is_flag=True, help="Unmark that time, or with none given, the last marked.")
@engine_command()
async def noise(
    session: Session, engine: Engine, start: str | None, end: str | None, undo: bool
) -> None:
    """Leave a time out of the modes and patterns. A date alone is a whole day; none lists them."""
    if undo:
        periods, line = await engine.ask(UnmarkNoise(start, end or start)), "cli.unmarked"
    elif start:
        periods, line = [await engine.ask(MarkNoise(start, end or start))], "cli.marked"
    else:
        periods = await engine.ask(ListNoise())
        line = "" if periods else "errors.no_noise"
    session.print_result(
        lambda: periods, lambda: Group(*(text(p.said(session.today)) for p in periods))
    )
    if line:
        print_hint(say(f"activity.{line}"))


@activity.command()
@click.argument("path", metavar="[FILE]", required=False)
@click.option("--reset", is_flag=True, help="Go back to the built-in rules alone.")
@engine_command()
async def rules(session: Session, engine: Engine, path: str | None, reset: bool) -> None:
    """Use your own title rules and parameters, from a TOML file. With no file, print them."""
    if path or reset:
        await engine.ask(SetTitleRules(None if reset else path))
        return session.print_result(dict, lambda: text(say("activity.cli.rules_set")))
    own = await engine.ask(GetTitleRules())
    if place := ActivityRules(own).slow_place():  # an earlier release saved it
        print_hint(say("activity.cli.slow_rule", place=place), "note")
    if own and not session.as_json:  # unwrapped, so that it can be saved and edited
        return click.echo(escape_controls(own.replace("\r\n", "\n")), nl=False)
    return session.print_result(lambda: {"rules": own}, lambda: text(say("activity.cli.no_rules")))


def _report(session: Session, taken: ActivityImportReport) -> None:
    """Print what an import or a sync added."""
    session.print_result(lambda: taken, lambda: text(taken.line))


COMMANDS = [activity]
