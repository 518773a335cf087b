"""A pattern as it is stored and shown."""

from enum import StrEnum

from msgspec import Struct

from vestige.core.moments import Moment
from vestige.core.patterns.identity import Signature
from vestige.core.patterns.lifecycle import Lifecycle, PatternState
from vestige.core.patterns.links import SAYABLE, Link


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

    @property
    def stands(self) -> bool:
        """Whether it is active, not likely to be chance, and not folded under another."""
        sound = self.standing is not Standing.COULD_BE_CHANCE
        return self.life.state is PatternState.ACTIVE and sound and not self.folded_under

    @property
    def listed(self) -> bool:
        """Whether the default list shows it."""
        return self.stands and not self.crowded_out

    @property
    def sayable(self) -> bool:
        """Whether it may be called out."""
        return self.stands and (self.link is None or self.link.chance <= SAYABLE)
