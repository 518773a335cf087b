"""Taking out of the patterns whatever no entry holds any more."""

from collections.abc import Collection

from msgspec.structs import replace

from vestige.core.patterns.claims import spellings, title
from vestige.core.patterns.counting import Tally
from vestige.core.patterns.pattern import Pattern


def borne_out(pattern: Pattern, carried: Tally) -> bool:
    """Whether these entries carry its key, and every word that it has shown."""
    evidence = carried.get(pattern.signature, ())
    return bool(evidence) and spellings(pattern.signature, evidence).keys() >= {*pattern.spellings}


def reworded(pattern: Pattern, carried: Tally) -> Pattern:
    """The pattern with a title from the words that are left, and the rest to be said afresh."""
    words = spellings(pattern.signature, carried[pattern.signature])
    kept = tuple(sorted(words))
    return replace(unfrozen(pattern), title=title(pattern.signature, words), spellings=kept)


def unfrozen(pattern: Pattern) -> Pattern:
    return replace(pattern, text="", callout=None)


def rests_on(pattern: Pattern, entry_ids: Collection[str]) -> bool:
    return any(entry_id in entry_ids for entry_id in pattern.entries)
