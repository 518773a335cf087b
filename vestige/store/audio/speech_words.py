"""The words that speech should get right: those that the user listed, and those learned.

Learned words aren't stored. They are worked out from the entries, so they go when an entry does.
"""

import hashlib
from collections.abc import Sequence

from aiosqlite import Connection

from vestige.core.errors import Refused
from vestige.core.speech_words import MOST_WORDS, SpeechWord, checked_word, learned_from
from vestige.core.words import kebab
from vestige.store import entries, erasure
from vestige.store.sql import IN_LIST, column, pack, rows

_ENTRIES_SEARCHED = 200
_MOST_LEARNED = 200


async def every(db: Connection) -> list[SpeechWord]:
    """Return the user's listed words and those learned from entries, in alphabetical order.

    Learned ones come from the latest and the latest respelled entries, less any that were removed.
    """
    decided = dict(await rows(db, "SELECT mark, word FROM speech_words"))
    latest = "ORDER BY instant DESC LIMIT ?"
    edited = "WHERE json_extract(body, '$.spellings[0]') IS NOT NULL"
    learned: dict[str, str] = {}
    for clauses in (f"{edited} {latest}", latest):
        for entry in await entries.select(db, clauses, _ENTRIES_SEARCHED):
            for word in learned_from(entry):
                if (mark := _mark(word)) not in decided and len(learned) < _MOST_LEARNED:
                    learned.setdefault(mark, word)
    listed = [SpeechWord(word) for word in decided.values() if word]
    listed += [SpeechWord(word, learned=True) for word in learned.values()]
    return sorted(listed, key=lambda each: each.word.casefold())


async def add(db: Connection, words: Sequence[str]) -> None:
    """List words, or spell listed ones anew. If any is refused, none is added."""
    checked = [(_mark(word), word) for word in map(checked_word, words)]
    await db.executemany("INSERT OR REPLACE INTO speech_words VALUES (?, ?)", checked)
    if len(await listed(db)) > MOST_WORDS:
        raise Refused("speech.words.too_many", most=MOST_WORDS)


async def remove(db: Connection, words: Sequence[str]) -> None:
    """Take words off the list, and see that they aren't learned again. `scrub` must follow.

    A word that isn't on the list is refused.
    """
    marks = {_mark(each.word) for each in await every(db)}
    for word in words:
        if _mark(word) not in marks:
            raise Refused("speech.words.not_listed", word=word)
        await db.execute("INSERT OR REPLACE INTO speech_words VALUES (?, NULL)", [_mark(word)])
    await erasure.owe_scrub_for_change(db)


async def listed(db: Connection) -> list[str]:
    """Return the words that the user listed."""
    return await column(db, "SELECT word FROM speech_words WHERE word NOTNULL ORDER BY word")


async def removed(db: Connection) -> list[str]:
    """Return the hashes of the words that the user removed."""
    return await column(db, "SELECT mark FROM speech_words WHERE word IS NULL ORDER BY mark")


async def restore(db: Connection, words: Sequence[str], marks: Sequence[str]) -> list[str]:
    """Add an export's listed words and removed words' hashes, and return the hashes that were new.

    A word that is already listed or removed here stays as it is.
    """
    offered = [*((_mark(word), word) for word in words), *((mark, None) for mark in marks)]
    query = """INSERT OR IGNORE INTO speech_words
               SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?)
               RETURNING mark"""
    return await column(db, query, pack(offered))


async def undo_restore(db: Connection, marks: Sequence[str]) -> None:
    """Delete the listed words and removals with these hashes, which `restore` returned."""
    await db.execute(f"DELETE FROM speech_words WHERE mark {IN_LIST}", [pack(marks)])


def _mark(word: str) -> str:
    """Return the hash that a word's spellings share, which is all that a removal leaves."""
    return hashlib.sha256(kebab(word).encode(errors="replace")).hexdigest()
