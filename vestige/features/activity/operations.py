"""Bringing the stored activity up to date: cutting days into stretches, and learning the modes.

The segmenter does this in the background, and a handler when its call can't wait for that. The work
is done on a thread, a day at a time, and the store is held only to load and save.
"""

import time
from collections import deque
from collections.abc import Mapping

import trio
from msgspec.structs import replace

from vestige.api.events import EntryChanged, PatternsChanged, Stage
from vestige.features.activity.api import ActivityChanged, ActivityImportReport
from vestige.features.activity.rules.config import ActivityRules
from vestige.features.activity.rules.inputs import BATCH_ROWS, BATCH_SECONDS, RawEvents
from vestige.features.activity.rules.stretches import DAY
from vestige.features.activity.store import queries, updates
from vestige.features.activity.store.updates import StoredDay
from vestige.runtime.context import EngineContext
from vestige.store import matching, patterns
from vestige.store.database import Store


async def expire_and_release(context: EngineContext) -> None:
    """Delete expired raw events, and make the callouts that waited for deep focus to end.

    Both are due even while the setting is off.
    """
    now = context.host.now()
    if await context.store.read(updates.days_with_expired_events, now):
        await context.store.write(updates.delete_expired_events, now)
    for entry in await context.store.write(matching.release, now):
        context.events.publish(EntryChanged(entry))


async def recut_and_learn(context: EngineContext) -> None:
    """Cut again the days that other rules cut, and update the modes if that is due.

    It does nothing while activity is off. A day whose raw events have expired stays as it is.
    """
    if not (state := await context.store.read(queries.load_if_on)):
        return
    rules = ActivityRules(await context.store.read(queries.load_rules))
    if outdated := await context.store.read(updates.days_cut_by_other_rules, rules.version):
        await add_events(context, {number: {} for number in outdated})
    if outdated or state.unlearned or state.modes.is_due(context.host.now().timestamp()):
        await refresh_modes(context)


async def add_events(context: EngineContext, new: Mapping[int, RawEvents]) -> ActivityImportReport:
    """Cut new events into their days, store those days, and report what was added.

    Each day is saved whole, so an import that is stopped can just be run again.
    """
    from vestige.features.activity.rules.cutting import DayCutter

    store, added, stretches, days = context.store, 0, 0, 0
    state, rules = (
        await store.read(queries.load_or_refuse),
        ActivityRules(await store.read(queries.load_rules)),
    )
    await store.write(updates.record_rules, rules.version, rules.text)
    cutter, first_kept = (
        DayCutter(rules, state.modes),
        updates.first_day_with_events(context.host.now()),
    )

    def cut(old: StoredDay) -> tuple[StoredDay, int, int] | None:
        if not (update := cutter.update(old.day, old.decode_inputs(), new[old.day.number])):
            return None
        more = len(update.day.stretches) - len(old.day.stretches)
        return old.updated(update.day, update.inputs, first_kept), update.added, more

    waiting, batch, opened = (
        deque(sorted(new)),
        list[tuple[StoredDay, int, int]](),
        time.monotonic(),
    )
    while waiting:
        began, old = trio.current_time(), await store.read(updates.load_day, waiting.popleft())
        batch += filter(None, [await trio.to_thread.run_sync(cut, old)])
        context.timer.note(Stage.SEGMENTING, began, len(waiting))
        full = sum(stored.rows for stored, _, _ in batch) >= BATCH_ROWS
        if batch and (full or not waiting or time.monotonic() - opened >= BATCH_SECONDS):
            overtaken = await store.write(updates.save_days, [stored for stored, _, _ in batch])
            waiting += overtaken
            for stored, events, more in batch:
                if stored.day.number not in overtaken:
                    added, stretches, days = added + events, stretches + more, days + 1
            batch, opened = [], time.monotonic()
    return ActivityImportReport(added, 0, max(stretches, 0), days)


async def refresh_modes(context: EngineContext, *, asked: bool = False, anew: bool = False) -> None:
    """Update the modes from the last 60 days of activity, retitle their patterns, and announce it.

    They are learned again if that is due (see `update_modes`), `asked` or `anew`. Otherwise only
    their `last_seen` moves. Noise is left out.
    """
    from vestige.features.activity.rules import mode_learning

    instant = context.host.now().timestamp()
    while True:
        old = await context.store.read(queries.load_or_refuse)
        known = await context.store.read(updates.known_span)
        end = known.end if known else 0
        start = min(end, instant) - mode_learning.WINDOW_DAYS * DAY
        segments = await context.store.read(queries.segments_between, old, start, end)
        modes = await trio.to_thread.run_sync(
            mode_learning.update_modes,
            old.modes,
            segments,
            instant,
            asked,
            anew,
            abandon_on_cancel=True,
        )
        new = replace(old, modes=modes, unlearned=False)
        if await context.store.write(updates.replace_state, old, new):
            await context.store.write(patterns.retitle_activity, context.host.now())
            return announce_change(context)


def announce_change(context: EngineContext) -> None:
    """Publish that the activity, and so perhaps the patterns, have changed."""
    context.events.publish(ActivityChanged())
    context.events.publish(PatternsChanged())


def yield_to_others() -> None:
    """Let a parsing thread be cancelled, and let other threads have the interpreter."""
    trio.from_thread.check_cancelled()
    time.sleep(0)


async def clean_old_titles(store: Store) -> None:
    """Take the secrets out of window titles that an earlier release stored, if still due."""
    if (state := await store.read(queries.load_if_consented)) and not state.titles_cleaned:
        await store.write(updates.clean_titles)
