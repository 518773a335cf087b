"""What every command shares: an engine, `--json`, and one line for a failure."""

import datetime as dt
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any

import click
import trio
from msgspec import Struct
from rich.console import RenderableType

from vestige.api.upkeep import GetModels
from vestige.api.waiting import AwaitReading, GetQueue
from vestige.cli import entry_views, terminal
from vestige.cli.json_output import entry_json
from vestige.cli.keeping import keeping_current
from vestige.cli.progress import showing_progress
from vestige.core.entries import Entry, Status
from vestige.core.errors import Refused, VestigeError, unwrapping_groups
from vestige.device.host import Host, this_computer
from vestige.engine import Duty, Engine, open_engine
from vestige.wording import amount, say

Command = Callable[..., Awaitable[None]]

_STOPPED = "vestige.stopped"

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


class Session(Struct, frozen=True):
    """What a command runs with: this computer, and whether `--json` was given."""

    host: Host
    as_json: bool

    @property
    def today(self) -> dt.date:
        """Today's date on this computer."""
        return self.host.now().date()

    def print_result(self, value: Callable[[], object], view: Callable[[], RenderableType]) -> None:
        """Print a command's result: `value()` as JSON with `--json`, and otherwise `view()`."""
        if self.as_json:
            terminal.show_json(value())
        else:
            terminal.show(view())

    def print_entry(self, entry: Entry) -> None:
        """Print an entry. Warns if it is dated ahead, and raises Refused if its reading failed."""
        self.print_result(
            partial(entry_json, entry), partial(entry_views.reading, entry, self.today)
        )
        if (date := entry.moment.date) > self.today:
            terminal.print_hint(say("cli.dated_ahead", date=date, id=_short_id(entry)), "note")
        if entry.status is Status.FAILED:
            raise Refused("cli.read_failed", error=entry.last_error, id=_short_id(entry))


def session_command(work: Command) -> Callable[..., None]:
    """Turn `async def work(session, **options)` into a click callback that has `--json`.

    A VestigeError or a Ctrl-C becomes one line on stderr and exit status 1.
    """

    @json_option
    @wraps(work)
    def run(as_json: bool, **options: Any) -> None:
        as_json |= click.get_current_context().find_root().params["as_json"]
        meta = click.get_current_context().meta
        try:
            with unwrapping_groups():
                trio.run(partial(work, Session(this_computer(), as_json), **options))
        except (VestigeError, KeyboardInterrupt) as error:
            terminal.print_hint(str(error) or say(meta.get(_STOPPED, "cli.stopped")), "")
            raise click.exceptions.Exit(1) from None

    return run


def engine_command(duty: Duty = Duty.NONE) -> Callable[[Command], Callable[..., None]]:
    """Return a decorator like `session_command`, which also opens an engine for the command.

    The command is `async def work(session, engine, **options)`.
    """

    def decorate(work: Command) -> Callable[..., None]:
        @wraps(work)
        async def with_engine(session: Session, **options: Any) -> None:
            async with open_engine(session.host, duty) as engine, keeping_current(engine):
                await work(session, engine, **options)

        return session_command(with_engine)

    return decorate


def unless_subcommand(work: Command) -> Callable[..., None]:
    """Make an engine command that a group runs only when it is given no subcommand."""
    run = engine_command()(work)

    @wraps(run)
    def run_alone(**options: object) -> None:
        context = click.get_current_context()
        context.find_root().params["as_json"] |= options["as_json"]
        if context.invoked_subcommand is None:
            run(**options)

    return run_alone


async def fetch_models(
    engine: Engine, *, speech: bool, search: bool = False, profile: str | None = None
) -> None:
    """Download any models that are needed and missing, with a progress bar."""
    async with showing_progress(engine):
        await engine.ask(GetModels(speech, search=search, profile=profile))


async def wait_for_reading(engine: Engine, entry: Entry) -> Entry:
    """Wait until an entry's reading has ended or failed, and return the entry.

    The lenses are downloaded first if need be. An entry that isn't waiting is returned as it is.
    """
    if entry.status in (Status.WAITING, Status.READING):
        with saying_input_is_saved("cli.entry_waits", id=_short_id(entry)):
            await fetch_models(engine, speech=False)
            return await engine.ask(AwaitReading(entry.id))
    return entry


async def mention_waiting(engine: Engine) -> None:
    """Say on stderr how many entries and recordings are still waiting, if any."""
    queue = await engine.ask(GetQueue())
    if unread := queue.waiting + queue.unscreened:
        terminal.print_hint(say("doctor.waiting", entries=amount(unread, "entry")))
    if queue.recordings:
        terminal.print_hint(
            say("cli.recordings_wait", recordings=amount(len(queue.recordings), "recording"))
        )


@contextmanager
def if_stopped(key: str) -> Iterator[None]:
    """Choose the message that is printed if Ctrl-C is pressed inside the block.

    The interrupt may land in any task, so it is caught only at the top, in `session_command`.
    """
    meta = click.get_current_context().meta
    meta[_STOPPED] = key
    yield
    meta.pop(_STOPPED, None)


@contextmanager
def saying_input_is_saved(key: str, **slots: object) -> Iterator[None]:
    """Turn a VestigeError in the block into a Refused that adds that the input is saved.

    `key` names that line of wording. A Ctrl-C in the block gets a like message.
    """
    try:
        with if_stopped("cli.stopped_waiting"):
            yield
    except VestigeError as error:
        raise Refused(key, why=error, **slots) from None


def _short_id(entry: Entry) -> str:
    """Return the short form of an entry's id, as plain text."""
    return entry_views.short_id(entry.id).plain
