"""Weighing a link against chance, allowing for all the links that were tried."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum

from msgspec import Struct

from vestige.core.patterns.chance import Urn, tries
from vestige.core.patterns.comparisons import Comparer, Comparison, Rate
from vestige.core.patterns.counting import ENOUGH, behavioural
from vestige.core.patterns.identity import Key, Signature
from vestige.core.patterns.window import BLOCKS, NAMED, WEEKDAYS, Mark, Window
from vestige.core.reading import Label

CLEAR = 0.05  # at most this share of diaries with no real link may show one
SAYABLE = 0.02  # a callout is one of many looks at a growing diary, so it asks for more


class Test(StrEnum):
    TAG = "tag"
    TAGS = "tags"
    SLOT = "slot"
    RECORDED = "recorded"  # the only one whose rates are of days, and not of entries
    AFTER = "after"


# Each test has its own share of the error, so that a thousand pairs of tags can't drown a weekday.
SHARES = {Test.TAG: 0.25, Test.TAGS: 0.04, Test.SLOT: 0.33, Test.RECORDED: 0.05, Test.AFTER: 0.33}


class Link(Struct, frozen=True, gc=False):
    """Both sides of a link: its rate where it is said to hold, and its rate everywhere else."""

    test: Test
    inside: Rate
    outside: Rate
    chance: float  # how often a diary with no links would show any as strong
    tags: tuple[str, ...] = ()  # those that it was tested on


class Scales:
    """Weighs the links of one window."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._comparer = comparer = Comparer(window)
        tagged = [
            (len(tags), marks)
            for tags, marks in window.by_tags.items()
            if len(marks) >= ENOUGH and window.states.isdisjoint(tags)
        ]
        single = [marks for count, marks in tagged if count == 1]
        paired = [marks for count, marks in tagged if count == 2]
        by_day = [label for label in NAMED if label is not Label.GOBLIN_HOURS]
        present = sum(comparer.timed_labels[label] >= ENOUGH for label in NAMED)
        self._tries = {
            Test.TAG: _tries(Test.TAG, single, NAMED, comparer.labels),
            Test.TAGS: _tries(Test.TAGS, paired, Label, comparer.labels),
            Test.SLOT: _tries(Test.SLOT, window.by_slot.values(), by_day, comparer.timed_labels),
            Test.RECORDED: len(WEEKDAYS) * len(BLOCKS),
            Test.AFTER: max(1, present * (len(NAMED) - 1)),
        }

    def weigh(self, signature: Signature) -> Link | None:
        """None for a plain count, and for a pair with no tag left to be tested on."""
        comparer = self._comparer
        match signature.key:
            case Key(label=Label() as label, tags=tuple() as named):
                if tags := behavioural(named, label, self._window):
                    alone = len(tags) == 1 and label in NAMED
                    test = Test.TAG if alone else Test.TAGS
                    return self._link(test, comparer.with_tags(label, tags), tags)
            case Key(label=Label() as label, after=Label() as earlier):
                return self._link(Test.AFTER, comparer.after(label, earlier))
            case Key(label=Label() as label, weekday=str(weekday), block=str(block)):
                return self._link(Test.SLOT, comparer.in_slot(label, weekday, block))
            case Key(weekday=str(weekday), block=str(block)):
                return self._link(Test.RECORDED, comparer.recorded(weekday, block))
        return None

    def _link(self, test: Test, found: Comparison, tags: tuple[str, ...] = ()) -> Link:
        chance = min(1.0, found.chance * self._tries[test] / SHARES[test])
        # Rounded, so that every platform's logarithms give the same standing and the same order.
        return Link(test, found.inside, found.outside, float(f"{chance:.3g}"), tags)


def _tries(
    test: Test,
    groups: Iterable[Sequence[Mark]],
    labels: Iterable[Label],
    counts: Counter[Label | None],
) -> int:
    """Each group of entries is tried with each label. At best, every one of its days is a hit."""
    sizes = Counter(len({mark.began for mark in marks}) for marks in groups)
    urns = [Urn(counts.total(), counts[label]) for label in labels if counts[label] >= ENOUGH]
    best_cases = [
        (urn.at_least(min(days, urn.hits), days), count)
        for days, count in sizes.items()
        if days >= ENOUGH
        for urn in urns
    ]
    return tries(best_cases, CLEAR * SHARES[test])
