"""Handlers for the calls that count entries, and for annotating and reviewing them."""

from collections.abc import Callable, Sequence
from functools import partial

import trio
from msgspec.structs import replace

from vestige.actors.parts import Parts
from vestige.answers.entries import announce
from vestige.answers.registry import answer
from vestige.api.counts import Annotate, Count, GetContext, Review, Surroundings, UndoReview
from vestige.api.events import EntryChanged
from vestige.core.counts.annotations import Reviewed, parse_annotation
from vestige.core.counts.census import Asked, Census, Examined, Kind, Seen
from vestige.core.counts.doubts import doubts
from vestige.core.counts.pairs import activities, trouble
from vestige.core.counts.phrases import phrases
from vestige.core.counts.sequences import parse_order, sequences
from vestige.core.entries import Entry, Origin
from vestige.core.filters import Filter, parse_filter
from vestige.core.reading import Label
from vestige.core.settings import parse_choice
from vestige.store import annotations, counts
from vestige.store.learning import observations

_COUNTS: dict[Kind, Callable[[Sequence[Seen], Asked], Census]] = {
    Kind.ACTIVITIES: activities,
    Kind.TROUBLE: trouble,
    Kind.PHRASES: phrases,
    Kind.SEQUENCES: sequences,
}


@answer.register
async def _count(call: Count, parts: Parts) -> Census:
    """Make one count of the entries. It is done on a thread, and in no transaction."""
    kind, among, store = parse_choice(Kind, call.kind), call.among, parts.store
    only = parse_filter(among.label, among.tag, among.since, among.until, parts.host.zone)
    only = replace(only, until=only.until or parts.host.now().date())  # nothing counts early
    asked = _parse_options(call)
    if kind is Kind.CORRECTIONS:
        diary = await counts.seen(store, Filter(), Examined)
        chosen = await counts.seen(store, only, Seen)
        rejected = await store.read(observations.rejected)
        counting = partial(doubts, diary, {entry.id for entry in chosen}, rejected)
    else:
        counting = partial(_COUNTS[kind], await counts.seen(store, only, Seen))
    return await trio.to_thread.run_sync(counting, asked, abandon_on_cancel=True)


def _parse_options(call: Count) -> Asked:
    """Return a count's options, parsed and checked."""
    first, limit = call.among.offset, call.among.limit
    return Asked(
        slice(first, None if limit is None else first + limit),
        call.trend,
        call.weekly,
        max(call.min_support, 1),
        parse_order(call.labels),
        call.min_confidence,
        None if call.origin is None else parse_choice(Origin, call.origin),
        call.pending,
    )


@answer.register
async def _context(call: GetContext, parts: Parts) -> Surroundings:
    """Return an entry with its neighbours in time."""
    return Surroundings(*await parts.store.read(counts.around, call.entry, call.before, call.after))


@answer.register
async def _annotate(call: Annotate, parts: Parts) -> Entry:
    """Set or remove one of an entry's annotations, and return the entry."""
    annotation = parse_annotation(call.kind, call.label)
    entry = await parts.store.write(annotations.annotate, call.entry, annotation, parts.host.now())
    parts.events.publish(EntryChanged(entry))
    return entry


@answer.register
async def _review(call: Review, parts: Parts) -> Reviewed:
    """Confirm or change an entry's label, and return what an undo needs."""
    label = None if call.label is None else parse_choice(Label, call.label)
    entry, before = await parts.store.write(annotations.review, call.entry, label, parts.host.now())
    announce(parts, entry)
    return before


@answer.register
async def _undo_review(call: UndoReview, parts: Parts) -> Entry:
    """Put an entry back as it was before a review, and return it."""
    now = parts.host.now()
    return announce(parts, await parts.store.write(annotations.undo_review, call.reviewed, now))
