"""Weighing a link within entries against chance, allowing for all the links that were tried."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.patterns.activity_tags import describe_tag
from vestige.core.patterns.chance.budget import ErrorBudget, LinkTest
from vestige.core.patterns.chance.odds import Trials, Urn
from vestige.core.patterns.comparisons import Comparer, Comparison, Rate
from vestige.core.patterns.counting import context_tags
from vestige.core.patterns.identity import PatternKey, Signature
from vestige.core.patterns.window import NAMED, EntryWindow
from vestige.core.reading.readings import Label


class Sides(Struct, frozen=True, gc=False):
    """Words for the two rates of a link across days, to stand over and under a chart of them."""

    measure: str  # "Days with Crashed"
    inside: str  # "after under 6 hours' sleep"
    outside: str  # "after more"


class Link(Struct, frozen=True, gc=False):
    """Both sides of a link: its rate where it is said to hold, and its rate everywhere else."""

    test: LinkTest
    inside: Rate
    outside: Rate
    chance: float  # about this share of diaries with no real link would show one as strong
    tags: tuple[str, ...] = ()  # those that it was tested on
    activity: str = ""  # in words, what its entries came after
    implied: bool = False  # some of its entries have its tag from a lens, and not in their words
    sides: Sides | None = None  # for a link across days


class LinkTester:
    """Tests the links of one window against chance, correcting for how many were tried."""

    def __init__(
        self, window: EntryWindow, mode_names: Mapping[str, str], budget: ErrorBudget
    ) -> None:
        self._window, self._mode_names, self._budget = window, mode_names, budget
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
        self._tag_link = cache(self._weigh_tags)  # many pairs are tested on the same one tag

    def weigh(self, signature: Signature) -> Link | None:
        """Test a link within entries, and return its two rates and its corrected chance.

        Return None for a plain count, a link across days, or tags that are all states or
        restatements.
        """
        comparer = self._comparer
        match signature.key:
            case PatternKey(label=Label() as label) if tag := signature.activity:
                link = self._link(LinkTest.ACTIVITY, comparer.after_activity(label, tag), (tag,))
                return replace(link, activity=describe_tag(tag, self._mode_names).whole)
            case PatternKey(label=Label() as label, tags=tuple() as named):
                if tags := context_tags(named, label, self._window):
                    return self._tag_link(label, tags)
            case PatternKey(label=Label() as label, after=Label() as earlier):
                return self._link(LinkTest.AFTER, comparer.after(label, earlier))
            case PatternKey(label=Label() as label, weekday=str(weekday), block=str(block)):
                return self._link(LinkTest.SLOT, comparer.in_slot(label, weekday, block))
            case PatternKey(weekday=str(weekday), block=str(block)):
                return self._link(LinkTest.RECORDED, comparer.recorded(weekday, block))
        return None

    def _weigh_tags(self, label: Label, tags: tuple[str, ...]) -> Link:
        test = LinkTest.TAG if len(tags) == 1 and label in NAMED else LinkTest.TAGS
        return self._link(test, self._comparer.with_tags(label, tags), tags)

    def _link(self, test: LinkTest, found: Comparison, tags: tuple[str, ...] = ()) -> Link:
        """Correct a comparison's p-value for all the tests of its kind, and return the link."""
        chance = self._budget.corrected(
            test, found.chance, lambda p: self._trials(test).any_as_rare(p), found.among_like_days
        )
        implied = not self._window.implied.isdisjoint(tags)
        return Link(test, found.inside, found.outside, chance, tags, implied=implied)
