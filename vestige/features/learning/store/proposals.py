"""The store's part in making proposals. The weighing between these steps holds no transaction."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence

from aiosqlite import Connection

from vestige.core.entries import Entry
from vestige.core.ledger import RecordKind
from vestige.core.lessons import Lesson, PhraseRule
from vestige.core.search import match_expression
from vestige.features.activity.store import queries
from vestige.features.learning.rules.lifecycle import LearnedRule
from vestige.features.learning.rules.phrases import WIDEST_GAP, SearchableText
from vestige.features.learning.rules.proposals import PROPOSALS_A_DAY, Background
from vestige.features.learning.store import ledger
from vestige.store import entries, settings
from vestige.store.sql import scalar


async def proposals_left_today(db: Connection, now: dt.datetime) -> int:
    """Return how many more proposals may be made today: none while off, or in deep focus."""
    if not (await settings.load(db)).learning or await queries.in_deep_focus(db, now):
        return 0
    made = (await ledger.lines_of_kinds(db, [RecordKind.PROPOSE])).values()
    today = sum(line.record.at.astimezone(now.tzinfo).date() == now.date() for line in made)
    return max(0, PROPOSALS_A_DAY - today)


async def count_backgrounds(db: Connection, lessons: Iterable[Lesson]) -> dict[Lesson, Background]:
    """Return, for each phrase rule, how many entries have its words close together, of how many.

    Any other lesson gets an empty `Background`.
    """
    total = await scalar(db, "SELECT count(*) FROM arrivals")
    query = "SELECT count(*) FROM words WHERE words MATCH ?"
    return {
        lesson: Background(await scalar(db, query, _search_query(lesson)), total)
        if isinstance(lesson, PhraseRule)
        else Background()
        for lesson in lessons
    }


async def propose(
    db: Connection, chosen: Sequence[Lesson | LearnedRule], head: str, now: dt.datetime
) -> int:
    """Record as many of the chosen proposals as today's limit allows, and return how many.

    None is made if the ledger's last hash is no longer `head`, as after a deletion.
    """
    if await ledger.last_hash(db) != head:
        return 0
    chosen = chosen[: await proposals_left_today(db, now)]
    for each in chosen:
        if isinstance(each, LearnedRule):
            await ledger.add_record(db, RecordKind.PROPOSE, now, about=[each.id])
        else:
            await ledger.add_record(db, RecordKind.PROPOSE, now, each)
    return len(chosen)


async def claim_offer(db: Connection, now: dt.datetime) -> bool:
    """Return whether to offer to turn proposals on, and record it so that it comes only once.

    It is due after a correction, while they are off.
    """
    query = "SELECT 1 FROM ledger WHERE kind = ?"
    if (await settings.load(db)).learning or await scalar(db, query, RecordKind.OFFER):
        return False
    if not await scalar(db, query, RecordKind.CORRECTION):
        return False
    await ledger.add_record(db, RecordKind.OFFER, now)
    return True


def _search_query(lesson: Lesson) -> str:
    """Return an FTS5 query for the entries that may have a lesson's subject."""
    subject = SearchableText(lesson.subject)
    sought = [word for word in subject.words if word.stem] or subject.words
    bare = (re.split("['’]", subject.text[word.start : word.end])[0] for word in sought)
    terms = match_expression(" ".join(bare)) or '""'
    return f"NEAR({terms}, {len(subject.words) * (WIDEST_GAP + 1)})"


async def entries_mentioning(db: Connection, lesson: Lesson, most: int = -1) -> list[Entry]:
    """Return the entries that have the words of a lesson's subject close together, newest first.

    Some may not have the subject itself. `most` limits them to the latest stored; -1 is no limit.
    """
    latest = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?"
    clauses = f"WHERE seq IN ({latest}) ORDER BY instant DESC"
    return await entries.select(db, clauses, _search_query(lesson), most)
