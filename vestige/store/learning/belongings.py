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
    """Before these entries go: erase their observations, and each wording that only they had.

    Returns what was erased, for an undo.
    """
    ids = await column(db, f"SELECT id FROM ledger_words WHERE entry {IN_LIST}", pack(gone))
    rules, going = await ledger.rules(db), set(gone)
    needs_them = any(not isinstance(rule.lesson, Phrase) for rule in rules)
    seen = await observations.standing(db, -1) if needs_them else []
    for rule in rules:
        ids += await _unfounded(db, rule, seen, going)
    return await erase(db, ids, now, resave)


async def bring_back(db: Connection, lines: Sequence[Line], resave: Resave) -> None:
    """Undo a deletion. A rule that the entry names may have been forgotten meanwhile."""
    await ledger.put_words(db, lines)
    await take_back_advice(db, resave)


async def erase(
    db: Connection, ids: Sequence[str], now: dt.datetime, resave: Resave
) -> tuple[Line, ...]:
    """Erase these records' words, and record that. `scrub` must follow."""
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
    """Chain on the records of an export that aren't here, and say whose words came with them.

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


async def _unfounded(db: Connection, rule: Rule, seen: Sequence[Seen], gone: set[str]) -> list[str]:
    """A wording of the user's own, which no entry ever had, lasts as long as the proposal's."""
    lost, founded = [], False
    for record, lesson in rule.wordings.items():
        if await _had(db, lesson, seen, lambda entry: entry not in gone):
            founded = True
        elif record == rule.id or await _had(db, lesson, seen, gone.__contains__):
            lost.append(record)
    whole = not founded or next(reversed(rule.wordings)) in lost
    return list(rule.wordings) if whole else lost


async def _had(
    db: Connection, lesson: Lesson, seen: Sequence[Seen], among: Callable[[str], bool]
) -> bool:
    """Whether one of some entries has a lesson's words. The latest few usually settle it."""
    if any(among(each.entry.id) and says(each.entry, each.observation, lesson) for each in seen):
        return True
    for most in (FEW, -1):
        if any(among(e.id) and says(e, None, lesson) for e in await mentioning(db, lesson, most)):
            return True
    return False
