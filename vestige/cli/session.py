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
from vestige.cli.entry_shapes import entry_json
from vestige.cli.keeping import keeping_current
from vestige.cli.progress import reporting
from vestige.core.entries import Entry, Status
from vestige.core.errors import Refused, VestigeError, ungrouped
from vestige.device.host import Host, this_computer
from vestige.engine import Duty, Engine, open_engine
from vestige.wording import amount, say

Command = Callable[..., Awaitable[None]]

_STOPPED = "vestige.stopped"

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


class Session(Struct, frozen=True):
    host: Host
    as_json: bool

    @property
    def today(self) -> dt.date:
        return self.host.now().date()

    def give(self, value: Callable[[], object], view: Callable[[], RenderableType]) -> None:
        """The command's result, made only in the form that was asked for."""
        if self.as_json:
            terminal.show_json(value())
        else:
            terminal.show(view())

    def give_entry(self, entry: Entry) -> None:
        self.give(partial(entry_json, entry), partial(entry_views.reading, entry, self.today))
        if (date := entry.moment.date) > self.today:
            terminal.hint(say("cli.dated_ahead", date=date, id=_short(entry)), "note")
        if entry.status is Status.FAILED:
            raise Refused("cli.read_failed", error=entry.last_error, id=_short(entry))


def session_command(work: Command) -> Callable[..., None]:
    """Makes `async def work(session, **options)` the callback of a click command."""

    @json_option
    @wraps(work)
    def run(as_json: bool, **options: Any) -> None:
        as_json |= click.get_current_context().find_root().params["as_json"]
        meta = click.get_current_context().meta
        try:
            with ungrouped():
                trio.run(partial(work, Session(this_computer(), as_json), **options))
        except (VestigeError, KeyboardInterrupt) as error:
            terminal.hint(str(error) or say(meta.get(_STOPPED, "cli.stopped")), "")
            raise click.exceptions.Exit(1) from None

    return run


def engine_command(duty: Duty = Duty.NONE) -> Callable[[Command], Callable[..., None]]:
    """As `session_command`, for `async def work(session, engine, **options)`."""

    def decorate(work: Command) -> Callable[..., None]:
        @wraps(work)
        async def with_engine(session: Session, **options: Any) -> None:
            async with open_engine(session.host, duty) as engine, keeping_current(engine):
                await work(session, engine, **options)

        return session_command(with_engine)

    return decorate


async def fetch_models(
    engine: Engine, *, speech: bool, search: bool = False, profile: str | None = None
) -> None:
    async with reporting(engine):
        await engine.ask(GetModels(speech, search=search, profile=profile))


async def have_read(engine: Engine, entry: Entry) -> Entry:
    """An entry once it has been read, with the lenses downloaded first if need be."""
    if entry.status in (Status.WAITING, Status.READING):
        with kept("cli.entry_waits", id=_short(entry)):
            await fetch_models(engine, speech=False)
            return await engine.ask(AwaitReading(entry.id))
    return entry


async def mention_waiting(engine: Engine) -> None:
    queue = await engine.ask(GetQueue())
    if unread := queue.waiting + queue.unscreened:
        terminal.hint(say("doctor.waiting", entries=amount(unread, "entry")))
    if queue.recordings:
        terminal.hint(
            say("cli.recordings_wait", recordings=amount(len(queue.recordings), "recording"))
        )


@contextmanager
def if_stopped(key: str) -> Iterator[None]:
    """Names the line for a Ctrl-C inside the block. It may land in any task, so none catches it."""
    meta = click.get_current_context().meta
    meta[_STOPPED] = key
    yield
    meta.pop(_STOPPED, None)


@contextmanager
def kept(key: str, **slots: object) -> Iterator[None]:
    """Adds, to whatever goes wrong, that what the user gave is safe."""
    try:
        with if_stopped("cli.stopped_waiting"):
            yield
    except VestigeError as error:
        raise Refused(key, why=error, **slots) from None


def _short(entry: Entry) -> str:
    return entry_views.short_id(entry.id).plain
