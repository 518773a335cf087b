"""Calls that list, chart and roast patterns, and move them through their lifecycle.

`as_of` is an ISO date. A call that has one sees no later entry, and writes nothing.
"""

import datetime as dt

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.entries import Persona
from vestige.core.patterns.charts import Drift, WeekMap
from vestige.core.patterns.lifecycle import Move
from vestige.core.patterns.looking_back import Offer
from vestige.core.patterns.pattern import Pattern
from vestige.core.patterns.quotes import Quote
from vestige.core.roast.lines import Roast


class Sourced(Struct, frozen=True):
    """A pattern with its entries' words, newest first."""

    pattern: Pattern
    quotes: list[Quote]


class Survey(Struct, frozen=True):
    """The list, and what a reader should know of all that isn't on it."""

    patterns: list[Sourced]
    day: dt.date  # the one that the window looks back from
    crowded_out: int
    folded: dict[str, list[str]]  # by a pattern's id, the titles of the active ones under it
    offer: Offer | None


class ListPatterns(Call[list[Sourced]], frozen=True):
    """The active patterns, best first, each with its latest few quotes."""

    everything: bool = False
    as_of: str | None = None


class SurveyPatterns(Call[Survey], frozen=True):
    everything: bool = False
    as_of: str | None = None


class GetPattern(Call[Sourced], frozen=True):
    pattern: str
    as_of: str | None = None


class MovePattern(Call[Pattern], frozen=True):
    pattern: str
    move: Move


class Undo(Call[Pattern], frozen=True):
    pass


class GetWeekMap(Call[WeekMap], frozen=True):
    """The window's entries by weekday, hour and label."""

    as_of: str | None = None


class GetDrift(Call[list[Drift]], frozen=True):
    """Each active family of words, folded or not, best first, with the sentence of each use."""

    as_of: str | None = None


class GetRoast(Call[Roast], frozen=True):
    """Another `turn` gives other lines. With none, the lines change with the day and the diary."""

    persona: Persona | None = None
    turn: int | None = None
    as_of: str | None = None
