"""The ledger's part in deleting entries, and in restoring an export."""

import datetime as dt
from collections.abc import Callable, Collection, Sequence

from aiosqlite import Connection

from vestige.core.entries import Entry
from vestige.core.ledger import Feedback, LedgerLine, RecordKind
from vestige.core.lessons import Lesson, PhraseRule
from vestige.core.tags.spelling import was_edited_out
from vestige.features.learning.rules.chain import erased_ids
from vestige.features.learning.rules.evidence import EntryFeedback, is_source_of
from vestige.features.learning.rules.lifecycle import REVIEW, LearnedRule, importable_lines
from vestige.features.learning.store import feedback, ledger
from vestige.features.learning.store.advice import Resave, take_back_advice
from vestige.features.learning.store.proposals import entries_mentioning
from vestige.store.sql import IN_LIST, column, pack

FEW = 20


async def forget_entries(
    db: Connection, gone: Collection[str], now: dt.datetime, resave: Resave
) -> tuple[LedgerLine, ...]:
    """Erase the feedback on entries that are about to go, and each rule that only they support.

    Returns what was erased, for an undo.
    """
    ids = await column(db, f"SELECT id FROM ledger_words WHERE entry {IN_LIST}", pack(gone))
    rules, going = await ledger.load_rules(db), set(gone)
    needs_them = any(not isinstance(rule.lesson, PhraseRule) for rule in rules)
    seen = await feedback.load_feedback(db, -1) if needs_them else []
    for rule in rules:
        ids += await _unsupported_wordings(db, rule, seen, going)
    return await erase_words(db, ids, now, resave)


async def forget_edited_tags(db: Connection, old: Entry, text: str, now: dt.datetime) -> None:
    """Erase an entry's feedback that names a tag which its new text has lost. A scrub is owed."""
    about = await column(db, "SELECT id FROM ledger_words WHERE entry = ?", old.id)
    ids = [
        line.record.id
        for line in (await ledger.load_lines(db, f"id {IN_LIST}", pack(about))).values()
        if isinstance(line.said, Feedback)
        if any(was_edited_out(tag, old.text, text) for tag in line.said.added + line.said.removed)
    ]
    await _drop_words(db, ids, now)


async def restore_erased(db: Connection, lines: Sequence[LedgerLine], resave: Resave) -> None:
    """Put back the ledger's words that a deletion erased.

    A rule that the entry names may have been forgotten meanwhile, so its advice is checked.
    """
    await ledger.put_words(db, lines)
    await take_back_advice(db, resave)


async def erase_words(
    db: Connection, ids: Sequence[str], now: dt.datetime, resave: Resave
) -> tuple[LedgerLine, ...]:
    """Erase these records' words, record that, and return their lines as they were.

    The advice of any rule so erased is taken off its entries. A scrub must follow.
    """
    lines = tuple((await ledger.load_lines(db, f"id {IN_LIST}", pack(ids))).values())
    if await _drop_words(db, ids, now):
        await db.execute("INSERT INTO unscrubbed DEFAULT VALUES")
    if any(isinstance(line.said, Lesson) for line in lines):
        await take_back_advice(db, resave)
    return lines


async def merge_ledger(
    db: Connection, brought: Sequence[LedgerLine], now: dt.datetime, resave: Resave
) -> list[str]:
    """Append an export's records that aren't here, and return the ids whose words it brought.

    Records that go against a decision made here are left out, and rules that no entry supports are
    then erased, with their advice. In an empty store it makes the very same chain.
    """
    here = {*await column(db, "SELECT id FROM ledger")}
    worded = {*await column(db, "SELECT id FROM ledger_words")}
    lines = importable_lines(brought, await ledger.lines_of_kinds(db, REVIEW))
    await ledger.append(db, [line for line in lines if line.record.id not in here])
    await ledger.put_words(db, [line for line in lines if line.record.id in here])
    came = await ledger.load_lines(db, f"id {IN_LIST}", pack([line.record.id for line in lines]))
    excused = erased_ids([*(await ledger.lines_of_kinds(db, [RecordKind.ERASURE])).values()])
    wordless = {line.record.id for line in came.values() if line.record.seal and not line.words}
    if wordless - excused:  # their entries were deleted here
        await ledger.add_record(db, RecordKind.ERASURE, now, about=sorted(wordless - excused))
    await forget_entries(db, (), now, resave)
    await take_back_advice(db, resave)
    return sorted({*await column(db, "SELECT id FROM ledger_words")} - worded)


async def _unsupported_wordings(
    db: Connection, rule: LearnedRule, seen: Sequence[EntryFeedback], gone: set[str]
) -> list[str]:
    """Return the ids of a rule's wordings that no entry will support once some have gone.

    It returns them all if the latest is among them, or none has support. Otherwise a wording of the
    user's own, which no entry ever had, stays.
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
    db: Connection, lesson: Lesson, seen: Sequence[EntryFeedback], among: Callable[[str], bool]
) -> bool:
    """Return whether any entry that `among` accepts has a lesson's words.

    The latest few usually settle it.
    """
    if any(
        among(each.entry.id) and is_source_of(each.entry, each.observation, lesson) for each in seen
    ):
        return True
    for most in (FEW, -1):
        if any(
            among(e.id) and is_source_of(e, None, lesson)
            for e in await entries_mentioning(db, lesson, most)
        ):
            return True
    return False


async def _drop_words(db: Connection, ids: Sequence[str], now: dt.datetime) -> bool:
    """Delete these records' words and record that. Return whether there were any."""
    query = f"DELETE FROM ledger_words WHERE id {IN_LIST} RETURNING id"
    if had := await column(db, query, pack(ids)):
        await ledger.add_record(db, RecordKind.ERASURE, now, about=had)
    return bool(had)
