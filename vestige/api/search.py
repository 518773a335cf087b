"""The call that finds entries."""

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.search import SearchHit


class SearchResults(Struct, frozen=True):
    """The entries that a search found."""

    found: list[SearchHit]
    words_only: int  # how many entries could be searched only by their words


class Search(Call[SearchResults], frozen=True):
    """Find entries: those with all the words, that tag or that fact, then the near in meaning."""

    query: str
    label: str | None = None
    tag: str | None = None
    since: str | None = None
    until: str | None = None
    limit: int | None = None
