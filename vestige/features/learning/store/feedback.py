"""Recording feedback in the ledger: what the user does as they do it, and the rest later."""

import datetime as dt

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.entries import Entry
from vestige.core.ledger import Feedback, LedgerLine, RecordKind
from vestige.core.reading.corrections import Correction, Reeval
from vestige.features.learning.rules import feedback
from vestige.features.learning.rules.chain import new_line
from vestige.features.learning.rules.evidence import EntryFeedback
from vestige.features.learning.store import ledger
from vestige.store import entries
from vestige.store.sql import IN_LIST, pack, rows, scalar

AT_A_TIME = 2000  # entries to a transaction, so that a capture can slip between
STUDIED = 1000  # of the latest observations
MENTIONS_FOR = dt.timedelta(days=90)


async def record_correction(
    db: Connection, old: Entry, new: Entry, correction: Correction, now: dt.datetime
) -> None:
    """Record in the ledger what a correction changed, unless it was empty."""
    if correction != Correction():
        name, relabelled = await _portable_id(db, old.id), correction.label is not None
        texts = f"{old.text}\n{new.text}"
        seen = feedback.correction_feedback(name, texts, old.reading, new.reading, relabelled)
        await ledger.add_record(db, RecordKind.CORRECTION, now, seen)


async def record_annotation(
    db: Connection, entry: Entry, kind: str, label: str | None, now: dt.datetime
) -> None:
    """Record in the ledger that an entry was annotated."""
    seen = feedback.annotation_feedback(await _portable_id(db, entry.id), kind, label)
    await ledger.add_record(db, RecordKind.ANNOTATION, now, seen)


async def record_reeval(db: Connection, reeval: Reeval, accepted: bool, now: dt.datetime) -> None:
    """Record that a re-eval was accepted or rejected, with the chosen label if the labels differed.

    Nothing is recorded if the two readings were the same.
    """
    if reeval.diff:
        label = (reeval.new if accepted else reeval.old).label.value
        seen = Feedback(
            await _portable_id(db, reeval.entry), label if "label" in reeval.diff else None
        )
        await ledger.add_record(
            db, RecordKind.REEVAL_ACCEPTED if accepted else RecordKind.REEVAL_REJECTED, now, seen
        )


async def entries_with_rejected_reeval(db: Connection) -> set[str]:
    """Return the ids of the entries whose latest re-eval was rejected."""
    query = f"""SELECT entry, kind FROM ledger JOIN ledger_words USING (id)
                WHERE kind {IN_LIST} ORDER BY seq"""
    latest = dict(
        await rows(db, query, pack([RecordKind.REEVAL_ACCEPTED, RecordKind.REEVAL_REJECTED]))
    )
    return {entry for entry, kind in latest.items() if kind == RecordKind.REEVAL_REJECTED}


async def scan_new_entries(db: Connection, now: dt.datetime) -> bool:
    """Record feedback from the next batch of unscanned entries. Return False if there were none.

    They may say who someone is, or hold corrections from before there was a ledger.
    """
    cursor = await scalar(db, "SELECT arrival FROM extracted") or 0
    query = "SELECT max(seq) FROM (SELECT seq FROM arrivals WHERE seq > ? ORDER BY seq LIMIT ?)"
    if (last := await scalar(db, query, cursor, AT_A_TIME)) is None:
        return False
    since = now.date() - MENTIONS_FOR
    clauses = """WHERE id IN (SELECT entry FROM arrivals WHERE seq > ? AND seq <= ?)
                 AND (day >= ? OR (instr(body, '"user"') AND NOT instr(body, '"lenses":{}')))"""
    new: list[LedgerLine] = []
    for entry in await entries.select(db, clauses, cursor, last, since.isoformat()):
        if entry.moment.date >= since and any(feedback.introductions(entry.text)):
            new += await _line_if_new(db, entry, RecordKind.MENTION, Feedback(""), now)
        if seen := feedback.infer_correction("", entry):
            new += await _line_if_new(db, entry, RecordKind.CORRECTION, seen, now)
    await ledger.append(db, new)
    await db.execute("INSERT OR REPLACE INTO extracted VALUES (1, ?)", [last])
    return True


async def load_feedback(db: Connection, limit: int = STUDIED) -> list[EntryFeedback]:
    """Return the latest feedback whose entries are still here, with them, oldest first."""
    query = """SELECT id, entry FROM ledger JOIN ledger_words USING (id)
               WHERE entry NOTNULL ORDER BY seq DESC LIMIT ?"""
    about = dict(await rows(db, query, limit))
    here = {entry.id: entry for entry in await entries.by_ids(db, [*set(about.values())])}
    return [
        EntryFeedback(line.record.kind, line.said, here[about[line.record.id]])
        for line in (await ledger.load_lines(db, f"id {IN_LIST}", pack([*about]))).values()
        if isinstance(line.said, Feedback) and about[line.record.id] in here
    ]


async def _line_if_new(
    db: Connection, entry: Entry, kind: RecordKind, seen: Feedback, now: dt.datetime
) -> list[LedgerLine]:
    """Return a list of one new line, or none if the entry has a line of this kind already."""
    query = "SELECT 1 FROM ledger_words CROSS JOIN ledger USING (id) WHERE entry = ? AND kind = ?"
    if await scalar(db, query, entry.id, kind):
        return []
    return [new_line(kind, now, replace(seen, entry=await _portable_id(db, entry.id)))]


async def _portable_id(db: Connection, entry: str) -> str:
    """Return the name that an entry has in every store: its source, or else its id."""
    query = "SELECT coalesce(source, id) FROM entries WHERE id = ?"
    return str(await scalar(db, query, entry))
