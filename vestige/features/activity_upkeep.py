"""Bringing the stored activity up to date: cutting days into stretches, and learning the modes.

The segmenter does this in the background, and a handler when its call can't wait for that. The work
is done on a thread, a day at a time, and the store is held only to load and save.
"""

import time
from collections import deque
from collections.abc import Mapping

import trio
from msgspec.structs import replace

from vestige.actors.parts import Parts
from vestige.api.activity import ActivityChanged, Taken
from vestige.api.events import EntryChanged, PatternsChanged, Stage
from vestige.core.activity.inputs import BATCH_ROWS, BATCH_SECONDS, Inputs
from vestige.core.activity.rules import Rules
from vestige.core.activity.stretches import DAY
from vestige.store import activity, activity_days, matching, patterns
from vestige.store.activity_days import Stored
from vestige.store.database import Store


async def tidy(parts: Parts) -> None:
    """Delete expired raw events, and make the callouts that waited for deep focus to end.

    Both are due even while the setting is off.
    """
    now = parts.host.now()
    if await parts.store.read(activity_days.expired, now):
        await parts.store.write(activity_days.expire, now)
    for entry in await parts.store.write(matching.release, now):
        parts.events.publish(EntryChanged(entry))


async def settle(parts: Parts) -> None:
    """Cut again the days that other rules cut, and update the modes if that is due."""
    if not (state := await parts.store.read(activity.allowed)):
        return
    rules = Rules(await parts.store.read(activity.rules))
    if outdated := await parts.store.read(activity_days.outdated, rules.version):
        await take_in(parts, {number: {} for number in outdated})
    if outdated or state.unlearned or state.modes.is_due(parts.host.now().timestamp()):
        await learn(parts)


async def take_in(parts: Parts, new: Mapping[int, Inputs]) -> Taken:
    """Cut new events into their days, store those days, and report what was added.

    Each day is saved whole, so an import that is stopped can just be run again.
    """
    from vestige.core.activity.cutting import Cutter

    store, added, stretches, days = parts.store, 0, 0, 0
    state, rules = await store.read(activity.required), Rules(await store.read(activity.rules))
    await store.write(activity_days.note_rules, rules.version, rules.text)
    cutter, first_kept = Cutter(rules, state.modes), activity_days.first_kept(parts.host.now())

    def cut(old: Stored) -> tuple[Stored, int, int] | None:
        if not (update := cutter.update(old.day, old.decode_inputs(), new[old.day.number])):
            return None
        more = len(update.day.stretches) - len(old.day.stretches)
        return old.updated(update.day, update.inputs, first_kept), update.added, more

    waiting, batch, opened = deque(sorted(new)), list[tuple[Stored, int, int]](), time.monotonic()
    while waiting:
        began, old = trio.current_time(), await store.read(activity_days.load, waiting.popleft())
        batch += filter(None, [await trio.to_thread.run_sync(cut, old)])
        parts.meter.note(Stage.SEGMENTING, began, len(waiting))
        full = sum(stored.rows for stored, _, _ in batch) >= BATCH_ROWS
        if batch and (full or not waiting or time.monotonic() - opened >= BATCH_SECONDS):
            overtaken = await store.write(activity_days.save, [stored for stored, _, _ in batch])
            waiting += overtaken
            for stored, events, more in batch:
                if stored.day.number not in overtaken:
                    added, stretches, days = added + events, stretches + more, days + 1
            batch, opened = [], time.monotonic()
    return Taken(added, 0, max(stretches, 0), days)


async def learn(parts: Parts, *, asked: bool = False, anew: bool = False) -> None:
    """Update the modes from the last 60 days' segments, store them, and announce it.

    They are learned again daily, or when `asked`. Otherwise only their `last_seen` moves.
    """
    from vestige.core.activity import learning

    instant = parts.host.now().timestamp()
    while True:
        old = await parts.store.read(activity.required)
        known = await parts.store.read(activity_days.extent)
        end = known.end if known else 0
        start = min(end, instant) - learning.WINDOW_DAYS * DAY
        segments = await parts.store.read(activity.segments, old, start, end)
        modes = await trio.to_thread.run_sync(
            learning.keep_up, old.modes, segments, instant, asked, anew, abandon_on_cancel=True
        )
        new = replace(old, modes=modes, unlearned=False)
        if await parts.store.write(activity_days.swap, old, new):
            await parts.store.write(patterns.retitle_activity, parts.host.now())
            return announce(parts)


def announce(parts: Parts) -> None:
    """Publish that the activity, and so perhaps the patterns, have changed."""
    parts.events.publish(ActivityChanged())
    parts.events.publish(PatternsChanged())


def give_way() -> None:
    """Let a parsing thread be cancelled, and let other threads have the interpreter."""
    trio.from_thread.check_cancelled()
    time.sleep(0)


async def clean_old_titles(store: Store) -> None:
    """Take the secrets out of window titles that an earlier release stored, if still due."""
    if (state := await store.read(activity.consented)) and not state.titles_cleaned:
        await store.write(activity_days.clean_titles)
