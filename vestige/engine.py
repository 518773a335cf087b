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
from vestige.actors.detector import detector
from vestige.actors.dispatcher import dispatcher
from vestige.actors.exporter import exporter
from vestige.actors.foreground import foreground
from vestige.actors.indexer import indexer
from vestige.actors.lens_worker import lens_worker
from vestige.actors.resolver import resolver
from vestige.actors.screener import screener
from vestige.actors.watcher import watcher
from vestige.api.call import Answer, Call
from vestige.api.events import Event, Stage
from vestige.core.errors import StoreTrouble, unwrapping_groups
from vestige.core.reading.jobs import Job, LensResults
from vestige.core.reading.readings import Lens
from vestige.device.host import Host
from vestige.features.activity import handlers as activity_handlers
from vestige.features.activity.actor import segmenter
from vestige.features.activity.operations import clean_old_titles
from vestige.features.counts import handlers as counts_handlers
from vestige.features.learning import handlers as learning_handlers
from vestige.handlers import handle
from vestige.models.compact.profile import CompactProfile
from vestige.models.files.cache import ModelCache
from vestige.models.profile import Profile
from vestige.models.profiles import Profiles
from vestige.runtime.channels import Bell, Broadcast, Request
from vestige.runtime.context import EngineContext
from vestige.runtime.supervisor import supervise
from vestige.store.audio.files import AudioFiles
from vestige.store.database import open_store
from vestige.store.erasure import scrub
from vestige.store.work.cleanup import clean_up_after_dead_owners

# Importing a feature's handlers routes its calls.
FEATURE_HANDLERS = activity_handlers, counts_handlers, learning_handlers
CAPTURES_HELD = 16


class Duty(Enum):
    """How much of the store's waiting work an engine takes on. It always answers calls."""

    NONE = auto()
    CAPTURES = auto()
    EVERYTHING = auto()  # an import's backlog, its care and the search vectors too


class Engine:
    """The running engine. Interfaces `ask` it for things, and follow its `events`."""

    def __init__(self, context: EngineContext) -> None:
        self._context = context

    async def ask(self, call: Call[Answer]) -> Answer:
        """Run a call from `vestige.api` and return its result, or raise a VestigeError."""
        with unwrapping_groups():
            answered: Answer = await handle(call, self._context)
        return answered

    def events(self) -> AbstractContextManager[trio.abc.ReceiveChannel[Event]]:
        """Follow the events of `vestige.api.events`, from now until the block ends."""
        return self._context.events.follow()


@asynccontextmanager
async def open_engine(
    host: Host, duty: Duty = Duty.EVERYTHING, profile: Profile | None = None, *, watch: bool = False
) -> AsyncIterator[Engine]:
    """Open the store, start the actors and yield an Engine. Leaving at any point loses nothing.

    It first cleans up after processes that died. `duty` says how much waiting work it takes on, and
    `profile` takes the place of the compact one. With `watch`, its events also tell of what other
    processes do to the diary.
    """
    model_cache, audio_files = ModelCache(host.models), AudioFiles(host.home)
    profiles = Profiles(host.home, model_cache, profile or CompactProfile(model_cache))
    captures, inbox = trio.open_memory_channel[Request](CAPTURES_HELD)
    bells = {stage: Bell() for stage in Stage}
    async with open_store(host.home) as store:
        with closing(profiles), unwrapping_groups():
            await clean_up_after_dead_owners(store, audio_files)
            with suppress(StoreTrouble):  # it stays owed, and a full disk mustn't lock the user out
                await clean_old_titles(store)
                await scrub(store)
            context = EngineContext(
                host,
                store,
                audio_files,
                model_cache,
                profiles,
                store.owner,
                Broadcast(),
                bells,
                captures,
            )
            stages = {
                Stage.TRANSCRIBING: partial(foreground, context, duty is Duty.EVERYTHING),
                Stage.READING: partial(_reading, context, duty is Duty.EVERYTHING),
                Stage.DETECTING: partial(detector, context),
                Stage.SEGMENTING: partial(segmenter, context, duty is Duty.EVERYTHING),
            }
            if duty is Duty.EVERYTHING:
                stages[Stage.SCREENING] = partial(screener, context)
                stages[Stage.INDEXING] = partial(indexer, context)
                stages[Stage.EXPORTING] = partial(exporter, context)
            async with trio.open_nursery() as nursery:
                nursery.start_soon(capture, inbox, context)
                nursery.start_soon(context.timer.save_periodically, store)
                if duty is Duty.EVERYTHING:
                    nursery.start_soon(archivist, context)
                if watch:
                    nursery.start_soon(watcher, context)
                for stage, actors in stages.items() if duty is not Duty.NONE else ():
                    nursery.start_soon(supervise, stage, actors, context)
                yield Engine(context)
                nursery.cancel_scope.cancel()


async def _reading(context: EngineContext, with_backlog: bool) -> None:
    """Run the dispatcher, three lens workers and resolver, which restart together."""
    jobs = {lens: trio.open_memory_channel[Job](1) for lens in Lens}
    report, reports = trio.open_memory_channel[LensResults](len(Lens))
    resolve, resolved = trio.open_memory_channel[Job](1)
    async with trio.open_nursery() as nursery:
        lenses = [send for send, _ in jobs.values()]
        nursery.start_soon(dispatcher, lenses, resolved, context, with_backlog)
        for lens, (_, inbox) in jobs.items():
            nursery.start_soon(lens_worker, lens, inbox, report, context)
        nursery.start_soon(resolver, reports, resolve, context)
