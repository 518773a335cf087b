"""The entries of data/: each fits one label, and has one commitment and one fact at most."""

from collections.abc import Set

import msgspec
from msgspec import Struct

from training.examples import (
    LEXICON,
    UNKNOWN,
    Answers,
    Example,
    blank_answers,
    first_within,
    matches,
    occurrences,
)
from training.splits import Split, lines
from vestige.core.reading.readings import Care, Label
from vestige.models.compact.heads import EPISODES, FACTS, Mark, Quote
from vestige.models.compact.passage import Passage, whole


class Promise(Struct, frozen=True):
    """An entry's one commitment."""

    quote: str
    topic: str | None = None
    vague: bool = False


class Fact(Struct, frozen=True):
    """An entry's one fact."""

    kind: str  # sleep, meal or time
    quote: str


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


def load(split: Split) -> list[Example]:
    """Return the examples of a split."""
    decode = msgspec.json.Decoder(Entry).decode
    entries = [decode(line) for written in lines(split).values() for line in written]
    topics = [entry.commitment.topic or "" for entry in entries if entry.commitment]
    people = {topic.lower() for topic in topics if topic.istitle()}
    people.update(LEXICON["people"]["relations"].split())
    return [_example(entry, people) for entry in entries]


def _example(entry: Entry, people: Set[str]) -> Example:
    passage = whole(entry.text)
    marks, quotes = blank_answers(passage)
    if entry.foreign:
        unread = frozenset(Care) - {Care.LIGHT}
        return Example(entry.text, passage.words, marks, quotes, unread, foreign=True)

    _mark_episode(passage, entry, marks)
    _mark_facts(passage, entry, marks)
    _mark_commitment(passage, entry.commitment, people, marks)
    _mark_tags(passage, entry, marks)
    _mark_quotes(passage, entry, quotes)
    return Example(
        entry.text,
        passage.words,
        marks,
        quotes,
        _care(entry),
        frozenset([entry.tone] if entry.tone else []),
        vague=float(entry.commitment.vague) if entry.commitment else UNKNOWN,
        time_mismatch=bool(entry.time_mismatch),
    )


def _words_of(passage: Passage, phrase: str | None) -> list[int]:
    return next(iter(occurrences(passage, phrase)), []) if phrase else []


def _mark_episode(passage: Passage, entry: Entry, marks: Answers) -> None:
    """The cue is inside the episode, but how far the episode reaches isn't labelled."""
    marks[:, EPISODES] = 0
    if entry.label is not Label.BRAIN_DUMP:
        episode = Mark[entry.label.name]
        marks[:, [episode, Mark.GOBLIN_HOURS]] = UNKNOWN  # any state may fall in the small hours
        marks[_words_of(passage, entry.cue), episode] = 1


def _mark_facts(passage: Passage, entry: Entry, marks: Answers) -> None:
    for fact in FACTS:
        if not matches(passage, LEXICON["mentions"][fact.name.lower()]):
            marks[:, fact] = 0
    if entry.fact and entry.fact.kind != "time":
        kind = Mark[entry.fact.kind.upper()]
        marks[:, kind] = UNKNOWN
        # "No sleep yet", said in the small hours, tells of no night that has ended.
        if kind is Mark.MEAL or entry.label is not Label.GOBLIN_HOURS:
            told = _words_of(passage, entry.fact.quote)
            marks[told, kind] = 1
            marks[told, Mark.NOT_TAKEN] = kind is Mark.MEAL


def _mark_commitment(
    passage: Passage, promise: Promise | None, people: Set[str], marks: Answers
) -> None:
    marks[:, [Mark.COMMITMENT, Mark.PERSON, Mark.TOPIC]] = 0
    if not (promise and (told := _words_of(passage, promise.quote))):
        return
    marks[told, Mark.COMMITMENT] = 1
    marks[told, Mark.BEGINS] = [at == told[0] for at in told]
    if promise.topic and (found := occurrences(passage, promise.topic)):
        named = first_within(found, told) or found[0]
        if promise.topic.lower() in people:
            marks[told, Mark.TOPIC] = UNKNOWN
            marks[named, Mark.PERSON], marks[named, Mark.TOPIC] = 1, 0
        else:
            marks[named, Mark.TOPIC] = 1


def _mark_tags(passage: Passage, entry: Entry, marks: Answers) -> None:
    marks[:, Mark.TAG :] = 0
    kinds = {Mark.TAG: entry.tags, Mark.STATE: entry.state_tags, Mark.MISSED: entry.missed_tags}
    for kind, tags in kinds.items():
        for tag in tags:
            found = occurrences(passage, tag)
            for words in found if kind is Mark.TAG else found[:1]:
                marks[words, Mark.TAG] = marks[words, kind] = marks[words[1:], Mark.JOINED] = 1


def _mark_quotes(passage: Passage, entry: Entry, quotes: Answers) -> None:
    quotes[:] = 0
    phrases = {Quote.CUE: entry.cue, Quote.AGAIN: entry.again}
    if entry.fact and entry.fact.kind == "time":
        phrases[Quote.TIME_LOST] = entry.fact.quote
    if halves := entry.contradiction or entry.time_mismatch:
        phrases[Quote.CLAIM], phrases[Quote.COUNTERCLAIM] = halves
    for quote, phrase in phrases.items():
        quotes[_words_of(passage, phrase), quote] = 1


def _care(entry: Entry) -> frozenset[Care]:
    if entry.urgent or entry.quiet:
        return frozenset([Care.URGENT if entry.urgent else Care.QUIET])
    hurt = entry.tone in LEXICON["care"]["hurt_tones"].split()
    return frozenset([Care.LIGHT, Care.PLAIN] if hurt else [Care.LIGHT])
