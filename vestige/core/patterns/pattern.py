"""A pattern as it is stored and shown."""

import datetime as dt
from enum import StrEnum

from msgspec import Struct

from vestige.core.moments import Moment
from vestige.core.patterns.chance.budget import SAYABLE
from vestige.core.patterns.identity import Signature
from vestige.core.patterns.lifecycle import Lifecycle, PatternState
from vestige.core.patterns.links import Link

FADING = dt.timedelta(days=14)


class Standing(StrEnum):
    """How far a pattern can be trusted: a clear link, a plain count, or perhaps chance."""

    CLEAR = "clear"
    COUNT = "count"
    COULD_BE_CHANCE = "could_be_chance"


class Pattern(Struct, frozen=True):
    """Something that recurs in the diary, with its evidence, wording and state."""

    id: str
    signature: Signature
    title: str
    standing: Standing
    first_seen: Moment
    last_seen: Moment
    text: str = ""
    entries: tuple[str, ...] = ()
    life: Lifecycle = Lifecycle()
    callout: str | None = None
    link: Link | None = None
    folded_under: str | None = None  # the id of a stronger pattern on nearly the same entries
    crowded_out: bool = False  # the list was full without it
    spellings: tuple[str, ...] = ()  # the words, beyond its key, that it has ever shown
    finding: bool = False  # one of the few that the list opens with
    unclear_since: dt.date | None = None  # the day on which a finding stopped being clear

    @property
    def stands(self) -> bool:
        """Whether it is active, not likely to be chance, and not folded under another."""
        sound = self.standing is not Standing.COULD_BE_CHANCE
        return self.life.state is PatternState.ACTIVE and sound and not self.folded_under

    @property
    def listed(self) -> bool:
        """Whether the default list shows it."""
        return self.stands and not self.crowded_out

    def has_faded(self, today: dt.date) -> bool:
        """Whether the list should say that it was a finding, and lately stopped being clear."""
        state, key = self.life.state, self.signature
        # Under its threshold, its tags may be in quiet entries alone.
        shown = state is PatternState.ACTIVE or (
            state is PatternState.BELOW_THRESHOLD and not key.tags
        )
        return shown and self.unclear_since is not None and today - self.unclear_since < FADING

    @property
    def sayable(self) -> bool:
        """Whether it may be called out: it stands, and any link's chance is at most `SAYABLE`."""
        return self.stands and (self.link is None or self.link.chance <= SAYABLE)
