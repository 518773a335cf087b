"""How the engine answers each call. Importing a module here registers its answers."""

from vestige.answers import captures, entries, exchange, patterns, upkeep, waiting
from vestige.answers.registry import answer

__all__ = ["answer", "captures", "entries", "exchange", "patterns", "upkeep", "waiting"]
