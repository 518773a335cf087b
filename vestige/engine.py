"""The one API, and the wiring of the actors behind it.

capture ─▶ foreground ─▶ dispatcher ─▶ three lens workers ─▶ resolver ─▶ detector
"""

from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, closing, suppress
from enum import Enum, auto
from functools import partial

import trio

from vestige.actors.archivist import archivist
from vestige.actors.capture import capture
from vestige.actors.channels import Bell, Broadcast, Request
from vestige.actors.detector import detector
from vestige.actors.dispatcher import dispatcher
from vestige.actors.exporter import exporter
from vestige.actors.foreground import foreground
from vestige.actors.indexer import indexer
from vestige.actors.lens_worker import lens_worker
from vestige.actors.parts import Parts
from vestige.actors.resolver import resolver
from vestige.actors.screener import screener
from vestige.actors.segmenter import segmenter
from vestige.actors.supervisor import supervise
from vestige.actors.watcher import watcher
from vestige.answers import answer
from vestige.api.call import Answer, Call
from vestige.api.events import Event, Stage
from vestige.core.errors import StoreTrouble, ungrouped
from vestige.core.jobs import Job, LensResults
from vestige.core.reading import Lens
from vestige.device.host import Host
from vestige.features.activity_upkeep import clean_old_titles
from vestige.models.compact_profile import CompactProfile
from vestige.models.profile import Profile
from vestige.models.profiles import Profiles
from vestige.models.shelf import Shelf
from vestige.store.database import open_store
from vestige.store.erasure import scrub
from vestige.store.owners import clear_up
from vestige.store.tapes import Tapes

CAPTURES_HELD = 16


class Duty(Enum):
    """How much of the store's waiting work an engine takes on. It always answers calls."""

    NONE = auto()
    CAPTURES = auto()
    EVERYTHING = auto()  # an import's backlog, its care and the search vectors too


class Engine:
    """The running engine. Interfaces `ask` it for things, and follow its `events`."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def ask(self, call: Call[Answer]) -> Answer:
        """Run a call from `vestige.api` and return its result, or raise a VestigeError."""
        with ungrouped():
            answered: Answer = await answer(call, self._parts)
        return answered

    def events(self) -> AbstractContextManager[trio.abc.ReceiveChannel[Event]]:
        """Follow the events of `vestige.api.events`, from now until the block ends."""
        return self._parts.events.follow()


@asynccontextmanager
async def open_engine(
    host: Host, duty: Duty = Duty.EVERYTHING, profile: Profile | None = None, *, watch: bool = False
) -> AsyncIterator[Engine]:
    """Open the store, start the actors and yield an Engine. Leaving at any point loses nothing.

    `profile` takes the place of the compact one. With `watch`, its events also tell of what other
    processes do to the diary.
    """
    shelf, tapes = Shelf(host.models), Tapes(host.home)
    profiles = Profiles(host.home, shelf, profile or CompactProfile(shelf))
    captures, inbox = trio.open_memory_channel[Request](CAPTURES_HELD)
    bells = {stage: Bell() for stage in Stage}
    async with open_store(host.home) as store:
        with closing(profiles), ungrouped():
            await clear_up(store, tapes)
            with suppress(StoreTrouble):  # it stays owed, and a full disk mustn't lock the user out
                await clean_old_titles(store)
                await scrub(store)
            parts = Parts(
                host, store, tapes, shelf, profiles, store.owner, Broadcast(), bells, captures
            )
            stages = {
                Stage.TRANSCRIBING: partial(foreground, parts, duty is Duty.EVERYTHING),
                Stage.READING: partial(_reading, parts, duty is Duty.EVERYTHING),
                Stage.DETECTING: partial(detector, parts),
                Stage.SEGMENTING: partial(segmenter, parts, duty is Duty.EVERYTHING),
            }
            if duty is Duty.EVERYTHING:
                stages[Stage.SCREENING] = partial(screener, parts)
                stages[Stage.INDEXING] = partial(indexer, parts)
                stages[Stage.EXPORTING] = partial(exporter, parts)
            async with trio.open_nursery() as nursery:
                nursery.start_soon(capture, inbox, parts)
                nursery.start_soon(parts.meter.keep_saving, store)
                if duty is Duty.EVERYTHING:
                    nursery.start_soon(archivist, parts)
                if watch:
                    nursery.start_soon(watcher, parts)
                for stage, actors in stages.items() if duty is not Duty.NONE else ():
                    nursery.start_soon(supervise, stage, actors, parts)
                yield Engine(parts)
                nursery.cancel_scope.cancel()


async def _reading(parts: Parts, with_backlog: bool) -> None:
    """Run the dispatcher, three lens workers and resolver, which restart together."""
    jobs = {lens: trio.open_memory_channel[Job](1) for lens in Lens}
    report, reports = trio.open_memory_channel[LensResults](len(Lens))
    resolve, resolved = trio.open_memory_channel[Job](1)
    async with trio.open_nursery() as nursery:
        lenses = [send for send, _ in jobs.values()]
        nursery.start_soon(dispatcher, lenses, resolved, parts, with_backlog)
        for lens, (_, inbox) in jobs.items():
            nursery.start_soon(lens_worker, lens, inbox, report, parts)
        nursery.start_soon(resolver, reports, resolve, parts)
