"""Taking out of the patterns whatever no entry holds any more."""

from collections.abc import Collection

from msgspec.structs import replace

from vestige.core.patterns.claims import spellings, title
from vestige.core.patterns.counting import Tally
from vestige.core.patterns.pattern import Pattern


def is_still_supported(pattern: Pattern, carried: Tally) -> bool:
    """Whether the remaining entries still carry a pattern's key, and every word it has shown."""
    evidence = carried.get(pattern.signature, ())
    return bool(evidence) and spellings(pattern.signature, evidence).keys() >= {*pattern.spellings}


def reworded(pattern: Pattern, carried: Tally) -> Pattern:
    """Retitle a pattern from the words that remain, and clear its other wording."""
    words = spellings(pattern.signature, carried[pattern.signature])
    kept = tuple(sorted(words))
    return replace(without_wording(pattern), title=title(pattern.signature, words), spellings=kept)


def without_wording(pattern: Pattern) -> Pattern:
    """Clear a pattern's claim and callout, so that the next count words them again."""
    return replace(pattern, text="", callout=None)


def rests_on(pattern: Pattern, entry_ids: Collection[str]) -> bool:
    """Whether any of these entries is evidence for the pattern."""
    return any(entry_id in entry_ids for entry_id in pattern.entries)
