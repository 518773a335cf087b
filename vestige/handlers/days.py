"""Calls that list days, compare them, mark a date and choose the medicine."""

import datetime as dt

import trio
from aiosqlite import Connection

from vestige.api.days import (
    AddMark,
    ChooseMedicine,
    Compare,
    DayComparison,
    DayList,
    GetMedicines,
    ListDays,
    ListMarks,
    RemoveMark,
)
from vestige.api.events import PatternsChanged
from vestige.core.days.day import merge_days
from vestige.core.days.factors import parse_episode_label, parse_factor, tag_of
from vestige.core.days.marks import MarkedDate, checked_medicine, checked_name
from vestige.core.days.medicine import Medicines, dose_changes, find_medicines
from vestige.core.errors import Refused
from vestige.core.parsing.typed import typed_date
from vestige.core.patterns.across_days.calendar import Calendar
from vestige.core.patterns.across_days.evidence import evidence_days
from vestige.core.patterns.across_days.questions import answer
from vestige.core.patterns.identity import PatternKey
from vestige.core.patterns.window import EntryWindow, window_start
from vestige.core.search import parse_filter
from vestige.operations.exporting import update_kept_export
from vestige.runtime.context import EngineContext
from vestige.store import days, erasure, patterns


async def list_days(call: ListDays, context: EngineContext) -> DayList:
    """Return a period's days, with its marks and changes of dose."""
    since, until = _period(call.since, call.until, context)
    traces = await context.store.read(days.telling_of, since, until, context.host.now().date())
    choices = await context.store.read(days.load_choices)
    medicine = find_medicines(traces, choices.medicine).main
    merged = await trio.to_thread.run_sync(merge_days, traces, medicine)
    first = since or dt.date.min
    return DayList(
        [day for day in merged if first <= day.date <= until],
        medicine,
        [mark for mark in choices.marks if first <= mark.date <= until],
        [change for change in dose_changes(merged) if first <= change.date <= until],
        await context.store.read(days.first_day),
    )


async def compare(call: Compare, context: EngineContext) -> DayComparison:
    """Compare how often a label comes on days with and without a factor, or either side of a date.

    Refused unless the call has exactly one of the two. Nothing is written.
    """
    label, today = parse_episode_label(call.label), context.host.now().date()
    if call.factor is not None and call.around is None:
        key = PatternKey(label, factor=parse_factor(call.factor), lag=int(call.next_day))
    elif call.around is not None and call.factor is None and not call.next_day:
        key = PatternKey(label, since=typed_date(call.around, today))
    else:
        raise Refused("days.errors.factor_or_date")
    since, until = _period(call.since, call.until, context)
    traces = await context.store.read(days.telling_of, since, until, today)
    choices = await context.store.read(days.load_choices)

    def work() -> DayComparison:
        window = EntryWindow(traces, sought=filter(None, [tag_of(key.factor)]))
        calendar = Calendar(traces, window, choices, since or dt.date.min, until)
        split, standing, verdict = answer(calendar, label, key)
        told = {e for day in split.days for e in (*day.label_entries, *day.factor_entries)}
        shown = split.days
        if call.latest_days is not None:
            latest = [day for day in reversed(shown) if call.uneventful or day.is_eventful]
            shown = latest[: call.latest_days][::-1]
        return DayComparison(
            key,
            split.text,
            standing,
            verdict,
            split.inside,
            split.outside,
            split.sides,
            [entry.id for entry in window.marks if entry.id in told],
            evidence_days(key, shown, calendar),
        )

    return await trio.to_thread.run_sync(work)


async def list_marks(call: ListMarks, context: EngineContext) -> list[MarkedDate]:
    """Return the marked dates, oldest first."""
    return list((await context.store.read(days.load_choices)).marks)


async def add_mark(call: AddMark, context: EngineContext) -> MarkedDate:
    """Save a mark, and return it."""
    mark = MarkedDate(typed_date(call.date, context.host.now().date()), checked_name(call.name))
    await context.store.write(days.add_choices, [mark], None)
    context.events.publish(PatternsChanged())
    return mark


async def remove_mark(call: RemoveMark, context: EngineContext) -> None:
    """Remove marks from the store, its backups and the kept export."""
    date = typed_date(call.date, context.host.now().date())
    name = None if call.name is None else checked_name(call.name)

    async def remove(db: Connection) -> None:
        if not await days.remove_marks(db, date, name):
            raise Refused("days.errors.no_mark", date=date)
        await erasure.forget_day_choice(db, context.host.now())

    await context.store.write(remove)
    await _finish_removal(context)


async def get_medicines(call: GetMedicines, context: EngineContext) -> Medicines:
    """Return the medicines that the window names, and the user's choice."""
    today = context.host.now().date()
    traces = await context.store.read(patterns.traces, window_start(today), today)
    return find_medicines(traces, (await context.store.read(days.load_choices)).medicine)


async def choose_medicine(call: ChooseMedicine, context: EngineContext) -> Medicines:
    """Set the medicine that findings are about, or with None clear it, and return the medicines.

    The earlier choice is also taken out of the patterns, the backups and the kept export.
    """
    name = None if call.name is None else checked_medicine(call.name)

    async def choose(db: Connection) -> None:
        had_one = await days.remove_medicine(db)
        await days.add_choices(db, [], name)
        if had_one:
            await erasure.forget_day_choice(db, context.host.now())

    await context.store.write(choose)
    await _finish_removal(context)
    return await get_medicines(GetMedicines(), context)


async def _finish_removal(context: EngineContext) -> None:
    """Announce that the patterns changed, and clear removed words from the backups and export."""
    context.events.publish(PatternsChanged())
    await erasure.scrub(context.store)
    await update_kept_export(context)


def _period(
    since: str | None, until: str | None, context: EngineContext
) -> tuple[dt.date | None, dt.date]:
    """Parse a period's two ends. It stops at today, since nothing counts early."""
    only = parse_filter(None, None, since, until, context.host.now())
    today = context.host.now().date()
    return only.since, min(only.until or today, today)
