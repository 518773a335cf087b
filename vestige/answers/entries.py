"""Calls that look at entries, correct them or have them read again."""

from vestige.actors.dispatcher import known_patterns
from vestige.actors.exporting import renew
from vestige.actors.lens_worker import read_together
from vestige.actors.parts import Parts
from vestige.api.entries import (
    AcceptReeval,
    Confirm,
    Edit,
    GetEntry,
    History,
    Reevaluate,
    RejectReeval,
    RetryEntry,
)
from vestige.api.events import EntryChanged, LensFinished, PatternsChanged, Stage
from vestige.core.corrections import Reeval
from vestige.core.entries import Entry, Status, clean_text
from vestige.core.errors import Refused
from vestige.core.filters import parse_filter
from vestige.core.jobs import with_results
from vestige.core.reading import Lens
from vestige.store import entries, erasure, revisions


async def list_history(call: History, parts: Parts) -> list[Entry]:
    """Return a page of the entries that pass the call's filter, newest first."""
    only = parse_filter(call.label, call.tag, call.since, call.until, parts.host.zone)
    return await parts.store.read(entries.history, only, call.limit, call.offset)


async def get_entry(call: GetEntry, parts: Parts) -> Entry:
    """Return the entry with this id, or start of an id."""
    return await parts.store.read(entries.find, call.entry)


async def edit_entry(call: Edit, parts: Parts) -> Entry:
    """Apply an edit or correction, and clear removed words from the backups and export."""
    text = None if call.text is None else clean_text(call.text)
    edited = await parts.store.write(
        revisions.edit, call.entry, text, call.at, call.correction, parts.host.now()
    )
    announce(parts, edited)
    if text is not None:
        await erasure.scrub(parts.store)
        await renew(parts)
    return edited


async def confirm_entry(call: Confirm, parts: Parts) -> Entry:
    """Accept an entry's candidate verdicts as the user's own, and return it."""
    confirmed = await parts.store.write(revisions.confirm, call.entry, parts.host.now())
    return announce(parts, confirmed)


async def retry_entry(call: RetryEntry, parts: Parts) -> Entry:
    """Queue a failed entry to be read again, and return it."""
    return announce(parts, await parts.store.write(revisions.retry, call.entry))


async def reevaluate(call: Reevaluate, parts: Parts) -> Reeval:
    """Read an entry again outside the queue, and return the old and new readings unsaved."""
    entry = await parts.store.read(revisions.read_entry, call.entry)
    profile = parts.profiles.of(parts.profiles.named(call.profile))
    known = await known_patterns(parts, profile)

    def finished(lens: Lens) -> None:
        parts.events.publish(LensFinished(lens, (entry.id,)))

    results = await read_together(profile, entry.text, known, finished)
    again = with_results(entry, results)
    if again.status is Status.FAILED:
        raise Refused("errors.reeval_failed", error=again.last_error)
    return await parts.store.read(revisions.compare, again)


async def accept_reeval(call: AcceptReeval, parts: Parts) -> Entry:
    """Save a re-evaluation's reading in place of the entry's own."""
    accepted = await parts.store.write(revisions.accept, call.reeval, parts.host.now())
    return announce(parts, accepted)


async def reject_reeval(call: RejectReeval, parts: Parts) -> None:
    """Record that the user turned down a re-evaluation."""
    await parts.store.write(revisions.reject, call.reeval, parts.host.now())


def announce(parts: Parts, entry: Entry) -> Entry:
    """Publish that an entry changed, wake the stages that may have work from it, and return it."""
    parts.events.publish(EntryChanged(entry))
    parts.events.publish(PatternsChanged())
    parts.bells[Stage.READING].ring()
    parts.bells[Stage.INDEXING].ring()
    return entry
