"""The detector's rules: when to look for new patterns, and what each newly read entry is given.

A capture's turn is its place among all the captures that the detector has seen, from 1.
"""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.entries import Entry
from vestige.core.patterns.callouts import REST, call_out, link_to_pattern, matches_by_entry
from vestige.core.patterns.detection import DETECT_EVERY
from vestige.core.patterns.pattern import Pattern


class Unmatched(Struct, frozen=True):
    """An entry that has been read since the detector last ran."""

    id: str
    is_new_capture: bool  # and not imported, or matched once already
    has_link: bool  # it, or one of its lenses, names a pattern


class CalloutsMade(Struct, frozen=True):
    """Entries with their callouts, and each called-out pattern with the line that it was given."""

    entries: list[Entry]
    patterns: list[Pattern]


def assign_turns(unmatched: Sequence[Unmatched], last_turn: int) -> dict[str, int]:
    """Number the new captures in their order, and return each one's turn by its id."""
    captures = (each.id for each in unmatched if each.is_new_capture)
    return {entry_id: turn for turn, entry_id in enumerate(captures, last_turn + 1)}


def is_discovery_due(turns: Mapping[str, int]) -> bool:
    """Return whether one of these captures is due to start a search for new patterns."""
    return any(turn % DETECT_EVERY == 0 for turn in turns.values())


def may_change(unmatched: Sequence[Unmatched], ranked: Sequence[Pattern]) -> list[str]:
    """Return the ids of the entries that matching could change. The rest needn't be loaded."""
    matches = matches_by_entry(ranked)
    return [e.id for e in unmatched if e.is_new_capture or e.has_link or e.id in matches]


def link_all(batch: Sequence[Entry], ranked: Sequence[Pattern]) -> list[Entry]:
    """Return the entries, each linked to the pattern it repeats, if any. Untrue callouts go."""
    matches = matches_by_entry(ranked)
    return [link_to_pattern(entry, matches.get(entry.id, ()), ranked) for entry in batch]


def without_late_callouts(latest: Sequence[Entry], late: Collection[str]) -> list[Entry]:
    """Return the entries, with no callout on those whose ids are in `late`.

    A late callout may not have been seen, so it mustn't stop its pattern being called out again.
    """
    return [replace(entry, callout=None) if entry.id in late else entry for entry in latest]


def give_callouts(
    batch: Sequence[Entry],
    turns: Mapping[str, int],
    ranked: Sequence[Pattern],
    latest: Sequence[Entry],
) -> CalloutsMade:
    """Return the batch, with a callout or None on each entry in `turns`, and the patterns used.

    `latest` holds the captures before these, newest first. A pattern that was called out in the
    previous `REST` captures is passed over.
    """
    matches, before, made = matches_by_entry(ranked), list(latest), CalloutsMade([], [])
    for entry in batch:
        if entry.id in turns:
            sayable = {p.id: p for p in matches.get(entry.id, ()) if p.sayable}
            if callout := call_out(entry, list(sayable.values()), before[:REST], turns[entry.id]):
                made.patterns.append(replace(sayable[callout.pattern], callout=callout.text))
            entry = replace(entry, callout=callout)
            before.insert(0, entry)
        made.entries.append(entry)
    return made
