"""Weighing a link against chance, allowing for all the links that were tried."""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.patterns.activity_tags import describe_tag
from vestige.core.patterns.chance import Trials, Urn
from vestige.core.patterns.comparisons import Comparer, Comparison, Rate
from vestige.core.patterns.counting import context_tags
from vestige.core.patterns.identity import PatternKey, Signature
from vestige.core.patterns.window import NAMED, EntryWindow
from vestige.core.reading.readings import Label

CLEAR = 0.03  # about this share of diaries with no real link may show one
SAYABLE = 0.01  # a callout is one of many looks at a growing diary, so it asks for more


class LinkTest(StrEnum):
    """The kinds of statistical test that a link can be put to."""

    TAG = "tag"
    TAGS = "tags"
    SLOT = "slot"
    RECORDED = "recorded"  # the only one whose rates are of days, and not of entries
    AFTER = "after"
    ACTIVITY = "activity"


# Each test has its own share of the error, so that a thousand pairs of tags can't drown a weekday.
SHARES = {
    LinkTest.TAG: 0.3,
    LinkTest.TAGS: 0.03,
    LinkTest.SLOT: 0.24,
    LinkTest.RECORDED: 0.03,
    LinkTest.AFTER: 0.4,
}
# On top of those, so that switching activity on moves no other link's standing.
SHARES[LinkTest.ACTIVITY] = 0.4


class Link(Struct, frozen=True, gc=False):
    """Both sides of a link: its rate where it is said to hold, and its rate everywhere else."""

    test: LinkTest
    inside: Rate
    outside: Rate
    chance: float  # about this share of diaries with no real link would show one as strong
    tags: tuple[str, ...] = ()  # those that it was tested on
    activity: str = ""  # in words, what its entries came after


class LinkTester:
    """Tests the links of one window against chance, correcting for how many were tried."""

    def __init__(self, window: EntryWindow, mode_names: Mapping[str, str]) -> None:
        self._window, self._mode_names = window, mode_names
        self._comparer = comparer = Comparer(window)
        tried: dict[LinkTest, Callable[[], Iterable[tuple[Urn, int]]]] = {
            LinkTest.TAG: partial(comparer.tried_with_tags, 1, NAMED),
            LinkTest.TAGS: partial(comparer.tried_with_tags, 2, Label),
            LinkTest.SLOT: comparer.tried_in_slots,
            LinkTest.RECORDED: comparer.tried_recorded,
            LinkTest.AFTER: comparer.tried_after,
            LinkTest.ACTIVITY: comparer.tried_after_activity,
        }
        self._trials = cache(lambda test: Trials(tried[test]()))

    def weigh(self, signature: Signature) -> Link | None:
        """Test a signature's link.

        Return None for a plain count, or a pair with no testable tag.
        """
        comparer = self._comparer
        match signature.key:
            case PatternKey(label=Label() as label) if tag := signature.activity:
                link = self._link(LinkTest.ACTIVITY, comparer.after_activity(label, tag), (tag,))
                return replace(link, activity=describe_tag(tag, self._mode_names).whole)
            case PatternKey(label=Label() as label, tags=tuple() as named):
                if tags := context_tags(named, label, self._window):
                    alone = len(tags) == 1 and label in NAMED
                    test = LinkTest.TAG if alone else LinkTest.TAGS
                    return self._link(test, comparer.with_tags(label, tags), tags)
            case PatternKey(label=Label() as label, after=Label() as earlier):
                return self._link(LinkTest.AFTER, comparer.after(label, earlier))
            case PatternKey(label=Label() as label, weekday=str(weekday), block=str(block)):
                return self._link(LinkTest.SLOT, comparer.in_slot(label, weekday, block))
            case PatternKey(weekday=str(weekday), block=str(block)):
                return self._link(LinkTest.RECORDED, comparer.recorded(weekday, block))
        return None

    def _link(self, test: LinkTest, found: Comparison, tags: tuple[str, ...] = ()) -> Link:
        """Correct a comparison's p-value for all the tests of its kind, and return the link."""
        chance = 1.0
        if found.chance <= CLEAR * SHARES[test]:
            chance = min(1.0, self._trials(test).any_as_rare(found.chance) / SHARES[test])
        # Rounded, so that every platform's logarithms give the same standing and the same order.
        return Link(test, found.inside, found.outside, float(f"{chance:.3g}"), tags)
