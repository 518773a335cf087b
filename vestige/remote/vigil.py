"""What a service has to do: while it has work the phone stays awake, and without any it ends."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import trio
from msgspec import Struct

from vestige.actors.channels import Bell
from vestige.api.call import Answer, Call
from vestige.api.captures import Record
from vestige.api.events import (
    Event,
    Indexed,
    LensFinished,
    RecordingEnded,
    Screened,
    Stage,
    Stalled,
)
from vestige.api.exchange import RenewKeptExport
from vestige.api.waiting import GetQueue
from vestige.core.entries import Queue
from vestige.core.errors import VestigeError
from vestige.engine import Engine

LINGER_SECONDS = (
    120  # after the app was last in sight, so that a quick return finds the models warm
)
INDEXING_SECONDS = 60  # an indexer that has told of nothing for this long isn't at work
SOONEST_LOOK, LATEST_LOOK = 0.2, 1

_PROGRESS = {
    RecordingEnded: Stage.TRANSCRIBING,
    LensFinished: Stage.READING,
    Screened: Stage.SCREENING,
    Indexed: Stage.INDEXING,
}


class Work(Struct, frozen=True):
    recording: bool = False
    unread: int = 0
    other: bool = False

    def __bool__(self) -> bool:
        return bool(self.recording or self.unread or self.other)


class Vigil:
    """Stands between the apps and the engine, and so knows of every call that is under way."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._under_way = Counter[type]()
        self._stalled: set[Stage] = set()
        self._stirred = Bell()
        self._visitors = 0
        self._last_news = trio.current_time()
        self.linger()

    async def ask(self, call: Call[Answer]) -> Answer:
        self._under_way[type(call)] += 1
        self._stirred.ring()
        try:
            return await self._engine.ask(call)
        finally:
            self._under_way[type(call)] -= 1
            self._stirred.ring()

    def events(self) -> AbstractContextManager[trio.abc.ReceiveChannel[Event]]:
        return self._engine.events()

    def linger(self) -> None:
        self._wanted_until = trio.current_time() + LINGER_SECONDS

    @contextmanager
    def visit(self) -> Iterator[None]:
        """An app that is out of sight keeps its connection. One that hangs up isn't waited for."""
        self._visitors += 1
        self.linger()
        try:
            yield
        finally:
            self._visitors -= 1
            if not self._visitors:
                self._wanted_until = trio.current_time() + LATEST_LOOK

    async def keep(self, show: Callable[[Work], None]) -> None:
        """Show what there is to do, again and again, until there is nothing and nobody waits."""
        with self.events() as events:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._follow, events)
                while not await self._is_over(show):
                    await trio.sleep(SOONEST_LOOK)
                    with trio.move_on_after(LATEST_LOOK - SOONEST_LOOK):
                        await self._stirred.wait()
                nursery.cancel_scope.cancel()

    async def _is_over(self, show: Callable[[Work], None]) -> bool:
        show(work := await self._work())
        if work or trio.current_time() < self._wanted_until:
            return False
        show(Work(other=True))
        with suppress(VestigeError):  # the exporter waits for a lull, which is now
            await self._engine.ask(RenewKeptExport())
        return trio.current_time() >= self._wanted_until

    async def _work(self) -> Work:
        """What waits for a stage that has stalled isn't work: it could drain the battery."""
        queue = Queue(0, 0, 0, ())
        with suppress(VestigeError):
            queue = await self._engine.ask(GetQueue())
        lately = trio.current_time() - self._last_news < INDEXING_SECONDS
        left = {
            Stage.TRANSCRIBING: sum(recording.pending for recording in queue.recordings),
            Stage.READING: queue.waiting,
            Stage.SCREENING: queue.unscreened if lately and not queue.waiting else 0,
            Stage.INDEXING: queue.unindexed if lately and not queue.waiting else 0,
        } | dict.fromkeys(self._stalled, 0)
        return Work(
            recording=bool(self._under_way[Record]),
            unread=left[Stage.TRANSCRIBING] + left[Stage.READING],
            other=bool(left[Stage.SCREENING] or left[Stage.INDEXING] or self._under_way.total()),
        )

    async def _follow(self, events: trio.abc.ReceiveChannel[Event]) -> None:
        async for event in events:
            self._last_news = trio.current_time()
            if isinstance(event, Stalled):
                self._stalled.add(event.stage)
            elif stage := _PROGRESS.get(type(event)):
                self._stalled.discard(stage)
