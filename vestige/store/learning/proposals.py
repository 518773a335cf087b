"""The store's part in making proposals. The weighing between these steps holds no transaction."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence

from aiosqlite import Connection

from vestige.core.entries import Entry
from vestige.core.learning.ledger import Kind
from vestige.core.learning.lessons import Lesson, Phrase
from vestige.core.learning.phrases import WIDEST_GAP, Passage
from vestige.core.learning.proposals import A_DAY, Background
from vestige.core.learning.rules import Rule
from vestige.core.search import match_expression
from vestige.store import activity, entries, settings
from vestige.store.learning import ledger
from vestige.store.sql import scalar


async def room(db: Connection, now: dt.datetime) -> int:
    """Return how many more proposals may be made today: none while off, or in deep focus."""
    if not (await settings.load(db)).learning or await activity.in_deep_focus(db, now):
        return 0
    made = (await ledger.of_kinds(db, [Kind.PROPOSE])).values()
    today = sum(line.record.at.astimezone(now.tzinfo).date() == now.date() for line in made)
    return max(0, A_DAY - today)


async def backgrounds(db: Connection, lessons: Iterable[Lesson]) -> dict[Lesson, Background]:
    """Return, for each phrase, how many of all the diary's entries have its words."""
    total = await scalar(db, "SELECT count(*) FROM arrivals")
    query = "SELECT count(*) FROM words WHERE words MATCH ?"
    return {
        lesson: Background(await scalar(db, query, _search_query(lesson)), total)
        if isinstance(lesson, Phrase)
        else Background()
        for lesson in lessons
    }


async def propose(
    db: Connection, chosen: Sequence[Lesson | Rule], head: str, now: dt.datetime
) -> int:
    """Record the chosen proposals, and return how many were made.

    None is made if the ledger has grown past `head`, as by a deletion.
    """
    if await ledger.head(db) != head:
        return 0
    chosen = chosen[: await room(db, now)]
    for each in chosen:
        if isinstance(each, Rule):
            await ledger.note(db, Kind.PROPOSE, now, about=[each.id])
        else:
            await ledger.note(db, Kind.PROPOSE, now, each)
    return len(chosen)


async def offer(db: Connection, now: dt.datetime) -> bool:
    """Return whether to offer to turn proposals on, and record it so that it comes only once.

    It is due after a correction, while they are off.
    """
    query = "SELECT 1 FROM ledger WHERE kind = ?"
    if (await settings.load(db)).learning or await scalar(db, query, Kind.OFFER):
        return False
    if not await scalar(db, query, Kind.CORRECTION):
        return False
    await ledger.note(db, Kind.OFFER, now)
    return True


def _search_query(lesson: Lesson) -> str:
    """Return an FTS5 query for the entries that may have a lesson's subject."""
    subject = Passage(lesson.subject)
    sought = [word for word in subject.words if word.stem] or subject.words
    bare = (re.split("['’]", subject.text[word.start : word.end])[0] for word in sought)
    terms = match_expression(" ".join(bare)) or '""'
    return f"NEAR({terms}, {len(subject.words) * (WIDEST_GAP + 1)})"


async def mentioning(db: Connection, lesson: Lesson, most: int = -1) -> list[Entry]:
    """Return every entry that has a lesson's subject, and some that only have its words."""
    latest = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?"
    clauses = f"WHERE seq IN ({latest}) ORDER BY instant DESC"
    return await entries.select(db, clauses, _search_query(lesson), most)
