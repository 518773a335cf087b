"""What makes a pattern the same pattern, however its evidence grows."""

import hashlib
from enum import StrEnum

import msgspec
import rfc8785
from msgspec import Struct

from vestige.core.patterns.activity_tags import PREFIX
from vestige.core.reading.readings import Label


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
    def is_link(self) -> bool:
        """Whether it claims that two things go together, which chance alone can bring about."""
        return bool(self.key.tags or self.key.after or self.key.weekday)
