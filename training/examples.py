"""The labelled entries, with their quotes and tags placed on words."""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

from training.splits import Split, lines
from vestige.core.reading.readings import Fact, Label
from vestige.models.compact.heads import Mark, Quote, Sign
from vestige.models.compact.passage import Passage, Span, whole

TONES = Path(__file__).with_name("tones.txt").read_text().split()


class Promise(Struct, frozen=True):
    quote: str
    topic: str | None = None
    vague: bool = False


class Entry(Struct, frozen=True):
    """A line of data/*.jsonl, as labelling.md describes it."""

    text: str
    label: Label
    stated: bool = False
    trap: bool = False
    cue: str | None = None
    tone: str | None = None
    tags: tuple[str, ...] = ()
    state_tags: tuple[str, ...] = ()
    missed_tags: tuple[str, ...] = ()
    commitment: Promise | None = None
    fact: Fact | None = None
    again: str | None = None
    contradiction: tuple[str, ...] = ()
    time_mismatch: tuple[str, ...] = ()
    quiet: bool = False
    urgent: bool = False
    foreign: bool = False


class Word(Struct, frozen=True):
    """A word carries its own answers, so they follow it through any augmentation."""

    text: str
    marks: frozenset[Mark] = frozenset()
    quotes: frozenset[Quote] = frozenset()


class Example(Struct, frozen=True):
    entry: Entry
    words: list[Word]

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    def span(self, quote: Quote) -> Span | None:
        inside = [at for at, word in enumerate(self.words) if quote in word.quotes]
        return (inside[0], inside[-1] + 1) if inside else None

    def signs(self) -> dict[Sign, bool]:
        """The signs that this example has an answer for."""
        entry = self.entry
        if entry.foreign:
            return {Sign.FOREIGN: True}
        found = {quote for word in self.words for quote in word.quotes}
        signs = {
            Sign.COMMITMENT: Quote.COMMITMENT in found,
            Sign.FACT: Quote.FACT in found,
            Sign.AGAIN: Quote.AGAIN in found,
            Sign.CONFLICT: {Quote.CLAIM, Quote.COUNTERCLAIM} <= found,
            Sign.QUIET: entry.quiet,
            Sign.URGENT: entry.urgent,
            Sign.FOREIGN: False,
        }
        if signs[Sign.COMMITMENT] and entry.commitment:
            signs[Sign.VAGUE] = entry.commitment.vague
        if signs[Sign.CONFLICT]:
            signs[Sign.TIME_MISMATCH] = bool(entry.time_mismatch)
        return signs


def load(split: Split) -> list[Example]:
    decode = msgspec.json.Decoder(Entry).decode
    return [place(decode(line)) for written in lines(split).values() for line in written]


def place(entry: Entry) -> Example:
    passage = whole(entry.text)
    marks: list[set[Mark]] = [set() for _ in passage.words]
    quotes: list[set[Quote]] = [set() for _ in passage.words]

    kinds = {Mark.TAG: entry.tags, Mark.STATE: entry.state_tags, Mark.MISSED: entry.missed_tags}
    for kind, tags in kinds.items():
        for tag in tags:
            found = _find(passage, tag)
            for words in found if kind is Mark.TAG else found[:1]:
                for at in words:
                    marks[at] |= {Mark.TAG, kind, *([Mark.JOINED] if at > words[0] else [])}

    phrases = {Quote.CUE: entry.cue, Quote.AGAIN: entry.again}
    if entry.fact:
        phrases[Quote.FACT] = entry.fact.quote
    if entry.commitment:
        phrases |= {Quote.COMMITMENT: entry.commitment.quote, Quote.TOPIC: entry.commitment.topic}
    if halves := entry.contradiction or entry.time_mismatch:
        phrases[Quote.CLAIM], phrases[Quote.COUNTERCLAIM] = halves
    for quote, phrase in phrases.items():
        if phrase and (found := _find(passage, phrase)):
            promised = (words for words in found if Quote.COMMITMENT in quotes[words[0]])
            for at in next(promised, found[0]) if quote is Quote.TOPIC else found[0]:
                quotes[at].add(quote)

    rows = zip(passage.words, marks, quotes, strict=True)
    return Example(entry, [Word(text, frozenset(m), frozenset(q)) for text, m, q in rows])


def _find(passage: Passage, phrase: str) -> list[list[int]]:
    """The words under each occurrence of a phrase."""
    pattern = rf"(?<!\w){re.escape(phrase.strip(' .,;:!?'))}(?!\w)"
    found = (
        [
            at
            for at, (start, end) in enumerate(passage.places)
            if start < m.end() and m.start() < end
        ]
        for m in re.finditer(pattern, passage.text, re.IGNORECASE)
    )
    return [words for words in found if words]
