"""The days of one comparison, on their two sides."""

import datetime as dt
from collections.abc import Callable, Sequence

from msgspec import Struct

from vestige.core.patterns.chance.budget import LinkTest
from vestige.core.patterns.chance.odds import Urn
from vestige.core.patterns.comparisons import Rate
from vestige.core.patterns.identity import Direction
from vestige.core.patterns.links import Sides


class SplitDay(Struct, frozen=True, gc=False):
    """One day of a comparison, with the entries that tell of each half of it."""

    date: dt.date
    inside: bool
    label_entries: Sequence[str]  # none if the day doesn't have the label
    factor_entries: Sequence[str] = ()

    @property
    def is_eventful(self) -> bool:
        """Whether the day has the label, or is inside with entries that tell of the factor."""
        return bool(self.label_entries or (self.inside and self.factor_entries))


class DaySplit(Struct, frozen=True):
    """A comparison across days, before any allowance for the others that were tried."""

    test: LinkTest
    days: list[SplitDay]
    inside: Rate
    outside: Rate
    sides: Sides
    text: str
    evidence: set[str]  # the entries that bear it out
    chance: float
    among_like_days: Callable[[], float]  # a second p-value, which takes longer


def rates(days: Sequence[SplitDay]) -> tuple[Rate, Rate]:
    """Return how many of the inside days have the label, and how many of the outside days."""
    inside = [bool(day.label_entries) for day in days if day.inside]
    outside = [bool(day.label_entries) for day in days if not day.inside]
    return Rate(sum(inside), len(inside)), Rate(sum(outside), len(outside))


def fisher(inside: Rate, outside: Rate, direction: Direction) -> float:
    """Return the one-sided p-value of Fisher's exact test that the inside has more, or fewer."""
    urn = Urn(inside.of + outside.of, inside.hits + outside.hits)
    if direction is Direction.MORE:
        return urn.at_least(inside.hits, inside.of)
    return urn.inverted.at_least(inside.of - inside.hits, inside.of)
