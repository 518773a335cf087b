"""A pattern's states, the one table of moves between them, and what sets each move off."""

import datetime as dt
from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.patterns.counting import meets_threshold
from vestige.core.patterns.identity import Signature
from vestige.core.patterns.window import CountedEntry

SKIP = dt.timedelta(days=7)
STALE = dt.timedelta(days=30)
ENTRIES_TO_CLOSE = 10


class PatternState(StrEnum):
    """Where a pattern is in its lifecycle."""

    ACTIVE = "active"
    SKIPPED = "skipped"
    DROPPED = "dropped"
    CLOSED = "closed"
    BELOW_THRESHOLD = "below_threshold"


class Move(StrEnum):
    """A change of a pattern's state, made by the user or by time and evidence."""

    SKIP = "skip"
    DROP = "drop"
    RESTART = "restart"
    # The rest are never the user's.
    RETURN = "return"
    CLOSE = "close"
    FADE = "fade"


TRANSITIONS = {
    (PatternState.ACTIVE, Move.SKIP): PatternState.SKIPPED,
    (PatternState.ACTIVE, Move.DROP): PatternState.DROPPED,
    (PatternState.ACTIVE, Move.CLOSE): PatternState.CLOSED,
    (PatternState.ACTIVE, Move.FADE): PatternState.BELOW_THRESHOLD,
    (PatternState.SKIPPED, Move.DROP): PatternState.DROPPED,
    (PatternState.SKIPPED, Move.RESTART): PatternState.ACTIVE,
    (PatternState.SKIPPED, Move.RETURN): PatternState.ACTIVE,
    (PatternState.SKIPPED, Move.CLOSE): PatternState.CLOSED,
    (PatternState.DROPPED, Move.RESTART): PatternState.ACTIVE,
    (PatternState.CLOSED, Move.RESTART): PatternState.ACTIVE,
    (PatternState.CLOSED, Move.RETURN): PatternState.ACTIVE,
    (PatternState.BELOW_THRESHOLD, Move.RETURN): PatternState.ACTIVE,
}


class Lifecycle(Struct, frozen=True, omit_defaults=True):
    """A pattern's state with its timers: all that a move changes, and an undo puts back."""

    state: PatternState = PatternState.ACTIVE
    skipped_until: dt.datetime | None = None
    restarted: float = 0
    closed_after: float = 0  # its last evidence when it closed; only later entries reopen it

    @property
    def muted(self) -> bool:
        """Whether the user has asked not to hear of it."""
        return self.state in (PatternState.SKIPPED, PatternState.DROPPED)


class Support(Struct, frozen=True):
    """The present evidence for one pattern, which decides its automatic moves."""

    signature: Signature
    evidence: Sequence[CountedEntry]
    last_seen: float
    newest: Sequence[float]  # the instants of the diary's newest ENTRIES_TO_CLOSE entries


def allows(life: Lifecycle, how: Move) -> bool:
    """Whether the user may make this move from the pattern's present state."""
    return how in (Move.SKIP, Move.DROP, Move.RESTART) and (life.state, how) in TRANSITIONS


def user_move(life: Lifecycle, how: Move, now: dt.datetime) -> Lifecycle:
    """Apply the user's skip, drop or restart, refusing one that the state doesn't allow."""
    if not allows(life, how):
        raise Refused("errors.bad_move", move=how, state=life.state.replace("_", " "))
    return _move(life, how, now)


def _move(life: Lifecycle, how: Move, now: dt.datetime, last_seen: float = 0) -> Lifecycle:
    """Apply one move of the transition table."""
    return Lifecycle(
        TRANSITIONS[life.state, how],
        skipped_until=now.astimezone(dt.UTC) + SKIP if how is Move.SKIP else None,
        restarted=now.timestamp() if how is Move.RESTART else life.restarted,
        closed_after=last_seen if how is Move.CLOSE else 0,
    )


def apply_due_moves(life: Lifecycle, support: Support, now: dt.datetime) -> Lifecycle:
    """Return the lifecycle after every automatic move that time and evidence have made due.

    A timer that a wrong clock set far in the future is also brought back.
    """
    if life.skipped_until and life.skipped_until > now + 2 * SKIP:
        # It was skipped by a clock that ran far ahead, and would otherwise stay so for years.
        life = replace(life, skipped_until=now.astimezone(dt.UTC) + SKIP)
    while how := _due_move(life, support, now):
        life = _move(life, how, now, support.last_seen)
    if life.closed_after > (now + 2 * SKIP).timestamp():
        # It closed after an entry dated far ahead, and no new entry could bring it back for years.
        life = replace(life, closed_after=now.timestamp())
    return life


def _due_move(life: Lifecycle, support: Support, now: dt.datetime) -> Move | None:
    """Return the next automatic move that is due, or None."""
    holds = meets_threshold(support.signature, support.evidence)
    stale_before = (now - STALE).timestamp()
    match life.state:
        case PatternState.ACTIVE:
            since = max(support.last_seen, life.restarted)
            others = sum(instant > since for instant in support.newest)
            if since <= stale_before and others >= ENTRIES_TO_CLOSE:
                return Move.CLOSE
            return None if holds else Move.FADE
        case PatternState.SKIPPED if life.skipped_until and life.skipped_until <= now:
            return Move.RETURN if holds and support.last_seen > stale_before else Move.CLOSE
        case PatternState.CLOSED:
            later = [entry for entry in support.evidence if entry.instant > life.closed_after]
            return Move.RETURN if meets_threshold(support.signature, later) else None
        case PatternState.BELOW_THRESHOLD if holds:
            return Move.RETURN
    return None
