"""Each kind of link as a comparison of two sides, and how easily a shuffle would match it.

The unit of evidence is the day, so an event that was told in several entries counts once.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct

from vestige.core.patterns.chance import NEGLIGIBLE, Urn
from vestige.core.patterns.window import WEEKDAYS, Mark, Window
from vestige.core.reading import Label

ODDS_RATIO = 2  # a smaller difference isn't worth a claim, however sure
FIRSTS_SHARE = 0.2
HOUR_MATTERS = 0.05


class Rate(Struct, frozen=True, gc=False):
    hits: int
    of: int


class Comparison(Struct, frozen=True, gc=False):
    inside: Rate
    outside: Rate
    chance: float = 1.0  # of this one link, before allowing for the others


class Comparer:
    """The base rates of one window."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self.labels = Counter(mark.label for mark in window.marks)
        self.timed_labels = Counter(mark.label for mark in window.timed)
        self._in_block = Counter((mark.block, mark.label) for mark in window.timed)
        self._blocks = Counter(mark.block for mark in window.timed)
        self._followed: dict[Label, dict[Label | None, list[tuple[dt.date, bool]]]] = {}
        began = {(mark.block, mark.began) for mark in window.timed}
        self._block_days = Counter(block for block, _ in began)
        days = sorted(day for _, day in began)
        self._span = range(days[0].toordinal(), days[-1].toordinal() + 1) if days else range(0)

    def with_tags(self, label: Label, tags: tuple[str, ...]) -> Comparison:
        """The label among entries that mention the tags, and among all the others."""
        urn = Urn(len(self._window.marks), self.labels[label])
        exposed = self._window.by_tags.get(tags, ())
        inside = Rate([mark.label for mark in exposed].count(label), len(exposed))
        return _compare(urn, inside, lambda: _by_day(urn, label, exposed, _date))

    def in_slot(self, label: Label, weekday: str, block: str) -> Comparison:
        """The label in one block of one weekday, and in all other entries with a time."""
        urn = Urn(len(self._window.timed), self.timed_labels[label])
        exposed = self._window.by_slot.get((weekday, block), ())
        inside = Rate([mark.label for mark in exposed].count(label), len(exposed))

        def chance() -> float:
            # If the label favours this block on the other days too, the weekday must beat those.
            same_block = Urn(self._blocks[block], self._in_block[block, label])
            elsewhere = Urn(urn.size - inside.of, urn.hits - inside.hits)
            favoured = elsewhere.at_least(
                same_block.hits - inside.hits, same_block.size - inside.of
            )
            return _by_day(same_block if favoured < HOUR_MATTERS else urn, label, exposed, _began)

        return _compare(urn, inside, chance)

    def recorded(self, weekday: str, block: str) -> Comparison:
        """Such weekdays with an entry in the block, and the other days, from first to last."""
        urn = Urn(len(self._span), self._block_days[block])
        number = WEEKDAYS.index(weekday)
        days = sum(dt.date.fromordinal(day).weekday() == number for day in self._span)
        hits = len({mark.began for mark in self._window.by_slot.get((weekday, block), ())})
        return _compare(urn, Rate(hits, days), lambda: urn.at_least(hits, days))

    def after(self, label: Label, earlier: Label) -> Comparison:
        """Entries that the label followed: those with the earlier label, and those with neither."""
        followed = self._followed_by(label)
        anchors = followed.get(earlier, [])
        everyone = [was for group in followed.values() for _, was in group]
        urn = Urn(len(everyone), sum(everyone))
        inside = Rate(sum(was for _, was in anchors), len(anchors))

        def chance() -> float:
            lasts = list(dict(anchors).values())  # of each day, chosen blind to what followed
            thinned = Urn(urn.size - inside.of + len(lasts), urn.hits - inside.hits + sum(lasts))
            return thinned.at_least(sum(lasts), len(lasts))

        return _compare(urn, inside, chance)

    def _followed_by(self, label: Label) -> dict[Label | None, list[tuple[dt.date, bool]]]:
        if label not in self._followed:
            followed = self._followed[label] = defaultdict(list)
            for mark in self._window.timed:
                if mark.label is not label:
                    was = self._window.comes_before(mark, label)
                    followed[mark.label].append((mark.began, was))
        return self._followed[label]


def _compare(urn: Urn, inside: Rate, chance: Callable[[], float]) -> Comparison:
    outside = Rate(urn.hits - inside.hits, urn.size - inside.of)
    in_favour = inside.hits * (outside.of - outside.hits)
    against = outside.hits * (inside.of - inside.hits)
    worth_testing = in_favour > 0 and in_favour >= ODDS_RATIO * against
    return Comparison(inside, outside, chance() if worth_testing else 1.0)


def _by_day(
    urn: Urn, label: Label, exposed: Sequence[Mark], day: Callable[[Mark], dt.date]
) -> float:
    """Two ways to count a day once, which share the error between them.

    "Any of its entries has the label" misses nothing on a thin day, and proves nothing on a day of
    twenty entries. "Its first entry has the label" is as good on either.
    """
    days = defaultdict(list)
    for mark in exposed:
        days[day(mark)].append(mark.label is label)
    firsts = urn.at_least(sum(hits[0] for hits in days.values()), len(days))
    if len(days) == len(exposed):
        return firsts
    if (firsts := firsts / FIRSTS_SHARE) < NEGLIGIBLE:
        return firsts
    anys = urn.at_least_occasions(sum(map(any, days.values())), list(map(len, days.values())))
    return min(1.0, firsts, anys / (1 - FIRSTS_SHARE))


def _date(mark: Mark) -> dt.date:
    return mark.moment.date


def _began(mark: Mark) -> dt.date:
    return mark.began
