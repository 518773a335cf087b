"""Handlers for the calls that count entries, and for annotating and reviewing them."""

from collections.abc import Callable, Sequence
from functools import partial

import trio
from msgspec.structs import replace

from vestige.api.events import EntryChanged
from vestige.core.entries import Entry, Origin
from vestige.core.reading.readings import Label
from vestige.core.search import Filter, parse_filter
from vestige.core.settings import parse_choice
from vestige.features.counts.api import (
    Annotate,
    Count,
    GetContext,
    Review,
    Surroundings,
    UndoReview,
)
from vestige.features.counts.rules.annotations import Reviewed, parse_annotation
from vestige.features.counts.rules.census import (
    Census,
    CountKind,
    CountOptions,
    EntryToCount,
    EntryToDoubt,
)
from vestige.features.counts.rules.doubts import find_doubts
from vestige.features.counts.rules.pairs import count_activities, count_trouble
from vestige.features.counts.rules.phrases import count_phrases
from vestige.features.counts.rules.sequences import count_sequences, parse_order
from vestige.features.counts.store import annotations, queries
from vestige.features.learning.store import feedback
from vestige.handlers.entries import announce
from vestige.handlers.registry import Route
from vestige.runtime.context import EngineContext

_COUNTS: dict[CountKind, Callable[[Sequence[EntryToCount], CountOptions], Census]] = {
    CountKind.ACTIVITIES: count_activities,
    CountKind.TROUBLE: count_trouble,
    CountKind.PHRASES: count_phrases,
    CountKind.SEQUENCES: count_sequences,
}


async def count(call: Count, context: EngineContext) -> Census:
    """Make one count of the entries that pass the filters; with no end date, up to today.

    It is done on a thread, and in no transaction.
    """
    kind, among, store = parse_choice(CountKind, call.kind), call.among, context.store
    only = parse_filter(among.label, among.tag, among.since, among.until, context.host.now())
    only = replace(only, until=only.until or context.host.now().date())  # nothing counts early
    asked = _parse_options(call)
    if kind is CountKind.CORRECTIONS:
        diary = await queries.load_entries(store, Filter(), EntryToDoubt)
        chosen = await queries.load_entries(store, only, EntryToCount)
        rejected = await store.read(feedback.entries_with_rejected_reeval)
        counting = partial(find_doubts, diary, {entry.id for entry in chosen}, rejected)
    else:
        counting = partial(_COUNTS[kind], await queries.load_entries(store, only, EntryToCount))
    return await trio.to_thread.run_sync(counting, asked, abandon_on_cancel=True)


def _parse_options(call: Count) -> CountOptions:
    """Return a count's options, parsed and checked."""
    first, limit = call.among.offset, call.among.limit
    return CountOptions(
        slice(first, None if limit is None else first + limit),
        call.trend,
        call.weekly,
        max(call.min_support, 1),
        parse_order(call.labels),
        call.min_confidence,
        None if call.origin is None else parse_choice(Origin, call.origin),
        call.pending,
    )


async def get_context(call: GetContext, context: EngineContext) -> Surroundings:
    """Return an entry with its neighbours in time."""
    return Surroundings(
        *await context.store.read(
            queries.entry_with_neighbours, call.entry, call.before, call.after
        )
    )


async def annotate(call: Annotate, context: EngineContext) -> Entry:
    """Set or remove one of an entry's annotations, and return the entry."""
    annotation = parse_annotation(call.kind, call.label)
    entry = await context.store.write(
        annotations.annotate, call.entry, annotation, context.host.now()
    )
    context.events.publish(EntryChanged(entry))
    return entry


async def review(call: Review, context: EngineContext) -> Reviewed:
    """Confirm or change an entry's label, and return what an undo needs."""
    label = None if call.label is None else parse_choice(Label, call.label)
    entry, before = await context.store.write(
        annotations.review, call.entry, label, context.host.now()
    )
    announce(context, entry)
    return before


async def undo_review(call: UndoReview, context: EngineContext) -> Entry:
    """Put an entry back as it was before a review, and return it."""
    now = context.host.now()
    return announce(context, await context.store.write(annotations.undo_review, call.reviewed, now))


Route(Count).to(count)
Route(GetContext).to(get_context)
Route(Annotate).to(annotate)
Route(Review).to(review)
Route(UndoReview).to(undo_review)
