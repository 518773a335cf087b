"""The call that brings entries in from a file."""

from itertools import islice
from pathlib import Path

import trio

from vestige.actors.parts import Parts
from vestige.answers.registry import answer
from vestige.api.events import PatternsChanged, Stage
from vestige.api.exchange import Import
from vestige.core.entries import Status
from vestige.core.errors import Refused
from vestige.core.imports import Imported, ImportReport, Skipped
from vestige.exchange import jsonl
from vestige.store import imports, matching, settings

CHUNK = 500  # a transaction short enough for a capture to slip in between two


@answer.register
async def _import(call: Import, parts: Parts) -> ImportReport:
    persona = (await parts.store.read(settings.load)).persona
    records = jsonl.read(Path(call.path), parts.host.zone, persona)
    found = added = unread = 0
    skipped: list[Skipped] = []
    while chunk := await trio.to_thread.run_sync(list, islice(records, CHUNK)):
        usable = [record for record in chunk if isinstance(record, Imported)]
        skipped += [record for record in chunk if isinstance(record, Skipped)]
        new = await parts.store.write(imports.add, usable)
        found += len(usable)
        added += len(new)
        unread += sum(entry.status is Status.WAITING for entry in new)
    if skipped and not found:
        first = skipped[0]
        raise Refused(
            "errors.jsonl.nothing_usable", path=call.path, where=first.where, why=first.why
        )
    await parts.store.write(matching.match, parts.host.now())
    parts.events.publish(PatternsChanged())
    parts.bells[Stage.READING].ring()
    return ImportReport(added, found - added, tuple(skipped), unread)
