"""The call that finds entries."""

from vestige.actors.indexer import index_some
from vestige.actors.lens_worker import read_together
from vestige.actors.parts import Parts
from vestige.api.search import Results, Search
from vestige.core.convergence import vote
from vestige.core.errors import ModelTrouble
from vestige.core.filters import parse_filter
from vestige.core.reading import Label
from vestige.core.search import Meaning, clean_query, match_expression
from vestige.models.profile import Profile
from vestige.store import queue
from vestige.store.search import search


async def search_entries(call: Search, parts: Parts) -> Results:
    """Search by words, tag and meaning. With no model, search by words and tag alone."""
    query, store = clean_query(call.query), parts.store
    only = parse_filter(call.label, call.tag, call.since, call.until, parts.host.zone)
    if not match_expression(query):
        return Results([], 0)
    try:
        await index_some(parts)  # so that the latest entries are found with no engine left running
        meaning = await _meaning(parts.profiles.compact, query)
        words_only = (await store.read(queue.census)).unindexed
    except ModelTrouble:
        meaning, words_only = None, (await store.read(queue.census)).entries
    return Results(await store.read(search, query, meaning, only, call.limit), words_only)


async def _meaning(profile: Profile, query: str) -> Meaning | None:
    """Return a query's vector, and the label that the lenses give it, for search by meaning."""
    [vectors] = await profile.embed([query])
    results = await read_together(profile, query)
    label = vote({lens: r.reading.label for lens, r in results.items() if r.reading}).counted
    return Meaning(vectors[0], None if label is Label.BRAIN_DUMP else label) if vectors else None
