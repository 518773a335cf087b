"""Progress on long work, drawn on stderr from the engine's events."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

import trio

from vestige.api.events import CatchingUp, Event, FetchingModel, Indexing, Screening, TryingModel
from vestige.cli.terminal import console, print_hint
from vestige.core.errors import unwrapping_groups
from vestige.core.profiles import MEGABYTE, FetchStage
from vestige.core.time_left import TimeLeft
from vestige.engine import Engine
from vestige.wording import say


class ProgressLine(ExitStack):
    """A progress bar on stderr. It appears at its first update, and leaves nothing behind."""

    _started = False

    def update(self, what: str, done: float, total: float | None, count: str = "") -> None:
        """Show `done` out of `total`, between two captions. With no total, the bar only pulses."""
        if not self._started:
            from rich.progress import BarColumn, Progress, TextColumn

            screen = console(stderr=True)
            columns = (TextColumn("{task.description}"), BarColumn(), "{task.fields[count]}")
            bar = Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal)
            self._progress = self.enter_context(bar)
            self._task = bar.add_task(what, count=count, total=total)
            self._started = True
        self._progress.update(
            self._task, description=what, completed=done, total=total, count=count
        )


@asynccontextmanager
async def showing_progress(engine: Engine) -> AsyncIterator[None]:
    """Show the progress of downloads, trials and catching up for as long as the block lasts."""

    async def draw(events: trio.abc.ReceiveChannel[Event], bar: ProgressLine) -> None:
        announced, paces = set(), defaultdict[type, TimeLeft](TimeLeft)
        async for event in events:
            match event:
                case FetchingModel(progress) if 0 < progress.done < progress.total:
                    done, total = progress.done // MEGABYTE, progress.total // MEGABYTE
                    model, stage = progress.model, progress.stage
                    if model not in announced and stage is not FetchStage.CHECKING:
                        announced.add(model)
                        print_hint(say(f"models.cli.announce.{stage}", model=model, size=total))
                    what = say(f"models.cli.progress.{stage}", model=model)
                    bar.update(what, done, total, f"{done}/{total} MB")
                case TryingModel(done, left):
                    if not done:
                        print_hint(say("models.cli.trial_begins", samples=left))
                    bar.update(say("models.cli.trying"), done, done + left, f"{done}/{done + left}")
                case CatchingUp(done, left) | Screening(done, left) | Indexing(done, left) if left:
                    doing = "indexing" if isinstance(event, Indexing) else "reading"
                    total = done + left
                    time_left = paces[type(event)].note(trio.current_time(), left)
                    count = ", ".join(filter(None, [f"{done}/{total}", time_left]))
                    bar.update(say(f"cli.progress.{doing}"), done, total, count)

    with engine.events() as events, ProgressLine() as bar, unwrapping_groups():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(draw, events, bar)
            yield
            nursery.cancel_scope.cancel()
