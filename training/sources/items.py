"""Marks the words of an entry in which every item is labelled: a simulated day's, or a real one."""

import re
from collections.abc import Iterable

from msgspec import Struct

from training.examples import (
    LEXICON,
    UNKNOWN,
    Answers,
    blank_answers,
    first_within,
    matches,
    occurrences,
    words_under,
)
from vestige.core.reading.readings import Label
from vestige.models.compact.heads import Mark, Quote
from vestige.models.compact.passage import Passage, Span


class Told(Struct, frozen=True, omit_defaults=True):
    """One true item. `span` is in characters; the dates and times are in ISO 8601."""

    kind: str
    span: Span = (0, 0)
    label: Label | None = None
    date: str | None = None
    time: str | None = None
    hours: float | None = None
    quality: str | None = None
    taken: bool | None = None
    name: str | None = None
    mg: float | None = None
    to: str | None = None
    due: str | None = None
    doubtful: bool = False  # fair readers could differ on whether it is there

    @property
    def mark(self) -> Mark:
        return Mark[self.label.name if self.label else self.kind.upper()]


def fitting_tones(words: Iterable[str]) -> frozenset[str]:
    """The lenses' tones that fit any of some words for a tone or a feeling."""
    fitting = LEXICON["fitting_tones"]
    return frozenset(tone for word in words for tone in fitting.get(word, word).split())


def answers(passage: Passage, items: Iterable[Told]) -> tuple[Answers, Answers]:
    """The marks and quotes of an entry that has these items, no others and no contradiction."""
    marks, quotes = blank_answers(passage)
    marks[:, : Mark.TAG] = marks[:, Mark.MISSED] = 0
    quotes[:, [Quote.CLAIM, Quote.COUNTERCLAIM]] = 0
    for item in items:
        told = words_under(passage, item.span)
        if item.doubtful:
            marks[:, item.mark] = marks[told, Mark.BEGINS] = UNKNOWN
            continue
        marks[told, item.mark] = marks[told[0], Mark.BEGINS] = 1
        if item.quality:
            marks[told, Mark[item.quality.upper()]] = 1
        if item.taken is False:
            marks[told, Mark.NOT_TAKEN], marks[told, Mark.MISSED] = 1, UNKNOWN
        if item.mark is Mark.COMMITMENT:
            marks[told, Mark.TOPIC] = UNKNOWN
            if item.to:
                _mark_name(passage, told, re.sub("^(my|the) ", "", item.to), Mark.PERSON, marks)
        elif item.name:
            _mark_name(passage, told, item.name, Mark.NAME, marks)
        elif pattern := LEXICON["names"].get(item.kind):
            named = first_within(matches(passage, pattern), told)
            marks[named or told, Mark.NAME] = 1 if named else UNKNOWN
    return marks, quotes


def _mark_name(passage: Passage, told: list[int], name: str, mark: Mark, marks: Answers) -> None:
    """A writer may have spelled the name another way, which leaves its place unknown."""
    named = first_within(occurrences(passage, name), told)
    marks[named or told, mark] = 1 if named else UNKNOWN
