"""Calls that delete an entry, or everything."""

from vestige.actors.exporter import renew
from vestige.actors.parts import Parts
from vestige.answers.entries import announce
from vestige.answers.registry import answer
from vestige.api.erasure import Delete, Erase, Undelete
from vestige.api.events import EntriesDeleted, PatternsChanged
from vestige.core.entries import Deleted, Entry
from vestige.store import erasure
from vestige.store.owners import clear_up


@answer.register
async def _delete(call: Delete, parts: Parts) -> Deleted:
    deleted = await parts.store.write(erasure.delete, call.entry, parts.host.now())
    await leave_no_trace(parts, EntriesDeleted((deleted.entry.id,)))
    return deleted


@answer.register
async def _undelete(call: Undelete, parts: Parts) -> Entry:
    entry = announce(
        parts, await parts.store.write(erasure.undelete, call.deleted, parts.host.now())
    )
    await renew(parts)
    return entry


@answer.register
async def _erase(call: Erase, parts: Parts) -> int:
    await parts.meter.save(parts.store)  # or what it holds would outlive the erasing
    count = await parts.store.write(erasure.erase)
    await leave_no_trace(parts, EntriesDeleted(None))
    return count


async def leave_no_trace(parts: Parts, news: EntriesDeleted) -> None:
    parts.events.publish(news)
    parts.events.publish(PatternsChanged())
    await clear_up(parts.store, parts.tapes)
    await erasure.scrub(parts.store)
    await renew(parts)
