"""What makes a pattern the same pattern, however its evidence grows."""

import datetime as dt
import hashlib
from collections.abc import Collection, Hashable
from enum import StrEnum

import msgspec
import rfc8785
from msgspec import Struct
from msgspec.structs import replace

from vestige.core.days.factors import tag_of
from vestige.core.patterns.activity_tags import PREFIX
from vestige.core.reading.readings import Label
from vestige.core.words import tag_key


class PatternKind(StrEnum):
    """The kinds of pattern. The values are stored, and hashed into ids."""

    LABEL = "template_recurrence"
    SMALL_HOURS = "time_of_day_cluster"
    COMMITMENT = "commitment_recurrence"
    WORD = "vocab_frequency"
    DRIFT = "vocab_drift"
    TEMPORAL = "temporal_relative"
    TAG_PAIR = "tag_pair_co_occurrence"
    CONTEXT = "context"
    FOLLOWS = "follows"
    DAY_LINK = "day_link"
    CHANGE = "change"
    TIMING = "timing"


ACROSS_DAYS = (PatternKind.DAY_LINK, PatternKind.CHANGE, PatternKind.TIMING)


class Direction(StrEnum):
    """Whether a label is commoner or rarer with a factor, or since a date."""

    MORE = "more"
    FEWER = "fewer"


class TimedFrom(StrEnum):
    """What a label's times are counted from."""

    DOSE = "dose"
    CLOCK = "clock"


class PatternKey(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a pattern is about. Each kind sets only its own fields, and only those are hashed."""

    label: Label | None = None
    tags: tuple[str, ...] | None = None
    topic: str | None = None
    word: str | None = None
    weekday: str | None = None
    block: str | None = None
    day: int | None = None
    after: Label | None = None
    factor: str | None = None
    lag: int | None = None  # in days
    since: dt.date | None = None
    direction: Direction | None = None
    timed_from: TimedFrom | None = msgspec.field(default=None, name="from")


class Signature(Struct, frozen=True, gc=False):
    """A pattern's identity: its kind, and what it is about."""

    kind: PatternKind
    key: PatternKey

    @property
    def canonical(self) -> bytes:
        """The RFC 8785 JSON that the id is the hash of."""
        return rfc8785.dumps(msgspec.to_builtins(self))

    @property
    def id(self) -> str:
        """The pattern's id: the SHA-256 of its canonical JSON."""
        return hashlib.sha256(self.canonical).hexdigest()

    @property
    def activity(self) -> str | None:
        """The pattern's tag if it names computer activity before the entries, or else None."""
        return next((tag for tag in self.key.tags or () if tag.startswith(PREFIX)), None)

    @property
    def across_days(self) -> bool:
        """Whether it counts days, from their items, and not entries."""
        return self.kind in ACROSS_DAYS

    @property
    def tags(self) -> tuple[str, ...]:
        """The tags that it names, as its context or as its factor."""
        tag = tag_of(self.key.factor)
        return (tag,) if tag else self.key.tags or ()

    def apart_from(self, keys: Collection[str]) -> Hashable:
        """Return a grouping key that is equal for signatures that differ only among some tags.

        `keys` holds the `tag_key` of each tag that is to be treated as the same.
        """
        others = frozenset(None if key in keys else key for key in map(tag_key, self.tags))
        factor = None if tag_of(self.key.factor) else self.key.factor
        return self.kind, replace(self.key, tags=None, factor=factor), others

    @property
    def is_link(self) -> bool:
        """Whether it claims that two things go together, which chance alone can bring about."""
        return bool(self.key.tags or self.key.after or self.key.weekday or self.across_days)
