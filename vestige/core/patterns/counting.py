"""Which signatures an entry carries, and when there are enough of one to be a pattern."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from vestige.core.patterns.families import family_of, is_state_word, restates
from vestige.core.patterns.identity import Key, Kind, Signature
from vestige.core.patterns.window import NAMED, WEEKDAYS, Mark, Window
from vestige.core.reading import Label
from vestige.core.settings import SmallHours
from vestige.core.words import stem

ENOUGH = 3
ENOUGH_WORDS = 4

Tally = dict[Signature, list[Mark]]


def tally(window: Window, hours: SmallHours | None, recent: dt.date = dt.date.min) -> Tally:
    """Group a window's entries by each signature they carry. Small hours count from `recent` on."""
    evidence = defaultdict(list)
    for mark in window.marks:
        for signature in (*_count_signatures(mark), *_link_signatures(mark, window)):
            evidence[signature].append(mark)
        if hours and mark.moment.date >= recent and mark.moment in hours:
            evidence[Signature(Kind.SMALL_HOURS, Key(block="small-hours"))].append(mark)
    return dict(evidence)


def _count_signatures(mark: Mark) -> Iterator[Signature]:
    """Yield the signatures of plain counts that an entry carries, such as its label or a word."""
    if mark.label in NAMED:
        yield Signature(Kind.LABEL, Key(mark.label))
    if mark.topic:
        yield Signature(Kind.COMMITMENT, Key(topic=mark.topic))
    for word in set(map(stem, mark.vocabulary)):
        yield Signature(Kind.WORD, Key(word=word))
    for head in set(filter(None, map(family_of, mark.vocabulary))):
        yield Signature(Kind.DRIFT, Key(word=head))
    if mark.moment.date.day == 1:
        yield Signature(Kind.TEMPORAL, Key(day=1))


def _link_signatures(mark: Mark, window: Window) -> Iterator[Signature]:
    """Yield the signatures of links that an entry carries, such as its label with a tag."""
    label, block, weekday = mark.label, mark.block, WEEKDAYS[mark.began.weekday()]
    if block:
        yield Signature(Kind.TEMPORAL, Key(weekday=weekday, block=block))
    for pair in combinations(mark.tags, 2) if label else ():
        yield Signature(Kind.TAG_PAIR, Key(label, pair))
    if label is None or label is Label.BRAIN_DUMP:
        return
    for tag in (*behavioural(mark.tags, label, window), *(mark.activity or ())):
        yield Signature(Kind.CONTEXT, Key(label, (tag,)))
    if block and label is not Label.GOBLIN_HOURS:
        yield Signature(Kind.TEMPORAL, Key(label, weekday=weekday, block=block))
    for earlier in NAMED if block else ():
        if earlier is not label and window.comes_after(mark, earlier):
            yield Signature(Kind.FOLLOWS, Key(label, after=earlier))


def behavioural(tags: Iterable[str], label: Label, window: Window) -> tuple[str, ...]:
    """Return the tags that can be a label's context: no state words, and no restatement of it."""
    return tuple(
        tag
        for tag in tags
        if not (tag in window.states or is_state_word(tag) or restates(tag, label))
    )


def words_for(signature: Signature, mark: Mark) -> list[str]:
    """Return the words of an entry that belong to a word pattern, as the entry spells them."""
    belongs = family_of if signature.kind is Kind.DRIFT else stem
    return [word for word in mark.vocabulary if belongs(word) == signature.key.word]


def days_of(signature: Signature, evidence: Sequence[Mark]) -> list[dt.date]:
    """Return the distinct days of these entries, in order. A night belongs to the day it began."""
    by_block = signature.key.weekday is not None
    return sorted({mark.began if by_block else mark.moment.date for mark in evidence})


def meets_threshold(signature: Signature, evidence: Sequence[Mark]) -> bool:
    """Whether a signature has enough entries, on enough days, to be a pattern."""
    key = signature.key
    if len(evidence) < (ENOUGH_WORDS if key.word else ENOUGH):
        return False
    if (key.word or key.tags or key.topic) and all(mark.quiet for mark in evidence):
        return False  # its very title would quote them
    match signature.kind:
        case Kind.TEMPORAL | Kind.CONTEXT | Kind.FOLLOWS:  # three firsts are three months
            return len(days_of(signature, evidence)) >= ENOUGH
        case Kind.DRIFT:
            return len({stem(word) for mark in evidence for word in words_for(signature, mark)}) > 1
    return True
