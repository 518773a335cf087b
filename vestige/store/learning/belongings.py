"""The ledger's part in deleting entries, and in restoring an export."""

import datetime as dt
from collections.abc import Callable, Collection, Sequence

from aiosqlite import Connection

from vestige.core.learning.chain import erased
from vestige.core.learning.evidence import Seen, says
from vestige.core.learning.ledger import Kind, Line
from vestige.core.learning.lessons import Lesson, Phrase
from vestige.core.learning.rules import REVIEW, Rule, welcome
from vestige.store.learning import ledger, observations
from vestige.store.learning.advice import Resave, take_back_advice
from vestige.store.learning.proposals import mentioning
from vestige.store.sql import IN_LIST, column, pack

FEW = 20


async def forget(
    db: Connection, gone: Collection[str], now: dt.datetime, resave: Resave
) -> tuple[Line, ...]:
    """Erase the feedback on entries that are about to go, and each rule that only they support.

    Returns what was erased, for an undo.
    """
    ids = await column(db, f"SELECT id FROM ledger_words WHERE entry {IN_LIST}", pack(gone))
    rules, going = await ledger.rules(db), set(gone)
    needs_them = any(not isinstance(rule.lesson, Phrase) for rule in rules)
    seen = await observations.standing(db, -1) if needs_them else []
    for rule in rules:
        ids += await _unsupported_wordings(db, rule, seen, going)
    return await erase(db, ids, now, resave)


async def bring_back(db: Connection, lines: Sequence[Line], resave: Resave) -> None:
    """Put back the ledger's words that a deletion erased.

    A rule that the entry names may have been forgotten meanwhile, so its advice is checked.
    """
    await ledger.put_words(db, lines)
    await take_back_advice(db, resave)


async def erase(
    db: Connection, ids: Sequence[str], now: dt.datetime, resave: Resave
) -> tuple[Line, ...]:
    """Erase these records' words, record that, and return their lines. A scrub must follow."""
    lines = tuple((await ledger.lines(db, f"id {IN_LIST}", pack(ids))).values())
    query = f"DELETE FROM ledger_words WHERE id {IN_LIST} RETURNING id"
    if had := await column(db, query, pack(ids)):
        await ledger.note(db, Kind.ERASURE, now, about=had)
        await db.execute("INSERT INTO unscrubbed DEFAULT VALUES")
    if any(isinstance(line.said, Lesson) for line in lines):
        await take_back_advice(db, resave)
    return lines


async def adopt(
    db: Connection, brought: Sequence[Line], now: dt.datetime, resave: Resave
) -> list[str]:
    """Append an export's records that aren't here, and return the ids whose words it brought.

    In an empty store that makes the very same chain.
    """
    here = {*await column(db, "SELECT id FROM ledger")}
    worded = {*await column(db, "SELECT id FROM ledger_words")}
    lines = welcome(brought, await ledger.of_kinds(db, REVIEW))
    await ledger.append(db, [line for line in lines if line.record.id not in here])
    await ledger.put_words(db, [line for line in lines if line.record.id in here])
    came = await ledger.lines(db, f"id {IN_LIST}", pack([line.record.id for line in lines]))
    excused = erased([*(await ledger.of_kinds(db, [Kind.ERASURE])).values()])
    wordless = {line.record.id for line in came.values() if line.record.seal and not line.words}
    if wordless - excused:  # their entries were deleted here
        await ledger.note(db, Kind.ERASURE, now, about=sorted(wordless - excused))
    await forget(db, (), now, resave)
    await take_back_advice(db, resave)
    return sorted({*await column(db, "SELECT id FROM ledger_words")} - worded)


async def _unsupported_wordings(
    db: Connection, rule: Rule, seen: Sequence[Seen], gone: set[str]
) -> list[str]:
    """Return the ids of a rule's wordings that no entry will support once some have gone.

    A wording of the user's own, which no entry ever had, lasts as long as the proposal's.
    """
    lost, founded = [], False
    for record, lesson in rule.wordings.items():
        if await _any_entry_has(db, lesson, seen, lambda entry: entry not in gone):
            founded = True
        elif record == rule.id or await _any_entry_has(db, lesson, seen, gone.__contains__):
            lost.append(record)
    whole = not founded or next(reversed(rule.wordings)) in lost
    return list(rule.wordings) if whole else lost


async def _any_entry_has(
    db: Connection, lesson: Lesson, seen: Sequence[Seen], among: Callable[[str], bool]
) -> bool:
    """Return whether any entry that `among` accepts has a lesson's words.

    The latest few usually settle it.
    """
    if any(among(each.entry.id) and says(each.entry, each.observation, lesson) for each in seen):
        return True
    for most in (FEW, -1):
        if any(among(e.id) and says(e, None, lesson) for e in await mentioning(db, lesson, most)):
            return True
    return False
