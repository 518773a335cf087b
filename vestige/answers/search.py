"""The call that finds entries."""

from vestige.actors.indexer import index_some
from vestige.actors.parts import Parts
from vestige.answers.registry import answer
from vestige.api.search import Results, Search
from vestige.core.errors import ModelTrouble
from vestige.core.filters import parse_filter
from vestige.core.search import clean_query, match_expression
from vestige.store import queue
from vestige.store.search import search


@answer.register
async def _search(call: Search, parts: Parts) -> Results:
    query, store = clean_query(call.query), parts.store
    only = parse_filter(call.label, call.tag, call.since, call.until, parts.host.zone)
    if not match_expression(query):
        return Results([], 0)
    try:
        await index_some(parts)  # so that the latest entries are found with no engine left running
        [vectors] = await parts.profile.embed([query])
        words_only = (await store.read(queue.census)).unindexed
    except ModelTrouble:
        vectors, words_only = [], (await store.read(queue.census)).entries
    found = await store.read(search, query, next(iter(vectors), None), only, call.limit)
    return Results(found, words_only)
