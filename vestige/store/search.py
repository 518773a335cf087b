"""Finding entries: those with the words, the tag or the fact first, then those near in meaning."""

from aiosqlite import Connection
from msgspec import json

from vestige.core.fact_search import SoughtFact, fact_sought
from vestige.core.reading.readings import Item
from vestige.core.search import (
    CLOSE,
    OPEN,
    Filter,
    QueryMeaning,
    SearchHit,
    match_expression,
    spans_of,
)
from vestige.core.words import tag_key
from vestige.store import entries
from vestige.store.sql import IN_LIST, column, pack, rows

MOST_BY_MEANING = 20


async def search(
    db: Connection, query: str, meaning: QueryMeaning | None, only: Filter, limit: int | None
) -> list[SearchHit]:
    """Return the entries that match by words, then by tag, fact and meaning, with highlights.

    If no words match, the last is tried as a prefix. At most MOST_BY_MEANING come by meaning, and
    none if the query names a fact that has an opposite and some entry has that fact.
    """
    expression = match_expression(query)
    seqs = await _by_words(db, expression, only, limit) if expression else []
    if expression and not seqs:  # the last word may be only half typed
        expression += "*"
        seqs = await _by_words(db, expression, only, limit)
    seqs += await _by_tag(db, query, only, limit)
    fact = fact_sought(query)
    told = await _by_fact(db, fact, only) if fact else {}
    seqs += [seq for seq, met in told.items() if met]
    if fact and fact.has_opposite and any(told.values()):
        meaning = None
    if meaning and (limit is None or len(set(seqs)) < limit):
        have = {*seqs, *told}
        near = await _by_meaning(db, meaning, only)
        seqs += [seq for seq in near if seq not in have][:MOST_BY_MEANING]
    seqs = list(dict.fromkeys(seqs))[:limit]
    ids = dict(await rows(db, f"SELECT seq, id FROM entries WHERE seq {IN_LIST}", pack(seqs)))
    marked = dict(await _highlights(db, expression, seqs)) if expression else {}
    found = await entries.by_ids(db, [ids[seq] for seq in seqs])
    return [SearchHit(e, spans_of(marked.get(seq, ""))) for seq, e in zip(seqs, found, strict=True)]


def _within(name: str, only: Filter) -> tuple[str, list[object]]:
    """Return SQL, with its values, that limits column `name` to entries passing a filter."""
    condition, values = entries.matching(only)
    # The + has the filter checked against the matches, not the index searched once for each entry.
    return (f"+{name} IN (SELECT seq FROM entries WHERE {condition})" if values else "1"), values


async def _by_words(db: Connection, expression: str, only: Filter, limit: int | None) -> list[int]:
    """Return the row numbers of entries that match a full-text expression, best first."""
    within, values = _within("rowid", only)
    query = f"""SELECT rowid FROM words WHERE words MATCH ? AND {within}
                ORDER BY bm25(words), rowid DESC LIMIT ?"""
    return await column(db, query, expression, *values, -1 if limit is None else limit)


async def _by_tag(db: Connection, name: str, only: Filter, limit: int | None) -> list[int]:
    """Return the row numbers of entries with this tag, newest first."""
    condition, values = entries.matching(only)
    query = f"""SELECT seq FROM entries WHERE id IN (SELECT entry FROM tags WHERE key = ?)
                AND {condition} ORDER BY instant DESC LIMIT ?"""
    return await column(db, query, tag_key(name), *values, -1 if limit is None else limit)


async def _by_fact(db: Connection, fact: SoughtFact, only: Filter) -> dict[int, bool]:
    """Map the row number of each entry with this kind of fact, newest first, to whether it fits."""
    condition, values = entries.matching(only)
    query = f"""SELECT seq, json_extract(body, '$.reading.items') FROM entries
                WHERE instr(body, ?) AND {condition} ORDER BY instant DESC"""
    found = await rows(db, query, f'"kind":"{fact.kind}","date"', *values)
    return {
        seq: any(
            item.kind is fact.kind and item.verdict.counts and fact.is_met_by(item)
            for item in json.decode(items, type=list[Item])
        )
        for seq, items in found
    }


async def _by_meaning(db: Connection, meaning: QueryMeaning, only: Filter) -> list[int]:
    """Return the row numbers of entries near a query in meaning, nearest first."""
    from vestige.core.meaning import nearest  # numpy, which most commands never need

    within, values = _within("entry", only)
    parts = await rows(db, f"SELECT entry, vector FROM vectors WHERE {within}", *values)
    alike = await column(db, "SELECT seq FROM entries WHERE label = ?", meaning.label)
    return nearest(meaning.vector, parts, set(alike))


async def _highlights(db: Connection, expression: str, seqs: list[int]) -> list[tuple[int, str]]:
    """Return each entry's row number and its text with the matched words marked."""
    query = f"""SELECT rowid, highlight(words, 0, ?, ?) FROM words
                WHERE words MATCH ? AND +rowid {IN_LIST}"""
    return await rows(db, query, OPEN, CLOSE, expression, pack(seqs))
