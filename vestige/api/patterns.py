"""Calls that list patterns and move them through their lifecycle."""

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.patterns.detection import Pattern
from vestige.core.patterns.lifecycle import Move
from vestige.core.patterns.quotes import Quote


class Sourced(Struct, frozen=True):
    """A pattern with its entries' words, newest first."""

    pattern: Pattern
    quotes: list[Quote]


class ListPatterns(Call[list[Sourced]], frozen=True):
    """The active patterns, best first, each with its latest few quotes."""

    everything: bool = False


class GetPattern(Call[Sourced], frozen=True):
    pattern: str


class MovePattern(Call[Pattern], frozen=True):
    pattern: str
    move: Move


class Undo(Call[Pattern], frozen=True):
    pass
