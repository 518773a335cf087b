"""Search by words: the text that is indexed, the query, its matches, and filters on them."""

import datetime as dt
import re
import unicodedata

from msgspec import Struct

from vestige.core.entries import Entry
from vestige.core.errors import Refused
from vestige.core.parsing.typed import typed_date
from vestige.core.reading.readings import Label
from vestige.core.settings import parse_choice

MAX_QUERY = 1000

GAP, OPEN, CLOSE = "\x1f", "\x02", "\x03"

# Scripts with no spaces between words (Thai, Lao, Khmer, Myanmar, CJK), Hangul, and emoji. Each of
# their characters is indexed alone, and a query finds them as a phrase.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2600-\u27bf\u2e80-\ud7af\uf900-\ufaff"
    "\uff66-\uff9f\U0001f000-\U0001faff\U00020000-\U0003ffff]"
)
_CONTROLS = re.compile(f"[\0{GAP}{OPEN}{CLOSE}]")
_TERM = re.compile(r'["“]([^"“”]+)["”]|(\S+)')

Span = tuple[int, int]


class SearchHit(Struct, frozen=True):
    """A search result. `spans` are where the query's words stand; a match by meaning has none."""

    entry: Entry
    spans: tuple[Span, ...] = ()


class QueryMeaning(Struct, frozen=True):
    """A query's vector and label, for search by meaning."""

    vector: bytes
    label: Label | None


def indexable(text: str) -> str:
    """Prepare text for the full-text index, separating characters of scripts with no spaces."""
    return _UNSPACED.sub(rf"{GAP}\g<0>{GAP}", _CONTROLS.sub(" ", text))


def clean_query(typed: str) -> str:
    """Normalise a typed query, refusing one that is too long."""
    if len(typed) > MAX_QUERY:
        raise Refused("search.long_query", limit=MAX_QUERY)
    return unicodedata.normalize("NFC", typed.encode(errors="replace").decode()).strip()


def match_expression(query: str) -> str:
    """Build an FTS5 query for all of the words, in which nothing that was typed is syntax."""
    terms = (phrase or word for phrase, word in _TERM.findall(query))
    sought = (term for term in terms if any(c.isalnum() or _UNSPACED.match(c) for c in term))
    return " ".join('"{}"'.format(indexable(term).replace('"', " ")) for term in sought)


def spans_of(highlighted: str) -> tuple[Span, ...]:
    """Convert FTS5's highlight marks into start and end offsets in the entry's own text."""
    marked = re.finditer(f"{OPEN}[^{CLOSE}]*{CLOSE}", highlighted.replace(GAP, ""))
    return tuple((found.start() - 2 * n, found.end() - 2 * n - 2) for n, found in enumerate(marked))


class Filter(Struct, frozen=True):
    """Limits on the label, tag and dates of the entries to list or search."""

    label: Label | None = None
    tag: str | None = None
    since: dt.date | None = None
    until: dt.date | None = None


def parse_filter(
    label: str | None, tag: str | None, since: str | None, until: str | None, now: dt.datetime
) -> Filter:
    """Build a filter from typed values, refusing an unknown label or a bad date."""

    def day(text: str | None) -> dt.date | None:
        return None if text is None else typed_date(text, now.date())

    return Filter(
        None if label is None else parse_choice(Label, label), tag, day(since), day(until)
    )
