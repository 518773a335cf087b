"""The user's own words behind a pattern. They are cut from the entries when asked for."""

import re
from collections.abc import Iterable

from msgspec import Struct

from vestige.core.entries import Entry
from vestige.core.moments import Moment
from vestige.core.patterns.families import family_of
from vestige.core.patterns.identity import Kind, Signature
from vestige.core.words import stem, words

SHORTEST, LONGEST = 30, 110

_SENTENCE = re.compile(r"[^\s.!?](?:[^\n.!?]|[.!?](?=\w))*[.!?]*")


class Quote(Struct, frozen=True):
    entry: str
    moment: Moment
    text: str | None  # None for a quiet entry, which counts but is never quoted


def quote(signature: Signature, entry: Entry) -> Quote:
    return Quote(entry.id, entry.moment, None if entry.reading.quiet else _words(signature, entry))


def _words(signature: Signature, entry: Entry) -> str:
    reading, key = entry.reading, signature.key
    if signature.kind is Kind.COMMITMENT and reading.commitment.value:
        return _shorten(reading.commitment.value.quote)
    names = [*(key.tags or ()), key.word or ""]
    if signature.kind is Kind.DRIFT:
        names = [tag.name for tag in reading.counted_tags if family_of(tag.name) == key.word]
    return telling_words(entry, names)


def telling_words(entry: Entry, names: Iterable[str] = ()) -> str:
    """The sentence that best shows these tags or words, or else the entry's label."""
    reading = entry.reading
    sought = {stem(word) for name in names for word in words(name)}
    sentences = _SENTENCE.findall(entry.text) or [entry.text]

    def fit(sentence: str) -> tuple[int, bool]:
        mentions = len(sought.intersection(map(stem, words(sentence)))) if sought else 0
        return mentions, bool(reading.cue and (reading.cue in sentence or sentence in reading.cue))

    best: str = max(sentences, key=fit).strip()
    if not fit(best)[0]:
        if not reading.cue:
            return _opening(entry.text)
        if not len(reading.cue) < len(best) <= LONGEST:
            best = reading.cue
    if len(best) < SHORTEST:  # "Three a.m." needs what follows it
        return _opening(entry.text[entry.text.index(best) :])
    return _shorten(best)


def _opening(text: str) -> str:
    """As many whole sentences of the first line as fit."""
    line = text.partition("\n")[0]
    ends = [found.end() for found in _SENTENCE.finditer(line) if found.end() <= LONGEST]
    return line[: ends[-1]].strip() if ends else _shorten(line)


def _shorten(text: str) -> str:
    """Cut at a space, with no mark added, so that a quote is always exact."""
    return text if len(text) <= LONGEST else text[: LONGEST + 1].rsplit(maxsplit=1)[0]
