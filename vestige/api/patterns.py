"""Calls that list, chart and roast patterns, and move them through their lifecycle.

`as_of` is an ISO date. A call that has one sees no later entry, and writes nothing.
"""

import datetime as dt

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.entries import Persona
from vestige.core.patterns.across_days.evidence import EvidenceDay
from vestige.core.patterns.charts import Drift, WeekMap
from vestige.core.patterns.identity import PatternKind
from vestige.core.patterns.lifecycle import Move
from vestige.core.patterns.looking_back import LookBackOffer
from vestige.core.patterns.overview import LabelCount, RecordedSoFar
from vestige.core.patterns.pattern import Pattern
from vestige.core.patterns.quotes import PatternQuote
from vestige.core.voice.roast.lines import Roast


class QuotedPattern(Struct, frozen=True):
    """A pattern with its entries' words, newest first."""

    pattern: Pattern
    quotes: list[PatternQuote]
    days: list[EvidenceDay] = []  # oldest first; only from GetPattern, for a link across days


class PatternSurvey(Struct, frozen=True):
    """The list of patterns, with a summary of those that were left off it."""

    patterns: list[QuotedPattern]  # the findings first
    day: dt.date  # the one that the window looks back from
    crowded_out: int
    folded: dict[str, list[str]]  # by a pattern's id, the titles of the active ones under it
    offer: LookBackOffer | None
    counts: list[LabelCount]  # for one compact row
    recorded: RecordedSoFar
    faded: list[Pattern]  # findings that lately stopped being clear, with their counts as of now

    @property
    def findings(self) -> list[QuotedPattern]:
        """The five patterns at most that the list opens with."""
        return [found for found in self.patterns if found.pattern.finding]

    @property
    def others(self) -> list[QuotedPattern]:
        """The listed patterns that are neither findings nor in the row of label counts."""
        rest = (each for each in self.patterns if each.pattern.listed and not each.pattern.finding)
        return [each for each in rest if each.pattern.signature.kind is not PatternKind.LABEL]


class ListPatterns(Call[list[QuotedPattern]], frozen=True):
    """List the patterns worth showing, or with `everything` all, best first, with a few quotes."""

    everything: bool = False
    as_of: str | None = None


class SurveyPatterns(Call[PatternSurvey], frozen=True):
    """As ListPatterns, with a summary of those that were left off the list."""

    everything: bool = False
    as_of: str | None = None


class GetPattern(Call[QuotedPattern], frozen=True):
    """Get one pattern, with a quote from each of its entries and, across days, its days."""

    pattern: str
    as_of: str | None = None


class MovePattern(Call[Pattern], frozen=True):
    """Skip, drop or restart a pattern."""

    pattern: str
    move: Move


class Undo(Call[Pattern], frozen=True):
    """Take back the latest MovePattern."""


class GetWeekMap(Call[WeekMap], frozen=True):
    """Count the window's entries by weekday, hour and label."""

    as_of: str | None = None


class GetDrift(Call[list[Drift]], frozen=True):
    """List each active family of words, best first, with the sentence of each use."""

    as_of: str | None = None


class GetRoast(Call[Roast], frozen=True):
    """Get a Roast of the recent entries.

    Another `turn` gives other lines. With none, the lines change with the day and the diary.
    """

    persona: Persona | None = None
    turn: int | None = None
    as_of: str | None = None
