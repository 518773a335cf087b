"""How long a service lives: while it has work the phone stays awake, and without any it ends."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import trio
from msgspec import Struct

from vestige.api.call import Answer, Call
from vestige.api.captures import RecordTake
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
from vestige.core.entries import QueueStatus
from vestige.core.errors import VestigeError
from vestige.engine import Engine
from vestige.runtime.channels import Bell

LINGER_SECONDS = 120  # after the app was last in use, so that a quick return finds the models warm
INDEXING_SECONDS = 60  # an indexer that has told of nothing for this long isn't at work
MIN_POLL_SECONDS, MAX_POLL_SECONDS = 0.2, 1

_PROGRESS = {
    RecordingEnded: Stage.TRANSCRIBING,
    LensFinished: Stage.READING,
    Screened: Stage.SCREENING,
    Indexed: Stage.INDEXING,
}


class PendingWork(Struct, frozen=True):
    """What the service has in hand. It is false when there is nothing."""

    recording: bool = False
    unread: int = 0
    other: bool = False

    def __bool__(self) -> bool:
        return bool(self.recording or self.unread or self.other)


class ServiceLifetime:
    """Decides when the service may end.

    It stands between the apps and the engine, and so knows of every call that is under way.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._under_way = Counter[type]()
        self._stalled: set[Stage] = set()
        self._calls_changed = Bell()
        self._connections = 0
        self._last_news = trio.current_time()
        self.linger()

    async def ask(self, call: Call[Answer]) -> Answer:
        """Pass a call to the engine, counting it as work until it returns."""
        self._under_way[type(call)] += 1
        self._calls_changed.ring()
        try:
            return await self._engine.ask(call)
        finally:
            self._under_way[type(call)] -= 1
            self._calls_changed.ring()

    def events(self) -> AbstractContextManager[trio.abc.ReceiveChannel[Event]]:
        """Follow the engine's events until the block ends."""
        return self._engine.events()

    def linger(self) -> None:
        """Keep the service alive for LINGER_SECONDS from now."""
        self._wanted_until = trio.current_time() + LINGER_SECONDS

    @contextmanager
    def visit(self) -> Iterator[None]:
        """Count an app as connected during the block. Once the last has gone, stop lingering."""
        self._connections += 1
        self.linger()
        try:
            yield
        finally:
            self._connections -= 1
            if not self._connections:
                self._wanted_until = trio.current_time() + MAX_POLL_SECONDS

    async def keep(self, show: Callable[[PendingWork], None]) -> None:
        """Keep reporting the work in hand to `show`, and return once the service may end.

        That is when there is no work, no app has lately been in use, and the kept export is
        renewed.
        """
        with self.events() as events:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._follow, events)
                while not await self._is_over(show):
                    await trio.sleep(MIN_POLL_SECONDS)
                    with trio.move_on_after(MAX_POLL_SECONDS - MIN_POLL_SECONDS):
                        await self._calls_changed.wait()
                nursery.cancel_scope.cancel()

    async def _is_over(self, show: Callable[[PendingWork], None]) -> bool:
        """Return whether the service may end now, renewing the kept export first if so."""
        show(work := await self._work())
        if work or trio.current_time() < self._wanted_until:
            return False
        show(PendingWork(other=True))
        with suppress(VestigeError):  # the exporter waits for a lull, which is now
            await self._engine.ask(RenewKeptExport())
        return trio.current_time() >= self._wanted_until

    async def _work(self) -> PendingWork:
        """Return the work in hand.

        What waits for a stage that has stalled isn't work: it could drain the battery.
        """
        queue = QueueStatus(0, 0, 0, ())
        with suppress(VestigeError):
            queue = await self._engine.ask(GetQueue())
        lately = trio.current_time() - self._last_news < INDEXING_SECONDS
        left = {
            Stage.TRANSCRIBING: sum(recording.pending for recording in queue.recordings),
            Stage.READING: queue.waiting,
            Stage.SCREENING: queue.unscreened if lately and not queue.waiting else 0,
            Stage.INDEXING: queue.unindexed if lately and not queue.waiting else 0,
        } | dict.fromkeys(self._stalled, 0)
        return PendingWork(
            recording=bool(self._under_way[RecordTake]),
            unread=left[Stage.TRANSCRIBING] + left[Stage.READING],
            other=bool(left[Stage.SCREENING] or left[Stage.INDEXING] or self._under_way.total()),
        )

    async def _follow(self, events: trio.abc.ReceiveChannel[Event]) -> None:
        """Track from the events which stages are stalled, and when anything last happened."""
        async for event in events:
            self._last_news = trio.current_time()
            if isinstance(event, Stalled):
                self._stalled.add(event.stage)
            elif stage := _PROGRESS.get(type(event)):
                self._stalled.discard(stage)
