"""Adding to the ledger, reading it back, and checking it."""

import datetime as dt
from collections.abc import Collection, Sequence

import msgspec
from aiosqlite import Connection

from vestige.core.errors import Refused
from vestige.core.ledger import (
    Feedback,
    LedgerFlaw,
    LedgerLine,
    LedgerRecord,
    RecordKind,
    Said,
    SaltedWords,
    chain_record,
)
from vestige.features.learning.rules.chain import first_flaw, new_line
from vestige.features.learning.rules.lifecycle import REVIEW, LearnedRule, replay
from vestige.store.sql import IN_LIST, pack, rows, scalar

_LINES = """SELECT seq, id, kind, ledger.body, ledger_words.body
            FROM ledger LEFT JOIN ledger_words USING (id)"""

_record, _words = (
    msgspec.json.Decoder(LedgerRecord).decode,
    msgspec.json.Decoder(SaltedWords).decode,
)


async def add_record(
    db: Connection,
    kind: RecordKind,
    now: dt.datetime,
    said: Said | None = None,
    about: Sequence[str] = (),
) -> str:
    """Add one record to the ledger, and return its id."""
    await append(db, [line := new_line(kind, now, said, about)])
    return line.record.id


async def append(db: Connection, new: Sequence[LedgerLine]) -> None:
    """Chain lines on to the end of the ledger, and store their words."""
    if not new:
        return
    last, chain = await last_hash(db), []
    for line in new:
        record = chain_record(line.record, last)
        last = record.hash
        chain.append((record.id, record.kind, pack(record)))
    await db.executemany("INSERT INTO ledger (id, kind, body) VALUES (?, ?, ?)", chain)
    await db.execute("INSERT OR REPLACE INTO ledger_head VALUES (1, ?)", [last])
    await put_words(db, new)


async def put_words(db: Connection, given: Sequence[LedgerLine]) -> None:
    """Store these lines' words. Those of feedback are left out unless its entry is here."""
    await db.executemany(
        """INSERT OR IGNORE INTO ledger_words
           SELECT ledger.id, entries.id, ?3
           FROM ledger LEFT JOIN entries ON source = ?2 OR (entries.id = ?2 AND source IS NULL)
           WHERE ledger.id = ?1 AND (entries.id NOTNULL OR ?2 ISNULL)""",
        [
            (
                line.record.id,
                said.entry if isinstance(said, Feedback) else None,
                pack(line.words),
            )
            for line in given
            if (said := line.said)
        ],
    )


async def load_lines(
    db: Connection, condition: str = "1", *values: object
) -> dict[int, LedgerLine]:
    """Return the lines that meet an SQL condition, by their positions in the ledger.

    One that can't be read is passed over: it is `verify` that tells of it.
    """
    found = await _read(db, condition, *values)
    return {seq: line for seq, line in found.items() if isinstance(line, LedgerLine)}


async def lines_of_kinds(db: Connection, kinds: Collection[RecordKind]) -> dict[int, LedgerLine]:
    """Return the lines of these kinds, by their positions in the ledger."""
    return await load_lines(db, f"kind {IN_LIST}", pack(kinds))


async def load_rules(db: Connection) -> list[LearnedRule]:
    """Return every proposal and rule, worked out by replaying the ledger."""
    return replay(await lines_of_kinds(db, REVIEW))


async def last_hash(db: Connection) -> str:
    """Return the last record's hash, or "" for an empty ledger."""
    return await scalar(db, "SELECT hash FROM ledger_head") or ""


async def verify(db: Connection) -> int:
    """Return the number of records, or refuse with the first that isn't as it was written."""
    every = list((await _read(db, "1")).values())
    if found := first_flaw(every, await last_hash(db)):
        raise Refused(f"learning.flaws.{found[1]}", number=found[0])
    return len(every)


async def _read(
    db: Connection, condition: str, *values: object
) -> dict[int, LedgerLine | LedgerFlaw]:
    """Return the rows that meet an SQL condition, each as a line or as what is wrong with it."""
    found = await rows(db, f"{_LINES} WHERE {condition} ORDER BY seq", *values)
    return {seq: _decode_line(*row) for seq, *row in found}


def _decode_line(id_: str, kind: str, body: str, words: str | None) -> LedgerLine | LedgerFlaw:
    """Decode one row of the ledger, or return the flaw that prevents it."""
    try:
        record = _record(body)
    except msgspec.DecodeError:
        return LedgerFlaw.CHANGED
    if (record.id, record.kind) != (id_, kind):
        return LedgerFlaw.CHANGED
    try:
        return LedgerLine(record, None if words is None else _words(words))
    except msgspec.DecodeError:
        return LedgerFlaw.WORDS_CHANGED
