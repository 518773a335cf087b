"""Calls that delete an entry, or everything."""

from contextlib import nullcontext, suppress

from vestige.actors.exporting import deleting_kept_export, renew
from vestige.actors.parts import Parts
from vestige.answers.entries import announce
from vestige.api.erasure import Delete, Erase, IsScrubDue, Undelete
from vestige.api.events import EntriesDeleted, PatternsChanged
from vestige.api.exchange import KeptExportChanged
from vestige.core.entries import Deleted, Entry
from vestige.core.errors import StoreTrouble
from vestige.store import erasure
from vestige.store.owners import clear_up


async def delete_entry(call: Delete, parts: Parts) -> Deleted:
    """Delete an entry from the store, its backups and the automatic export."""
    deleted = await parts.store.write(erasure.delete, call.entry, parts.host.now())
    await leave_no_trace(parts, EntriesDeleted((deleted.entry.id,)))
    return deleted


async def undelete_entry(call: Undelete, parts: Parts) -> Entry:
    """Put back a deleted entry, and renew the automatic export."""
    entry = announce(
        parts, await parts.store.write(erasure.undelete, call.deleted, parts.host.now())
    )
    await renew(parts)
    return entry


async def erase_everything(call: Erase, parts: Parts) -> int:
    """Empty the diary, and return how many entries it had."""
    await parts.meter.save(parts.store)  # or what it holds would outlive the erasing
    if not call.delete_export:
        await renew(parts)
    async with deleting_kept_export(parts) if call.delete_export else nullcontext():
        count = await parts.store.write(erasure.erase)
    parts.events.publish(KeptExportChanged(None))
    await leave_no_trace(parts, EntriesDeleted(None))
    return count


async def is_scrub_due(call: IsScrubDue, parts: Parts) -> bool:
    """Return whether deleted words may still be in the data folder."""
    return await parts.store.read(erasure.scrub_owed) is not None


async def leave_no_trace(parts: Parts, news: EntriesDeleted) -> None:
    """Announce a deletion, then clear its words from audio, backups and the automatic export.

    The deletion is committed already, so a full disk here mustn't pass for its failure.
    """
    parts.events.publish(news)
    parts.events.publish(PatternsChanged())
    with suppress(StoreTrouble):
        await clear_up(parts.store, parts.tapes)
    await erasure.scrub(parts.store)
    await renew(parts)
