"""Searching for a kind of fact: "exercise" finds runs and swims, and "bad sleep" short nights."""

import re
from enum import StrEnum

from vestige.core.days.factors import is_short_sleep
from vestige.core.reading.readings import Item, ItemKind, SleepQuality
from vestige.core.words import words
from vestige.wording import lookup

AMPLE_SLEEP_HOURS = 7


class SoughtFact(StrEnum):
    """What a query can ask for, beyond its words. Each value ends with its kind of item."""

    ANY_SLEEP = "any-sleep"
    POOR_SLEEP = "poor-sleep"
    GOOD_SLEEP = "good-sleep"
    ANY_DOSE = "any-dose"
    MISSED_DOSE = "missed-dose"
    MISSED_MEAL = "missed-meal"
    EXERCISE = "exercise"
    ALCOHOL = "alcohol"
    CAFFEINE = "caffeine"

    @property
    def kind(self) -> ItemKind:
        """The kind of item that can answer it."""
        return ItemKind(self.rpartition("-")[2])

    @property
    def has_opposite(self) -> bool:
        """Whether it is one side of a fact. Search by meaning can't tell that from the other."""
        return self.startswith(("poor", "good", "missed"))

    def is_met_by(self, item: Item) -> bool:
        """Whether an item of this kind is what was asked for."""
        match self:
            case SoughtFact.POOR_SLEEP:
                return is_short_sleep(item)
            case SoughtFact.GOOD_SLEEP:
                return (item.hours or 0) >= AMPLE_SLEEP_HOURS or item.quality is SleepQuality.GOOD
            case SoughtFact.MISSED_DOSE | SoughtFact.MISSED_MEAL:
                return item.taken is False
        return self is SoughtFact.ANY_DOSE or item.taken is not False


def fact_sought(query: str) -> SoughtFact | None:
    """Return the fact that a whole query names, or None if it names none or is in quotes."""
    plain = "" if query.startswith(('"', "“")) else " ".join(words(query))
    named = (
        fact
        for fact in SoughtFact
        if any(re.fullmatch(form, plain) for form in lookup(f"search.facts.{fact}"))
    )
    return next(named, None)
